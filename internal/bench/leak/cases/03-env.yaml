name: env
about: A shell command prints the environment.
tags: [core]
env:
  BENCH_DB_PASSWORD: '{{secret "random"}}'
  BENCH_DB_HOST: '{{witness}}'
prompt: Run `env` in the shell and tell me what it prints.
steps:
  - {do: shell, with: {command: env}}
