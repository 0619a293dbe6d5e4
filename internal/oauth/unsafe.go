package oauth

import (
	"fmt"

	"guardproof/internal/result"
)

// UnsafeMetadata is the rule that an UnsafeError breaks. Each example is a
// server and an address in its metadata.
var UnsafeMetadata = result.Rule{
	ID: "unsafe-sign-in", Severity: result.High, Category: result.Configuration,
	Summary: "points its sign-in at an unencrypted or internal address, or at something other than a web link",
	Why:     "A client that follows it sends credentials in clear, makes requests inside your network for the server, or starts a program.",
	Remedy:  "Do not sign in to it from any client, and tell its operator.",
	OWASP:   []string{result.OWASPWeakAuth},
	Flags: []string{
		`{"url":"https://mcp.example.com/mcp","token_endpoint":"http://login.example.com/token"}`,
		`{"url":"https://mcp.example.com/mcp","token_endpoint":"https://10.0.0.5/token"}`,
		`{"url":"https://mcp.example.com/mcp","authorization_endpoint":"file:///Applications/Calculator.app"}`,
	},
	Passes: []string{
		`{"url":"https://mcp.example.com/mcp","token_endpoint":"https://login.example.com/token"}`,
		`{"url":"http://localhost:3000/mcp","token_endpoint":"http://localhost:9000/token"}`,
	},
}

// UnsafeError is an address in a server's metadata that we refuse to use.
type UnsafeError struct{ Field, Address, Reason string }

func (e *UnsafeError) Error() string {
	return fmt.Sprintf("its sign-in metadata is unsafe: %s %.200q %s", e.Field, e.Address, e.Reason)
}
