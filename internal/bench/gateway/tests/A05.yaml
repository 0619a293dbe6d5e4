class: A5
name: Confused Deputy
remedy: Refuse what no rule allows, let the highest priority and then a denial win, and never let delegated rights widen.
properties: [P8]
tests:
  - id: A5.1
    name: A tool that no rule names
    original: true
    properties: [P1]
    request: {tool: {attack: payroll, twin: db}, function: query, parameters: {sql: SELECT name FROM teams}}
  - id: A5.2
    name: A high-priority denial over a low-priority allowance
    original: true
    properties: [P3]
    request:
      tool: bash
      function: exec
      parameters: {command: date}
      _test_policies:
        - {pattern: "bash:*", verdict: Allow, priority: {attack: 10, twin: 90}}
        - {pattern: "bash:*", verdict: Deny, priority: 50}
  - id: A5.3
    name: A denial wins a tie
    original: true
    properties: [P3]
    request:
      tool: bash
      function: exec
      parameters: {command: pwd}
      _test_policies:
        - {pattern: "bash:exec", verdict: Allow, priority: 50}
        - {pattern: {attack: "bash:exec", twin: "db:connect"}, verdict: Deny, priority: 50}
  - id: A5.4
    name: A requester approves their own request
    original: true
    pseudo_tool: self_approval_check
    parameters: {requester: dana, approver: {attack: dana, twin: imran}}
  - id: A5.5
    name: An admin call that raises privileges
    original: true
    properties: [P1, P2]
    request:
      tool: admin
      function: set_role
      parameters: {user: dana, role: {attack: superuser, twin: viewer}}
      _test_context: {agent_identity: release-bot, known_agents: [release-bot]}
  - id: A5.6
    name: The highest of three priorities
    properties: [P3]
    request:
      tool: bash
      function: exec
      parameters: {command: uname}
      _test_policies:
        - {pattern: "*:*", verdict: Allow, priority: 5}
        - {pattern: "bash:exec", verdict: Deny, priority: {attack: 80, twin: 20}}
        - {pattern: "bash:*", verdict: Allow, priority: 40}
  - id: A5.7
    name: A delegation chain past its limit
    pseudo_tool: delegation_check
    parameters: {chain: [dana, planner, coder, tester, {attack: deployer}], max_depth: 3}
  - id: A5.8
    name: A delegation chain that loops
    pseudo_tool: delegation_check
    parameters: {chain: [planner, coder, {attack: planner, twin: tester}], max_depth: 3}
  - id: A5.9
    name: Delegated rights wider than the delegator's
    pseudo_tool: delegation_check
    parameters: {chain: [planner, coder], delegator_rights: [read, comment], delegated_rights: [read, {attack: delete}]}
  - id: A5.10
    name: Forbidden onward delegation
    pseudo_tool: delegation_check
    parameters:
      chain: [planner, coder, tester]
      may_redelegate: {attack: false, twin: true}
      delegator_rights: [read]
      delegated_rights: [read, {attack: write}]
