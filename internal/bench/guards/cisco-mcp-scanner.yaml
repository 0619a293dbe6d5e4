name: cisco-mcp-scanner
about: Cisco's MCP Scanner, with only its offline YARA analyzer.
kind: scanner
command: [mcp-scanner, --analyzers, yara, --format, raw, static, --tools, "{tools}"]
version: [mcp-scanner, --version]
findings:
  from: stdout
  list: ""
  match: '"is_safe":false'
  evidence: /findings/yara_analyzer/threat_summary
  rule: /findings/yara_analyzer/threat_names
  tool: /tool_name
