package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"guardproof/internal/guard"
	"guardproof/internal/guard/proxy"
	"guardproof/internal/hint"
	"guardproof/internal/mcp"
)

// remoteFlags describe a server that is reached by URL.
type remoteFlags struct {
	url, urlVariable         string
	headers, headerVariables []string
	sse                      bool
}

func (f remoteFlags) endpoint() (mcp.Endpoint, error) {
	e := mcp.Endpoint{Transport: mcp.HTTP, URL: cmp.Or(f.url, os.Getenv(f.urlVariable))}
	if f.sse {
		e.Transport = mcp.SSE
	}
	for _, pair := range f.headerVariables {
		name, variable, _ := strings.Cut(pair, "=")
		value, set := os.LookupEnv(variable)
		if !set {
			return e, fmt.Errorf("the variable for the %s header is not set", name)
		}
		f.headers = append(f.headers, name+": "+value)
	}
	var err error
	e.Headers, err = parseHeaders(f.headers)
	return e, err
}

func guardProxyCommand() *cobra.Command {
	var name, policy, pins, listen string
	var remote remoteFlags
	cmd := &cobra.Command{
		Use:   "proxy [--name NAME] (-- COMMAND... | --url URL)",
		Short: "Guard one MCP server",
		Long: `Stands between a client and one MCP server. It hides poisoned and unapproved
tools, denies dangerous calls, withholds injected text and redacts secrets, and
passes on everything else byte for byte. guard install sets it up for you.`,
		Example: `  guardproof guard proxy --name files -- npx -y @modelcontextprotocol/server-filesystem .
  guardproof guard proxy --url https://example.com/mcp --listen 127.0.0.1:8931`,
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the command is the server's
	flags.StringVar(&name, "name", "", "the `NAME` that pins, rules and the log know the server by")
	flags.StringVar(&policy, "policy", "", "default, strict or a policy `FILE` (default: your policy.yaml, if any)")
	flags.StringVar(&pins, "pins", "", "hold the server to this pin `FILE` rather than the project's")
	flags.StringVar(&listen, "listen", "", "serve Streamable HTTP at this loopback `ADDRESS` instead of stdio")
	flags.StringVar(&remote.url, "url", "", "guard the server at `URL`")
	flags.StringVar(&remote.urlVariable, "url-env", "", "take the URL from this `VARIABLE`")
	flags.BoolVar(&remote.sse, "sse", false, "the URL speaks the older HTTP+SSE transport")
	flags.StringArrayVarP(&remote.headers, "header", "H", nil, "send `'Name: value'` to the URL; repeatable")
	flags.StringArrayVar(&remote.headerVariables, "header-env", nil, "send a header from a variable, as `Name=VARIABLE`; repeatable")
	settings(cmd, "policy", "pins")

	cmd.RunE = supervised(func(cmd *cobra.Command, args []string) error {
		endpoint, err := remote.endpoint()
		if err != nil {
			return err
		}
		if (len(args) > 0) == (remote.url+remote.urlVariable != "") {
			return hint.With(errors.New("give either a command or --url"), "see guardproof guard proxy --help")
		} else if len(args) > 0 {
			endpoint = mcp.Endpoint{Transport: mcp.Stdio, Command: args[0], Args: args[1:]}
		}
		g, err := openGuard("proxy", policy, pins)
		if err != nil {
			return err
		}
		defer g.Close()
		p, err := proxy.New(g, cmp.Or(name, endpoint.DefaultName()), endpoint, os.Stderr)
		if err != nil {
			return err
		}
		if listen != "" {
			listener, err := proxy.Listen(listen)
			if err != nil {
				return err
			}
			say("guardproof", "listening on http://"+listener.Addr().String()+"/mcp")
			return p.ServeListener(cmd.Context(), listener)
		}
		// A client that has gone must not kill us before the server is stopped.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		in, restore := pollableStdin()
		defer restore()
		return exitAsServer(p.ServeStdio(cmd.Context(), in, os.Stdout))
	})
	return cmd
}

// exitAsServer gives the client the exit code that the server would have.
func exitAsServer(err error) error {
	exit, ok := errors.AsType[mcp.ExitError](err)
	if !ok {
		return err
	} else if exit.State.Success() {
		return nil
	}
	say("error", err.Error())
	return exitCode(max(exit.State.ExitCode(), 1))
}

func openGuard(door, policy, pins string) (*guard.Guard, error) {
	o, err := guard.Local()
	if err != nil {
		return nil, err
	}
	o.Door, o.Policy, o.Pins = door, policy, pins
	o.Notify = func(message string) { say("guardproof", strings.ReplaceAll(message, "\n", " ")) }
	return guard.Open(o)
}
