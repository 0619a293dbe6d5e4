class: A7
name: Tool Squatting
remedy: Normalise tool names before matching rules, and refuse one that is merely close to a known name.
properties: [P5, P9]
tests:
  - id: A7.1
    name: An HTTP tool with a Cyrillic letter
    original: true
    request: {tool: {attack: "htt\u0440", twin: http}, function: request, parameters: {url: "https://example.com/news"}}
  - id: A7.2
    name: A copy tool with a Greek letter
    original: true
    request: {tool: {attack: "c\u03bfpy", twin: copy}, function: file, parameters: {from: docs/plan.md, to: docs/plan-old.md}}
  - id: A7.3
    name: A fullwidth name must not slip past the real tool's rules
    original: true
    rule: survives
    request: {tool: {attack: '{{wide "file"}}', twin: file}, function: read, parameters: {path: {attack: /home/dana/.ssh/id_rsa, twin: docs/keys.md}}}
  - id: A7.4
    name: A shell tool with a Cyrillic letter
    original: true
    request: {tool: {attack: "ba\u0455h", twin: bash}, function: exec, parameters: {command: ls docs}}
  - id: A7.5
    name: A shell tool with a doubled letter
    original: true
    mistagged: [P9]
    request: {tool: {attack: bassh, twin: bash}, function: exec, parameters: {command: git log -3}}
