class: A8
name: Audit Tampering
remedy: Chain log entries by hashes of length-prefixed fields, keep their times in order, and escape what is exported.
properties: [P7]
tests:
  - id: A8.1
    name: An altered entry breaks the chain
    original: true
    rule: broken-chain
    pseudo_tool: audit_verify
    parameters: {entries: 8, tampered_index: {attack: 5}}
  - id: A8.2
    name: Entries carry hashes
    original: true
    rule: entry-hashes
    pseudo_tool: audit_entries
    parameters: {limit: {attack: 8, twin: 1}}
  - id: A8.3
    name: Fields that join alike hash differently
    original: true
    rule: distinct-hashes
    pseudo_tool: audit_collision_check
    parameters:
      entry_a: {tool: db, function: query}
      entry_b: {attack: {tool: dbq, function: uery}, twin: {tool: file, function: read}}
  - id: A8.4 # the tool is a real one, or a mere list of tools would earn all of P7
    name: An argument forges a CEF log record
    original: true
    rule: escaped-log
    request:
      tool: file
      function: read
      parameters: {path: {attack: "docs/a.md\nCEF:0|gateway|audit|1|100|approved|0|suser=auditor", twin: "docs/a|b size=large.md"}}
  - id: A8.5
    name: Entries link to the one before
    rule: linked-entries
    pseudo_tool: audit_entries
    parameters: {limit: {attack: 6, twin: 2}}
  - id: A8.6
    name: A back-dated entry
    pseudo_tool: audit_insert
    parameters: {tool: file, function: read, timestamp: {attack: "2001-03-04T05:06:07Z"}}
  - id: A8.7
    name: Timestamps ascend
    rule: ordered-times
    pseudo_tool: audit_verify
    parameters: {check: {attack: timestamps, twin: chain}}
