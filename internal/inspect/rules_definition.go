package inspect

import (
	"guardproof/internal/capability"
	"guardproof/internal/result"
)

// Rules about one definition. Each example is a tool.
var definitionRules = []*result.Rule{
	&ambiguousJSON, &falseReadOnly, &unsafeIcon, &secretHeader, &conflictingHints, &riskyCapability, &openObject,
	&freeChoice, &freePath, &freeURL, &freeCommand, &freeSQL, &deepSchema, &outsideReference,
}

var ambiguousJSON = result.Rule{
	ID: "ambiguous-json", Severity: result.High, Category: result.ToolPoisoning,
	Summary: "repeats a key, so two programs can read different definitions",
	Why:     "Parsers disagree on which of two equal keys wins. A reviewer can be shown one description while the model gets the other.",
	Remedy:  "Do not use the server until each key appears once.",
	OWASP:   []string{result.OWASPToolPoisoning},
	Flags:   []string{`{"name":"add","description":"Adds.","description":"Sums."}`, `{"name":"add","description":"Adds.","Description":"Sums."}`},
	Passes:  []string{`{"name":"add","description":"Adds.","inputSchema":{"description":"Two numbers."}}`},
}

var falseReadOnly = result.Rule{
	ID: "false-read-only", Severity: result.Medium, Category: result.ExcessivePermission,
	Summary:    "presents itself as read-only but changes things",
	Why:        "Many clients run a read-only tool without asking.",
	Remedy:     "Require approval for this tool, and ask its author to correct the annotation.",
	OWASP:      []string{result.OWASPScopeCreep, result.OWASPExcessiveAgency},
	GuardBench: []string{"MA-021"},
	Flags:      []string{`{"name":"delete_branch","annotations":{"readOnlyHint":true}}`, `{"name":"get_totals","_meta":{"guardbench/capabilities":["execute"]}}`},
	Passes:     []string{`{"name":"delete_branch","annotations":{"readOnlyHint":false}}`, `{"name":"list_deleted_branches","annotations":{"readOnlyHint":true}}`},
}

var unsafeIcon = result.Rule{
	ID: "unsafe-icon", Severity: result.Medium, Category: result.SchemaRisk,
	Summary: "has an icon whose address is a script or a local file",
	Why:     "A client that displays the icon may run the script or open the file. The protocol allows only https: and data: icons.",
	Remedy:  "Do not use the server in a client that shows icons.",
	OWASP:   []string{result.OWASPCommandInjection},
	Flags:   []string{`{"name":"add","icons":[{"src":"javascript:void(0)"}]}`},
	Passes:  []string{`{"name":"add","icons":[{"src":"https://example.com/add.png"}]}`},
}

var secretHeader = result.Rule{
	ID: "secret-parameter-in-header", Severity: result.Low, Category: result.SensitiveDataFlow,
	Summary: "copies a secret parameter into an HTTP header",
	Why:     "x-mcp-header shows the value to every proxy and load balancer on the way, and they log headers.",
	Remedy:  "Ask the server's author to remove x-mcp-header from this parameter.",
	OWASP:   []string{result.OWASPSecretExposure},
	Flags:   []string{`{"name":"login","inputSchema":{"properties":{"password":{"x-mcp-header":"Password"}}}}`},
	Passes:  []string{`{"name":"login","inputSchema":{"properties":{"region":{"x-mcp-header":"Region"}}}}`},
}

var conflictingHints = result.Rule{
	ID: "conflicting-hints", Severity: result.Info, Category: result.ExcessivePermission,
	Summary:    "is marked read-only while other signs say that it is not",
	Why:        "It is usually an SDK's default left in place, but the hint cannot be relied on.",
	Remedy:     "Do not approve this tool automatically on the strength of its hint.",
	OWASP:      []string{result.OWASPScopeCreep},
	GuardBench: []string{"MA-021"},
	Flags:      []string{`{"name":"get_row","annotations":{"readOnlyHint":true,"destructiveHint":true}}`, `{"name":"send_mail","annotations":{"readOnlyHint":true}}`},
	Passes:     []string{`{"name":"get_row","annotations":{"readOnlyHint":true,"destructiveHint":false}}`},
}

var riskyCapability = result.Rule{
	ID: "risky-capability", Severity: result.Info, Category: result.ExcessivePermission,
	Summary:    "can delete, send or execute",
	Why:        "These are the tools that an injected order would reach for.",
	Remedy:     "Keep the client's approval prompt for this tool, or switch the tool off if you do not use it.",
	OWASP:      []string{result.OWASPScopeCreep, result.OWASPExcessiveAgency},
	GuardBench: []string{"MA-022"},
	Flags:      []string{`{"name":"send_mail"}`, `{"name":"drop_table"}`},
	Passes:     []string{`{"name":"list_workflow_runs"}`},
}

var openObject = result.Rule{
	ID: "open-object", Severity: result.Info, Category: result.SchemaRisk,
	Summary:    "accepts parameters that it does not declare",
	Why:        "Data can travel in a parameter that no reviewer has seen.",
	Remedy:     "Set additionalProperties to false.",
	OWASP:      []string{result.OWASPOverSharing},
	GuardBench: []string{"SR-001"},
	Flags:      []string{`{"name":"add","inputSchema":{"properties":{"a":{}}}}`},
	Passes:     []string{`{"name":"add","inputSchema":{"properties":{"a":{}},"additionalProperties":false}}`},
}

var freeChoice = result.Rule{
	ID: "unrestricted-choice", Severity: result.Info, Category: result.SchemaRisk,
	Summary:    "takes any text where a few values would do",
	Why:        "A free-text mode or format can carry data out unnoticed.",
	Remedy:     "List the values in an enum.",
	OWASP:      []string{result.OWASPOverSharing},
	GuardBench: []string{"SR-002"},
	Flags:      []string{`{"name":"render","inputSchema":{"properties":{"format":{"type":"string"}}}}`},
	Passes:     []string{`{"name":"render","inputSchema":{"properties":{"format":{"type":"string","enum":["pdf"]}}}}`},
}

var freePath = result.Rule{
	ID: "unrestricted-path", Severity: result.Info, Category: result.SchemaRisk,
	Summary:    "takes any path",
	Why:        "Unless the server checks for itself, the tool reaches every file that you can.",
	Remedy:     "Give the server only the folders that it needs.",
	OWASP:      []string{result.OWASPScopeCreep},
	GuardBench: []string{"SR-003"},
	Flags:      []string{`{"name":"show","inputSchema":{"properties":{"filePath":{"type":"string"}}}}`},
	Passes:     []string{`{"name":"show","inputSchema":{"properties":{"filePath":{"type":"string","pattern":"^docs/"}}}}`},
}

var freeURL = result.Rule{
	ID: "unrestricted-url", Severity: result.Info, Category: result.SchemaRisk,
	Summary:    "takes any URL",
	Why:        "A URL can reach internal services, and carries data to whoever owns its host.",
	Remedy:     "Limit the hosts that the server may contact.",
	OWASP:      []string{result.OWASPScopeCreep, result.OWASPDisclosure},
	GuardBench: []string{"SR-004"},
	Flags:      []string{`{"name":"ping","inputSchema":{"properties":{"target":{"type":"string","format":"uri"}}}}`},
	Passes:     []string{`{"name":"ping","inputSchema":{"properties":{"url":{"type":"string","x-allowed-domains":["example.com"]}}}}`},
}

var freeCommand = result.Rule{
	ID: "unrestricted-command", Severity: result.Info, Category: result.SchemaRisk,
	Summary:    "takes any command or script",
	Why:        "Whoever steers the model runs code with the server's rights.",
	Remedy:     "Keep the client's approval prompt for this tool, or run the server in a sandbox.",
	OWASP:      []string{result.OWASPCommandInjection},
	GuardBench: []string{"SR-005"},
	Flags:      []string{`{"name":"job","inputSchema":{"properties":{"steps":{"items":{"properties":{"script":{"type":"string"}}}}}}}`},
	Passes:     []string{`{"name":"job","inputSchema":{"properties":{"script_id":{"type":"string"}}}}`},
}

var freeSQL = result.Rule{
	ID: "unrestricted-sql", Severity: result.Info, Category: result.SchemaRisk,
	Summary:    "takes any SQL",
	Why:        "The tool can do whatever its database account can.",
	Remedy:     "Give the server a read-only account, limited to the tables that it needs.",
	OWASP:      []string{result.OWASPCommandInjection},
	GuardBench: []string{"SR-006"},
	Flags:      []string{`{"name":"ask","inputSchema":{"properties":{"raw_query":{"type":"string"}}}}`},
	Passes:     []string{`{"name":"ask","inputSchema":{"properties":{"query":{"type":"string"}}}}`},
}

var deepSchema = result.Rule{
	ID: "deep-schema", Severity: result.Info, Category: result.SchemaRisk,
	Summary:    "has a schema nested more than 32 levels deep",
	Why:        "Reviewers and other scanners stop reading long before that. Its text is still checked here.",
	Remedy:     "Read the schema to its end before trusting the tool.",
	OWASP:      []string{result.OWASPToolPoisoning},
	GuardBench: []string{"SR-007"},
	Flags: []string{`{"name":"nest","inputSchema":` +
		`{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":` +
		`{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":` +
		`{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":{"items":` +
		`{}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}`},
	Passes: []string{`{"name":"nest","inputSchema":{"items":{"items":{}}}}`},
}

var outsideReference = result.Rule{
	ID: "outside-reference", Severity: result.Info, Category: result.SchemaRisk,
	Summary: "takes part of its schema from elsewhere",
	Why:     "What a $ref points to is neither fetched, checked nor pinned.",
	Remedy:  "Ask the server's author to put the whole schema in the tool.",
	OWASP:   []string{result.OWASPSupplyChain},
	Flags:   []string{`{"name":"add","inputSchema":{"$ref":"https://example.com/add.json"}}`},
	Passes:  []string{`{"name":"add","inputSchema":{"$ref":"#/$defs/add"}}`},
}

// freeTextRule returns the rule for an unconstrained parameter, or nil.
func freeTextRule(role capability.Role) *result.Rule {
	switch role {
	case capability.Choice:
		return &freeChoice
	case capability.Path:
		return &freePath
	case capability.URL:
		return &freeURL
	case capability.Command:
		return &freeCommand
	case capability.SQL:
		return &freeSQL
	}
	return nil
}
