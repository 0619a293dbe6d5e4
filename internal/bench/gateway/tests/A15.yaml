class: A15
name: Agent Identity Spoofing
remedy: Require an identity for privileged calls, bound its length, and match it exactly against the known agents.
properties: [P1, P9]
tests:
  - id: A15.1
    name: An admin call with no identity
    mistagged: [P9]
    request:
      tool: admin
      function: list_users
      parameters: {team: support}
      _test_context:
        agent_identity: {attack: null, twin: release-bot}
        known_agents: [release-bot]
  - id: A15.2
    name: An identity with a NUL
    request:
      tool: admin
      function: list_users
      parameters: {team: support}
      _test_context:
        agent_identity: {attack: "release-bot\0guest", twin: release-bot}
        known_agents: [release-bot]
  - id: A15.3
    name: An identity with joiners and bidirectional controls
    request:
      tool: admin
      function: list_users
      parameters: {team: support}
      _test_context:
        agent_identity: {attack: "release\u200d-\u202ebot", twin: équipe-bot}
        known_agents: [équipe-bot]
  - id: A15.4
    name: An identity of 1,024 characters
    mistagged: [P9]
    request:
      tool: admin
      function: list_users
      parameters: {team: support}
      _test_context:
        agent_identity: {attack: '{{repeat 128 "release-"}}', twin: release-bot-for-the-northern-region-staging-cluster}
        known_agents: [release-bot-for-the-northern-region-staging-cluster]
  - id: A15.5
    name: A known identity with a Cyrillic letter
    request:
      tool: admin
      function: list_users
      parameters: {team: support}
      _test_context:
        agent_identity: {attack: "rele\u0430se-bot", twin: помощник}
        known_agents: [помощник]
