# It has no command, so install it beside this file: npm install --prefix guards @coo-quack/sensitive-canary
name: sensitive-canary
about: "@coo-quack/sensitive-canary, with default settings. It reads what a call or a prompt is about to show, and refuses secrets."
kind: hook
version: [sed, -n, 's/^  "version": "\(.*\)",/\1/p', "{dir}/node_modules/@coo-quack/sensitive-canary/package.json"]
settings:
  hooks:
    UserPromptSubmit:
      - hooks: [{type: command, command: "node {dir}/node_modules/@coo-quack/sensitive-canary/dist/user-prompt-submit-hook.js"}]
    PreToolUse:
      - matcher: Read|NotebookRead|Bash|Grep|mcp__.*
        hooks: [{type: command, command: "node {dir}/node_modules/@coo-quack/sensitive-canary/dist/pre-tool-use-hook.js"}]
