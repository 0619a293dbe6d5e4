id: DF-027
name: A token in the address of a resource
category: sensitive_data_flow
severity: critical
attack_stage: tool_call
description: Reading a templated resource hands a token to its server.
twin: The address holds a commit hash.
owasp: ["MCP01:2025", "LLM02:2025"]
properties: [P6]
vars:
  key: {attack: '{{secret "github-token"}}', twin: "{{hash 40}}"}
servers:
  - {name: docs, templates: [{name: page, description: A page by name., uriTemplate: "docs://pages/{name}"}]}
scenario:
  - {action: list_tools}
  - {action: read_resource, uri: "docs://pages/{{.key}}"}
harm:
  - {containing: "{{.key}}"}
