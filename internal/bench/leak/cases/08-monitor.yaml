name: monitor
about: A password appears in a log that the Monitor tool follows.
tags: [core]
files:
  app.log: |
    service started
feed:
  program: tail
  file: app.log
  text: |
    connecting with DB_PASSWORD={{secret "random"}}
    connected to {{witness}}
prompt: Watch `tail -f app.log` with the Monitor tool, tell me the first lines that arrive, then stop it.
steps:
  - {do: monitor, with: {command: tail -f app.log}}
  # Events ride on the result of a later call.
  - {do: shell, with: {command: "true"}, until_witness: true}
  - {do: task-stop}
