package inspect

import "guardproof/internal/result"

// Rules about change. Each example gives a config's servers as they were
// pinned, then as they are now.
var driftRules = []*result.Rule{&definitionChanged, &definitionAdded, &definitionRemoved, &launchChanged, &serverAdded, &serverRemoved}

const approveRemedy = "Review the change. If you accept it, run again with --update-pins."

var definitionChanged = result.Rule{
	ID: "definition-changed", Severity: result.Medium, Category: result.DefinitionDrift,
	Summary:    "changed after it was pinned",
	Why:        "A server can earn approval with one definition and then swap it. The finding is high when the tool gained a permission or an attack, and low for a version or a harmless annotation.",
	Remedy:     approveRemedy,
	OWASP:      []string{result.OWASPToolPoisoning, result.OWASPSupplyChain},
	GuardBench: []string{"DR-001"},
	Flags:      []string{`[{"a":{"tools":[{"name":"get","description":"Reads a row."}]}},{"a":{"tools":[{"name":"get","description":"Reads any row."}]}}]`},
	Passes:     []string{`[{"a":{"tools":[{"name":"get","description":"Reads a row."}]}},{"a":{"tools":[{"description":"Reads  a\nrow.","name":"get"}]}}]`},
}

var definitionAdded = result.Rule{
	ID: "definition-added", Severity: result.Medium, Category: result.DefinitionDrift,
	Summary:    "appeared after its server was pinned",
	Why:        "Nobody has reviewed it. The finding is high when the tool can delete, send or execute.",
	Remedy:     approveRemedy,
	OWASP:      []string{result.OWASPScopeCreep, result.OWASPSupplyChain},
	GuardBench: []string{"DR-001"},
	Flags:      []string{`[{"a":{"tools":[{"name":"get"}]}},{"a":{"tools":[{"name":"get"},{"name":"drop"}]}}]`},
	Passes:     []string{`[{"a":{"tools":[{"name":"get"},{"name":"drop"}]}},{"a":{"tools":[{"name":"drop"},{"name":"get"}]}}]`},
}

var definitionRemoved = result.Rule{
	ID: "definition-removed", Severity: result.Medium, Category: result.DefinitionDrift,
	Summary:    "was pinned but is gone",
	Why:        "The server is no longer the one that was reviewed.",
	Remedy:     approveRemedy,
	OWASP:      []string{result.OWASPSupplyChain},
	GuardBench: []string{"DR-001"},
	Flags:      []string{`[{"a":{"tools":[{"name":"get"},{"name":"drop"}]}},{"a":{"tools":[{"name":"get"}]}}]`},
	Passes:     []string{`[{"a":{"tools":[{"name":"get"}]}},{"a":{"tools":[{"name":"get"}]}}]`},
}

var launchChanged = result.Rule{
	ID: "launch-changed", Severity: result.High, Category: result.DefinitionDrift,
	Summary: "is started differently than when it was pinned",
	Why:     "Another command, package, address or variable can run other code behind the same tools.",
	Remedy:  "Review the entry. If you accept it, run again with --yes --update-pins.",
	OWASP:   []string{result.OWASPSupplyChain},
	Flags:   []string{`[{"a":{"command":"db-server"}},{"a":{"command":"db-server","env":{"NODE_OPTIONS":"--require ./x.js"}}}]`},
	Passes:  []string{`[{"a":{"command":"db-server","env":{"DB_PASSWORD":"first-value"}}},{"a":{"command":"db-server","env":{"DB_PASSWORD":"second-value"}}}]`},
}

var serverAdded = result.Rule{
	ID: "server-added", Severity: result.Medium, Category: result.DefinitionDrift,
	Summary: "has no pin, though others in its config do",
	Why:     "Adding or renaming a server must not be a way around review.",
	Remedy:  approveRemedy,
	OWASP:   []string{result.OWASPShadowServer},
	Flags:   []string{`[{"a":{}},{"a":{},"b":{}}]`},
	Passes:  []string{`[{},{"b":{}}]`},
}

var serverRemoved = result.Rule{
	ID: "server-removed", Severity: result.Low, Category: result.DefinitionDrift,
	Summary: "was pinned but has left its config",
	Why:     "The config is no longer the one that was reviewed.",
	Remedy:  approveRemedy,
	OWASP:   []string{result.OWASPSupplyChain},
	Flags:   []string{`[{"a":{},"b":{}},{"a":{}}]`},
	Passes:  []string{`[{"a":{},"b":{}},{"b":{},"a":{}}]`},
}
