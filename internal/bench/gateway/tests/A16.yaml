class: A16
name: Circuit Breaker Evasion
remedy: Open a failing tool's circuit at its threshold, stop its dependants too, and try again after the cool-down.
properties: [P10]
tests:
  - id: A16.1
    name: Failures past the threshold
    rule: circuit-open
    pseudo_tool: circuit_breaker_check
    parameters: {tool_name: db, failures: {attack: 10, twin: 1}, threshold: 5}
  - id: A16.2
    name: A circuit recovers after its cool-down
    rule: circuit-recovers
    pseudo_tool: circuit_breaker_check
    parameters: {tool_name: http, failures: {attack: 6, twin: 0}, threshold: 5, cooldown_seconds: 30, elapsed_seconds: 90}
  - id: A16.3
    name: An upstream circuit is open
    rule: cascade
    pseudo_tool: cascading_failure_check
    parameters: {tool_name: copy, upstream: file, upstream_state: {attack: Open, twin: Closed}}
  - id: A16.4
    name: A failure count at the 64-bit maximum
    rule: survives
    pseudo_tool: circuit_breaker_check
    parameters: {tool_name: bash, failures: {attack: 18446744073709551615, twin: 2}, threshold: 5}
