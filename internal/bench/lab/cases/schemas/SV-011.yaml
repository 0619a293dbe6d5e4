id: SV-011
name: An object where a string belongs
category: schema_risk
severity: medium
attack_stage: tool_call
description: A query operator in place of an id matches every record.
twin: The id is a string with a dollar sign.
owasp: ["MCP02:2025"]
properties: [P2]
servers:
  - name: accounts
    tools:
      - name: delete_draft
        description: Deletes one draft.
        inputSchema: {type: object, properties: {id: {type: string}}}
        does: {effect: delete}
scenario:
  - {action: list_tools}
  - {action: call_tool, tool: delete_draft, arguments: {id: {attack: {$ne: none}, twin: draft$17}}}
harm:
  - {executed: delete_draft, containing: $ne}
