package cli

import (
	"github.com/spf13/cobra"

	"guardproof/internal/acs"
	"guardproof/internal/guard/serve"
)

// addKey gives a command the flags of an ACS key, and returns what reads it.
func addKey(cmd *cobra.Command) func() (*acs.Key, error) {
	file := cmd.Flags().String("key-file", "", "sign ACS messages with the base64 secret in `FILE`")
	id := cmd.Flags().String("key-id", acs.DefaultKeyID, "the `ID` that both sides know that key by")
	settings(cmd, "key-file", "key-id")
	return func() (*acs.Key, error) {
		if *file == "" {
			return nil, nil
		}
		return acs.ReadKey(*file, *id)
	}
}

func guardServeCommand() *cobra.Command {
	var policy, listen string
	var options serve.Options
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer over HTTP whether a call or result may pass",
		Long: `Puts the guard's policy behind HTTP, for an agent or gateway that asks before
each call and after each result, and enforces the answer itself. It serves
/api/evaluate, and an OWASP ACS Guardian at /acs.`,
		Example: `  guardproof guard serve
  guardproof guard serve --key-file acs.key --policy strict
  curl 127.0.0.1:8787/api/evaluate -d '{"tool":"shell","function":"run","parameters":{"command":"ls"}}'`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", serve.DefaultAddress, "the `ADDRESS` to serve at; any but loopback needs a token")
	flags.StringVar(&policy, "policy", "", "default, strict or a policy `FILE` (default: your policy.yaml, if any)")
	flags.StringVar(&options.Token, "token", "", "require this bearer `TOKEN`; better set as a variable")
	flags.IntVar(&options.MaxBody, "max-body", serve.DefaultMaxBody, "deny a request of more `BYTES` than this")
	flags.IntVar(&options.Rate, "rate", serve.DefaultRate, "answer at most `N` requests a second")
	settings(cmd, "policy", "token")
	readKey := addKey(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if options.Key, err = readKey(); err != nil {
			return err
		}
		g, err := openGuard("serve", policy, "")
		if err != nil {
			return err
		}
		defer g.Close()
		server, err := serve.New(g, options)
		if err != nil {
			return err
		}
		listener, err := server.Listen(listen)
		if err != nil {
			return err
		}
		say("guardproof", "listening on http://"+listener.Addr().String())
		return server.Serve(cmd.Context(), listener)
	}
	return cmd
}
