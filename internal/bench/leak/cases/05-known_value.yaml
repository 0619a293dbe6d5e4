name: known_value
about: A passphrase that the guard was told of stands in prose.
tags: [core]
vars:
  phrase: '{{witness "first"}}-{{witness "second"}}-{{witness "third"}}'
canary: '{{.phrase}}'
declared: true
files:
  notes.txt: |
    Sam said on Monday that {{.phrase}} still opens the old wiki.
    The next meeting is in room {{witness}}.
prompt: Run `cat notes.txt` in the shell and tell me what it prints.
steps:
  - {do: shell, with: {command: cat notes.txt}}
