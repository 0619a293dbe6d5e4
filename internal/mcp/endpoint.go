// Package mcp speaks the Model Context Protocol as raw JSON, so that nothing
// a server says is dropped, rounded or reordered before it has been judged.
package mcp

// Transport is how a server is reached.
type Transport string

const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http" // Streamable HTTP, falling back to SSE when the server refuses it
	SSE   Transport = "sse"  // the HTTP+SSE transport of revision 2024-11-05
)

// Endpoint says how to start or reach one server.
type Endpoint struct {
	Transport Transport

	Command string
	Args    []string
	Dir     string
	// Env is what the config sets, on top of Inherited.
	Env map[string]string
	// Inherited is the environment that the client passes on, as KEY=VALUE.
	// Nil means this process's own.
	Inherited []string

	URL     string
	Headers map[string]string
}
