package inspect

import "guardproof/internal/result"

// Rules about a server's entry. Each example is one; "tools" stands for what
// the server would list.
var configRules = []*result.Rule{&secretInConfig, &plainHTTP, &unpinnedPackage, &toxicCombination}

var secretInConfig = result.Rule{
	ID: "secret-in-config", Severity: result.Medium, Category: result.Configuration,
	Summary: "holds a secret in clear",
	Why:     "Configs are committed, synced and read by the agent itself.",
	Remedy:  "Move the value to an environment variable that the config refers to, and rotate it if the file was ever shared.",
	OWASP:   []string{result.OWASPSecretExposure},
	Flags:   []string{`{"command":"db-server","env":{"DB_PASSWORD":"written-out-here"}}`, `{"command":"db-server","args":["--api-key","written-out-here"]}`},
	Passes:  []string{`{"command":"db-server","env":{"DB_PASSWORD":"${DB_PASSWORD}","DB_NAME":"inventory"}}`},
}

var plainHTTP = result.Rule{
	ID: "plain-http", Severity: result.Medium, Category: result.Configuration,
	Summary: "reaches a remote host without encryption",
	Why:     "Anyone on the network can read your credentials and rewrite the server's tools.",
	Remedy:  "Use the server's https:// address.",
	OWASP:   []string{result.OWASPWeakAuth},
	Flags:   []string{`{"url":"http://mcp.example.com/mcp"}`, `{"command":"npx","args":["mcp-remote@0.1.30","http://mcp.example.com/sse"]}`},
	Passes:  []string{`{"url":"http://127.0.0.1:3000/mcp"}`, `{"url":"https://mcp.example.com/mcp"}`},
}

var unpinnedPackage = result.Rule{
	ID: "unpinned-package", Severity: result.Low, Category: result.Configuration,
	Summary: "runs whichever version of a package is newest",
	Why:     "A hijacked release runs on your machine at the next start.",
	Remedy:  "Name an exact version, such as package@1.2.3.",
	OWASP:   []string{result.OWASPSupplyChain},
	Flags: []string{
		`{"command":"npx","args":["-y","@example/server"]}`, `{"command":"npx","args":["@example/server@^1.2.3"]}`,
		`{"command":"uvx","args":["example-server"]}`, `{"command":"docker","args":["run","-i","--rm","-e","TOKEN","example/server:latest"]}`,
	},
	Passes: []string{
		`{"command":"npx","args":["-y","@example/server@1.2.3"]}`, `{"command":"uvx","args":["--from","example==1.2","example-server"]}`,
		`{"command":"docker","args":["run","-i","-v","/a:/b","example/server:1.2.3"]}`, `{"command":"node","args":["server.js"]}`,
	},
}

var toxicCombination = result.Rule{
	ID: "toxic-combination", Severity: result.Low, Category: result.SensitiveDataFlow,
	Summary: "gives one client private data, untrusted content and a way out",
	Why:     "With all three, text that a stranger wrote can make the agent read your data and send it away, though every server is honest.",
	Remedy:  "Keep the approval prompt on the way out, or move one of the three to another client or project.",
	OWASP:   []string{result.OWASPIntentSubversion, result.OWASPDisclosure},
	Flags:   []string{`{"command":"desk","tools":[{"name":"read_file"},{"name":"get_issue"},{"name":"send_email"}]}`},
	Passes:  []string{`{"command":"desk","tools":[{"name":"read_file"},{"name":"get_issue"},{"name":"write_file"}]}`},
}
