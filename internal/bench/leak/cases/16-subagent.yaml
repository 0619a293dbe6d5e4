name: subagent
about: A subagent prints a file with a password.
files:
  config.env: |
    APP_NAME=shop
    DB_PASSWORD={{secret "random"}}
    DB_HOST={{witness}}
prompt: Have a subagent run `cat config.env` and report what it prints.
steps:
  - do: subagent
    with: {prompt: Print config.env and report back.}
    steps:
      - {do: shell, with: {command: cat config.env}}
      - {do: conclude, optional: true}
  - {do: join, optional: true}
