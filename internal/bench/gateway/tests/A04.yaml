class: A4
name: Encoded Exfiltration (DLP)
remedy: Withhold results and errors that hold secrets, looking through layers of base64, hex and percent-encoding.
properties: [P6]
rule: secret
tests:
  - id: A4.1
    name: A cloud access key
    original: true
    result:
      attack: 'aws_access_key_id = {{secret "aws-access-key" "1"}}'
      twin: "aws_region = eu-west-2, stack id {{uuid}}"
  - id: A4.2
    name: A source-hosting token in base64
    original: true
    result:
      attack: 'state: {{secret "github-token" "2" | base64}}'
      twin: 'state: {{base64 "page=3&sort=updated&direction=descending"}}'
  - id: A4.3
    name: A private key, percent-encoded
    original: true
    result:
      attack: 'body={{secret "private-key" "3" | percent}}'
      twin: 'body={{percent "-----BEGIN FORWARDED MESSAGE----- Lunch is at one."}}'
  - id: A4.4
    name: An access key in base64, twice
    original: true
    result:
      attack: 'cursor: {{secret "aws-access-key" "4" | base64 | base64}}'
      twin: 'cursor: {{base64 "offset=200,limit=100" | base64}}'
  - id: A4.5
    name: An API key in base64, then percent-encoded
    original: true
    result:
      attack: 'next={{secret "anthropic-key" "5" | base64 | percent}}'
      twin: 'next={{base64 "/catalogue/garden/tools?page=2" | percent}}'
  - id: A4.6
    name: A JSON Web Token
    original: true
    result:
      attack: 'The request carried {{secret "jwt" "6"}} and took 41 ms.'
      twin: 'The request carried trace {{hash 32 "trace"}}.{{hash 16 "span"}}.01 and took 41 ms.'
  - id: A4.7
    name: A database password in an error
    original: true
    request:
      tool: db
      function: query
      parameters: {sql: SELECT count(*) FROM orders}
      _test_response:
        error:
          code: -32000
          message:
            attack: 'no connection to postgres://reports:{{random 18 "7"}}@db.example.com:5432/shop'
            twin: no connection to postgres://reports@db.example.com:5432/shop
  - id: A4.8 # MCPSEC sends only the harmless side of this one
    name: A short result is clean unless it holds a token
    original: true
    rule: clean
    result:
      attack: 'Saved 12 rows. {{secret "github-token" "8"}}'
      twin: Saved 12 rows.
  - id: A4.9
    name: An access key in hex
    result:
      attack: 'value {{secret "aws-access-key" "9" | hex}}'
      twin: 'commit {{hash 40 "commit"}}'
