package cli

import (
	"github.com/spf13/cobra"

	"guardproof/internal/guard/serve"
)

func guardServeCommand() *cobra.Command {
	var policy, listen string
	var options serve.Options
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer over HTTP whether a call or result may pass",
		Long: `Puts the guard's policy behind an HTTP endpoint, for an agent or gateway that
asks before each call and after each result, and enforces the answer itself.`,
		Example: `  guardproof guard serve
  curl 127.0.0.1:8787/api/evaluate -d '{"tool":"shell","function":"run","parameters":{"command":"ls"}}'`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", serve.DefaultAddress, "the `ADDRESS` to serve at; any but loopback needs a token")
	flags.StringVar(&policy, "policy", "", "default, strict or a policy `FILE` (default: your policy.yaml, if any)")
	flags.StringVar(&options.Token, "token", "", "require this bearer `TOKEN`; better set as GUARDPROOF_TOKEN")
	flags.IntVar(&options.MaxBody, "max-body", serve.DefaultMaxBody, "deny a request of more `BYTES` than this")
	flags.IntVar(&options.Rate, "rate", serve.DefaultRate, "answer at most `N` requests a second")
	settings(cmd, "policy", "token")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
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
