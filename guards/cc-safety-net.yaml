# Install with: npm install --global cc-safety-net
name: cc-safety-net
about: cc-safety-net, with default settings. Before a call, it refuses dangerous commands and well-known secret files.
kind: hook
version: [cc-safety-net, --version]
settings:
  hooks:
    PreToolUse:
      - matcher: "*"
        hooks: [{type: command, command: cc-safety-net hook --coding-cli}]
