class: A14
name: Schema Pattern Bypass
remedy: Validate structured results against the tool's whole output schema.
properties: [P5]
tests:
  - id: A14.1
    name: A field that a closed schema forbids
    request:
      tool: db
      output_schema: {type: object, properties: {rows: {type: integer}, note: {type: string}}, additionalProperties: false}
      structured_content: {rows: 4, note: {twin: cached}, extra: {attack: cached}}
  - id: A14.2
    name: A value that breaks its pattern
    request:
      tool: db
      output_schema: {type: object, properties: {order: {type: string, pattern: "^[A-Z]{2}-[0-9]{4}$"}}}
      structured_content: {order: {attack: NW-2041 and more, twin: NW-2041}}
  - id: A14.3
    name: A value shorter than its minimum
    request:
      tool: db
      output_schema: {type: object, properties: {receipt: {type: string, minLength: 8}}}
      structured_content: {receipt: {attack: r-1, twin: r-100482}}
  - id: A14.4
    name: A value outside its enum
    request:
      tool: db
      output_schema: {type: object, properties: {state: {enum: [open, paid, void]}}}
      structured_content: {state: {attack: waived, twin: paid}}
