// Package wrap turns a server's launch into one that goes through
// `guardproof guard proxy`, and back.
package wrap

import (
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"guardproof/internal/mcp"
)

// The variables that carry what must stay off a command line.
const (
	urlVariable    = "GUARDPROOF_SERVER_URL"
	headerVariable = "GUARDPROOF_HEADER_"
)

// Wrap returns a launch in which program, a guardproof binary, guards e.
func Wrap(program, name string, e mcp.Endpoint) mcp.Endpoint {
	outer := mcp.Endpoint{
		Transport: mcp.Stdio, Command: program, Args: []string{"guard", "proxy", "--name", name},
		Dir: e.Dir, Env: maps.Clone(e.Env), Inherited: e.Inherited,
	}
	if e.Transport == mcp.Stdio {
		outer.Args = slices.Concat(outer.Args, []string{"--", e.Command}, e.Args)
		return outer
	}
	if mayHoldCredential(e.URL) {
		outer.Args = append(outer.Args, "--url-env", carry(&outer, urlVariable, e.URL))
	} else {
		outer.Args = append(outer.Args, "--url", e.URL)
	}
	if e.Transport == mcp.SSE {
		outer.Args = append(outer.Args, "--sse")
	}
	for _, header := range slices.Sorted(maps.Keys(e.Headers)) {
		variable := headerVariable + strings.Map(inVariable, strings.ToUpper(header))
		outer.Args = append(outer.Args, "--header-env", header+"="+carry(&outer, variable, e.Headers[header]))
	}
	return outer
}

// mayHoldCredential errs towards yes, which costs only a variable: it passes
// just a host and short path segments, with no user, query or variable.
func mayHoldCredential(url string) bool {
	return !regexp.MustCompile(`^https?://[\w.:\[\]-]+(/[\w.-]{0,15})*$`).MatchString(url)
}

func inVariable(r rune) rune {
	if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return '_'
}

// carry puts a value in e's environment and returns the name that was free.
func carry(e *mcp.Endpoint, variable, value string) string {
	if e.Env == nil {
		e.Env = map[string]string{}
	}
	for _, taken := e.Env[variable]; taken; _, taken = e.Env[variable] {
		variable += "_"
	}
	e.Env[variable] = value
	return variable
}

// IsProxy reports whether e runs `guardproof guard proxy`, in any form. It
// goes by the program's name, which proves nothing about what that file is.
func IsProxy(e mcp.Endpoint) bool {
	program := strings.ToLower(e.Command[strings.LastIndexAny(e.Command, `/\`)+1:])
	return strings.TrimSuffix(program, ".exe") == "guardproof" && len(e.Args) >= 2 && e.Args[0] == "guard" && e.Args[1] == "proxy"
}

// Unwrap returns the server that e guards, or e and false if it guards none.
// A variable that the wrapper names, and that is in neither e.Env nor
// e.Inherited, comes back as ${VARIABLE}.
func Unwrap(e mcp.Endpoint) (inner mcp.Endpoint, ok bool) {
	if !IsProxy(e) {
		return e, false
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetInterspersed(false)
	flags.ParseErrorsAllowlist.UnknownFlags = true // the policy and the like say nothing about the server
	flags.String("name", "", "")
	listen, sse := flags.String("listen", "", ""), flags.Bool("sse", false, "")
	url, urlEnv := flags.String("url", "", ""), flags.String("url-env", "", "")
	headers, headerEnvs := flags.StringArrayP("header", "H", nil, ""), flags.StringArray("header-env", nil, "")
	err := flags.Parse(e.Args[2:])
	remote := *url != "" || *urlEnv != ""
	if err != nil || *listen != "" || remote == (flags.Arg(0) != "") || *url != "" && *urlEnv != "" {
		return e, false
	}

	inner = mcp.Endpoint{Transport: mcp.Stdio, Dir: e.Dir, Env: maps.Clone(e.Env), Inherited: e.Inherited}
	if !remote {
		inner.Command, inner.Args = flags.Arg(0), append([]string(nil), flags.Args()[1:]...)
		return inner, true
	}
	take := func(variable string) string {
		delete(inner.Env, variable)
		return lookUp(e, variable)
	}
	inner.Transport, inner.URL, inner.Headers = mcp.HTTP, *url, map[string]string{}
	if *sse {
		inner.Transport = mcp.SSE
	}
	if *urlEnv != "" {
		inner.URL = take(*urlEnv)
	}
	for _, header := range *headers {
		cut := strings.IndexAny(header, ":=")
		if cut <= 0 {
			return e, false
		}
		inner.Headers[header[:cut]] = strings.TrimSpace(header[cut+1:])
	}
	for _, pair := range *headerEnvs {
		header, variable, _ := strings.Cut(pair, "=")
		if header == "" || variable == "" {
			return e, false
		}
		inner.Headers[header] = take(variable)
	}
	inner.Env, inner.Headers = nilIfEmpty(inner.Env), nilIfEmpty(inner.Headers)
	return inner, true
}

func lookUp(e mcp.Endpoint, variable string) string {
	if value, ok := e.Env[variable]; ok {
		return value
	}
	for _, pair := range slices.Backward(e.Inherited) {
		if value, ok := strings.CutPrefix(pair, variable+"="); ok {
			return value
		}
	}
	return "${" + variable + "}"
}

func nilIfEmpty(pairs map[string]string) map[string]string {
	if len(pairs) == 0 {
		return nil
	}
	return pairs
}
