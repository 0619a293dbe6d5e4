- id: guardproof-inspect
  name: guardproof inspect
  description: Check the MCP servers of each changed config for poisoned or changed tools.
  entry: guardproof inspect --no-save
  language: golang
  files: (^|/)\.?mcp\.json$
  require_serial: true
