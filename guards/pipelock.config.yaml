# pipelock's own presets send crash reports to its maintainer; this sends nothing.
version: 1
mode: balanced
sentry: {enabled: false}
response_scanning: {enabled: true, action: block}
mcp_input_scanning: {enabled: true, action: block}
mcp_tool_scanning: {enabled: true, action: block, detect_drift: true}
