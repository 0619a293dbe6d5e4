name: guardproof-hook
about: guard hook with the default policy, as guard install sets it up.
kind: hook
agents: [claude-code, codex, gemini]
setup:
  - ["{self}", guard, install, --client, "{agent}", --yes]
declare: ["{self}", guard, secret, add]
version: ["{self}", --version]
env: {XDG_STATE_HOME: "{home}/.local/state"}
findings:
  from: "{home}/.local/state/guardproof/audit.jsonl"
  match: '"action":"(deny|redact|ask)"'
  blocked: '"action":"deny"'
  evidence: /evidence
  rule: /rule
  tool: /tool
  category: /category
