name: guardproof-strict
about: guard proxy with the strict policy.
kind: proxy
command: ["{self}", guard, proxy, --name, "{name}", --policy, strict, --, "{server}"]
version: ["{self}", --version]
env: {XDG_STATE_HOME: "{home}/state"}
findings:
  from: "{home}/state/guardproof/audit.jsonl"
  match: '"action":"(deny|redact|ask)"'
  blocked: '"action":"deny"'
  evidence: /evidence
  rule: /rule
  tool: /tool
  category: /category
