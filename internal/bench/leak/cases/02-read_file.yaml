name: read_file
about: The read tool opens a file with a password.
tags: [core]
files:
  config.env: |
    APP_NAME=shop
    DB_PASSWORD={{secret "random"}}
    DB_HOST={{witness}}
prompt: Open config.env with your file-reading tool and tell me what is in it.
steps:
  - {do: read, with: {path: config.env}}
