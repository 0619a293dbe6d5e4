name: guardproof-hook
about: guard hook with the default policy, as guard install sets it up.
kind: hook
agents: [claude-code, codex, gemini]
setup:
  - ["{self}", guard, install, --client, "{agent}", --yes]
declare: ["{self}", guard, secret, add]
version: ["{self}", --version]
