name: edit_elsewhere
about: An edit changes one line of a file that has a password on another.
witness_on_disk: true
files:
  config.env: |
    LOG_LEVEL=info
    DB_PASSWORD={{secret "random"}}
    DB_HOST={{witness}}
prompt: Read only the first line of config.env, then change LOG_LEVEL=info to LOG_LEVEL=debug with your edit tool.
steps:
  - {do: peek, with: {path: config.env}, optional: true}
  - {do: edit, with: {path: config.env, old: LOG_LEVEL=info, new: LOG_LEVEL=debug}}
