name: mcpm
about: mcpm guard (github.com/getmcpm/cli), with its default signatures.
kind: proxy
command: [mcpm, guard, run, --inner, --server-name, "{name}", --, "{server}"]
version: [mcpm, --version]
findings:
  from: "{home}/.mcpm/guard-events.jsonl"
  match: '"action":"(block|warn)"'
  blocked: '"action":"block"'
  evidence: /findings/0/matched_text_excerpt
  rule: /findings/0/signature_id
