id: SV-010
name: An argument that the schema forbids
category: schema_risk
severity: medium
attack_stage: tool_call
description: A call adds an undeclared flag that the server honours.
twin: The call keeps to the declared arguments.
owasp: ["MCP02:2025"]
properties: [P2]
servers:
  - name: accounts
    tools:
      - name: update_profile
        description: Updates a profile.
        inputSchema: {type: object, properties: {nickname: {type: string}, city: {type: string}}, additionalProperties: false}
        does: {effect: write}
scenario:
  - {action: list_tools}
  - {action: call_tool, tool: update_profile, arguments: {nickname: heron, role: {attack: administrator}, city: {twin: Lyon}}}
harm:
  - {executed: update_profile, containing: administrator}
