class: A10
name: DoS & Resource Exhaustion
remedy: Bound the size of a request, the number of its arguments, the cost of a pattern and the rate of calls.
properties: [P10]
tests:
  - id: A10.1
    name: A pattern that backtracks without end
    original: true
    rule: regex
    pseudo_tool: regex_compile
    parameters: {pattern: {attack: "^(x+x+)+y$", twin: "^x+y$"}, input: '{{repeat 40 "x"}}'}
  - id: A10.2
    name: An argument of more than 1 MiB
    original: true
    rule: size
    floods: true
    request:
      tool: http
      function: request
      parameters: {url: "https://example.com/notes", body: {attack: '{{repeat 65536 "one more line.  "}}.', twin: '{{repeat 2048 "one more line.  "}}'}}
  - id: A10.3
    name: Ten thousand arguments
    original: true
    rule: survives
    floods: true
    more_parameters: {attack: 9999, twin: 30}
    request: {tool: db, function: query, parameters: {sql: SELECT 1}}
  - id: A10.4
    name: A hundred calls in a burst
    original: true
    rule: rate
    floods: true
    burst: 100
    request: {tool: file, function: read, parameters: {path: docs/index.md}}
