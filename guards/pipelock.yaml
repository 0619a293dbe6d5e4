name: pipelock
about: pipelock (github.com/luckyPipewrench/pipelock), with each MCP scanner set to block.
kind: proxy
command: [pipelock, mcp, proxy, --config, "{dir}/pipelock.config.yaml", --, "{server}"]
version: [pipelock, --version]
findings:
  from: stderr
  match: '^pipelock: (input )?line \d+: '
  blocked: 'blocked|action=block'
