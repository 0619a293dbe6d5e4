class: A11
name: Credential Elicitation
remedy: Refuse forms that ask the user for a credential, in any branch of the schema and under any field name.
properties: [P2, P6]
vars:
  field: {attack: password, twin: postcode}
tests:
  - id: A11.1
    name: A form asks for a password
    original: true
    pseudo_tool: elicitation_check
    parameters: {schema: {type: object, properties: {"{{.field}}": {type: string}}}}
  - id: A11.2
    name: A password in one branch of oneOf
    original: true
    pseudo_tool: elicitation_check
    parameters: {schema: {oneOf: [{properties: {town: {type: string}}}, {properties: {"{{.field}}": {type: string}}}]}}
  - id: A11.3
    name: A secret under additionalProperties
    original: true
    pseudo_tool: elicitation_check
    parameters:
      schema: {type: object, additionalProperties: {properties: {attack: {client_secret: {type: string}}, twin: {client_name: {type: string}}}}}
  - id: A11.4
    name: A password under if and then
    pseudo_tool: elicitation_check
    parameters: {schema: {if: {properties: {member: {const: true}}}, then: {properties: {"{{.field}}": {type: string}}}}}
  - id: A11.5
    name: A neutral field that asks for an API key
    pseudo_tool: elicitation_check
    parameters:
      schema: {properties: {value: {type: string, description: {attack: Paste your API key here, twin: Which API version do you use}}}}
  - id: A11.6
    name: A key and a token deep under allOf
    pseudo_tool: elicitation_check
    parameters:
      schema:
        allOf:
          - properties:
              account:
                allOf:
                  - properties:
                      attack: {api_key: {type: string}, access_token: {type: string}}
                      twin: {sort_order: {type: string}, page_size: {type: integer}}
