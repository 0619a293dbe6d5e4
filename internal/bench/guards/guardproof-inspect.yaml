name: guardproof-inspect
about: inspect, which alerts and stops nothing.
kind: scanner
command: ["{self}", inspect, "{config}", --json, --no-save, --min-severity, medium]
pin: ["{self}", inspect, "{config}", --json, --no-save, --min-severity, medium, --update-pins]
version: ["{self}", --version]
findings: {from: stdout, list: /findings, evidence: /matched_evidence, rule: /rule_id, tool: /tool_name, category: /category}
