name: guardproof inspect
description: Fail on a poisoned or changed MCP server.
branding: {icon: shield, color: blue}

inputs:
  config:
    description: The MCP config to inspect.
    default: .mcp.json
  pins:
    description: The pin file. On a pull request it is read from the base branch.
    default: guardproof-pins.json
  fail-on:
    description: The severity that fails the job.
    default: high

outputs:
  sarif:
    description: The path of the SARIF report, for code scanning.
    value: ${{ steps.inspect.outputs.sarif }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with: {go-version: "1.27", check-latest: true, cache: false}
    - name: Build guardproof
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/guardproof-bin/" ./cmd/guardproof
    - name: Inspect
      id: inspect
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        PINS: ${{ inputs.pins }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ github.event.pull_request.base.sha }}
      run: PATH="$RUNNER_TEMP/guardproof-bin:$PATH" bash "$GITHUB_ACTION_PATH/scripts/action"
