package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"guardproof/internal/credential"
	"guardproof/internal/dirs"
	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/inspect"
	"guardproof/internal/mcp"
	"guardproof/internal/oauth"
	"guardproof/internal/pin"
	"guardproof/internal/report"
)

// clientSecretVariable has no flag, which a process list would show.
const clientSecretVariable = "GUARDPROOF_CLIENT_SECRET"

// serverChoice turns the SERVER of login and logout into an endpoint.
type serverChoice struct {
	configs []string
	yes     bool
}

func addServerChoice(cmd *cobra.Command) *serverChoice {
	c := new(serverChoice)
	cmd.Flags().StringArrayVar(&c.configs, "config", nil, "look for the name in this `FILE`, not in every client's configs")
	cmd.Flags().BoolVarP(&c.yes, "yes", "y", false, "use a project's server without asking")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return hint.With(fmt.Errorf("%s takes one server", cmd.Name()), "give its name in your configs, or its URL")
		}
		return nil
	}
	return c
}

func (c *serverChoice) locate(ctx context.Context, server string, addressOnly bool) (mcp.Endpoint, error) {
	if oauth.IsAddress(server) {
		_, err := mcp.ParseURL(server)
		return mcp.Endpoint{Transport: mcp.HTTP, URL: server}, err
	}
	sys, err := localSystem()
	if err != nil {
		return mcp.Endpoint{}, err
	}
	o := inspect.Options{Configs: c.configs, System: sys, PinsPath: pin.FileName, Consent: consent(ctx, c.yes)}
	return inspect.Locate(ctx, o, server, addressOnly)
}

func localLogins() (oauth.Store, error) {
	folders, err := dirs.Local()
	return oauth.NewStore(folders.Data), err
}

func loginCommand() *cobra.Command {
	var o oauth.Options
	var keyFile string
	var headers []string
	var noBrowser bool
	timeout := 5 * time.Minute
	cmd := &cobra.Command{
		Use:   "login SERVER",
		Short: "Sign in to an MCP server that uses OAuth",
		Long: `Signs in to a server, given its name in your configs or its URL. inspect and
guard proxy then use the sign-in and renew it. A client's secret is read from
` + clientSecretVariable + `.`,
		Example: `  guardproof login linear
  guardproof login https://example.com/mcp --no-browser
  guardproof login https://example.com/mcp --client-credentials --client-id ci --issuer https://login.example.com`,
	}
	choice := addServerChoice(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&noBrowser, "no-browser", false, "only print the link")
	flags.Uint16Var(&o.Client.Port, "callback-port", 0, "take the browser's answer on this loopback `PORT` (default any)")
	flags.StringArrayVar(&o.Scopes, "scope", nil, "ask for this `SCOPE` rather than those that the server names; repeatable")
	flags.StringVar(&o.Client.ID, "client-id", "", "the `ID` of a client that you have registered with the issuer")
	flags.StringVar(&keyFile, "client-key", "", "prove to be that client with the private key in this `FILE`")
	flags.StringVar(&o.Client.MetadataURL, "client-metadata", "", "be the client that the document at this `URL` describes")
	flags.BoolVar(&o.Client.Unattended, "client-credentials", false, "sign in as the client itself, with no user or browser")
	flags.StringVar(&o.Issuer, "issuer", "", "accept only the issuer at this `URL`; needed with a secret")
	flags.BoolVar(&o.NoKeyring, "no-keyring", false, "keep the tokens in a private file, without the system keyring")
	flags.StringArrayVarP(&headers, "header", "H", nil, "send `'Name: value'` to the server; repeatable")
	flags.Var((*durationFlag)(&timeout), "timeout", "how long to wait for the sign-in")
	settings(cmd, "no-browser", "no-keyring", "callback-port")

	// It is not supervised, as the browser must outlive it.
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Client.Secret = os.Getenv(clientSecretVariable)
		_ = os.Unsetenv(clientSecretVariable) // or the browser would inherit it
		if keyFile != "" {
			key, err := files.ReadText(keyFile, 1<<20)
			if err != nil {
				return err
			}
			o.Client.Key = string(key)
		}
		extra, err := parseHeaders(headers)
		if err != nil {
			return err
		}
		store, err := localLogins()
		if err != nil {
			return err
		}
		server, err := choice.locate(cmd.Context(), args[0], false)
		if err != nil {
			return err
		}
		if server.Headers == nil {
			server.Headers = map[string]string{}
		}
		maps.Copy(server.Headers, extra)
		o.Visit = func(link string, scopes []string) { showLink(link, scopes, !noBrowser) }

		ctx, cancel := context.WithTimeoutCause(cmd.Context(), timeout, hint.With(fmt.Errorf("it was not finished in %s", timeout), "try again, or raise --timeout"))
		defer cancel()
		shown := credential.NewRedactor(credential.Of(server)).Text
		receipt, err := store.Login(ctx, server, o)
		if err != nil {
			return hint.With(fmt.Errorf("cannot sign in to %s: %s", shown(args[0]), shown(err.Error())), "%s", hint.Of(err))
		}
		kept := "in a file that only you can read: " + receipt.File
		if receipt.Sealed {
			kept = "under a key in the system keyring"
		}
		fmt.Println(report.LogLine(shown("signed in to " + args[0] + " through " + receipt.Issuer)))
		fmt.Println(report.LogLine("the tokens are " + kept))
		return nil
	}
	return cmd
}

// showLink does not use say, which would redact the link's random parts.
func showLink(link string, scopes []string, open bool) {
	if len(scopes) > 0 {
		say("scopes", strings.Join(scopes, " "))
	}
	lead := "Open this link to sign in:"
	if open && oauth.OpenBrowser(link) == nil {
		lead = "Sign in in your browser. If it has not opened, use this link:"
	}
	fmt.Fprintf(os.Stderr, "%s\n%s\n", lead, link)
}

func logoutCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "logout SERVER", Short: "Forget the sign-in to a server, given its name or URL"}
	choice := addServerChoice(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store, err := localLogins()
		if err != nil {
			return err
		}
		server, err := choice.locate(cmd.Context(), args[0], true)
		if err != nil {
			return err
		}
		had, err := store.Logout(server.URL)
		if err != nil {
			return err
		}
		outcome := "there is no sign-in to "
		if had {
			outcome = "forgot the sign-in to "
		}
		fmt.Println(report.LogLine(outcome + credential.NewRedactor(credential.Of(server)).Text(args[0])))
		return nil
	}
	return cmd
}
