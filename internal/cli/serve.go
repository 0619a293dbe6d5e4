package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"guardproof/internal/hint"
	"guardproof/internal/jobs"
	"guardproof/internal/listen"
	"guardproof/internal/mcp"
	"guardproof/internal/store"
	"guardproof/internal/web"
	"guardproof/internal/web/dashboard"
)

func serveCommand() *cobra.Command {
	var address, certFile, keyFile string
	var keep ageFlag
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the dashboard and API of your saved runs, or a team's",
		Long: `Serves a dashboard and an API over the saved runs, receives other machines' runs,
and plays queued lab runs. Every request needs a key: ` + keyVariable + `, one
from guardproof keys create, or else a new one that is printed in a sign-in link.`,
		Example: `  guardproof serve
  guardproof serve --guard guardproof --guard my-guard.yaml --keep 90d`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "listen", web.DefaultAddress, "the `ADDRESS` to serve at")
	flags.StringVar(&certFile, "tls-cert", "", "serve HTTPS with the PEM certificate in `FILE`")
	flags.StringVar(&keyFile, "tls-key", "", "the `FILE` of that certificate's key")
	flags.Var(&keep, "keep", "prune runs older than this, such as 90d (default: keep all)")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	settings(cmd, "tls-cert", "tls-key", "keep")
	withQueue := addQueue(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		certificate, scheme, err := loadCertificate(certFile, keyFile)
		if err != nil {
			return err
		}
		key := apiKey()
		if host, _ := listen.Split(address); key != "" && len(key) < 16 && !mcp.IsLoopback(host) {
			return hint.With(fmt.Errorf("%s is too short to face a network", keyVariable), "use 16 or more random characters, or guardproof keys create")
		}
		return withQueue(func(s *store.Store, queue *jobs.Queue) error {
			listener, err := listen.Open(address)
			if err != nil {
				return err
			}
			defer listener.Close()
			if key, err = announce(cmd.Context(), s, scheme+"://"+reachableAt(listener), key); err != nil {
				return err
			}
			log := slog.Default()
			server := web.New(web.Options{Store: s, Queue: queue, Dashboard: dashboard.New(s), OperatorKey: key, Log: log})
			group, ctx := errgroup.WithContext(cmd.Context())
			group.Go(func() error { return server.Serve(ctx, listener, certificate) })
			group.Go(func() error { return queue.Run(ctx) })
			if keep > 0 {
				group.Go(func() error {
					jobs.PruneHourly(ctx, s, time.Duration(keep), log)
					return nil
				})
			}
			log.Info("listening", "address", listener.Addr().String())
			return group.Wait()
		})
	}
	return cmd
}

func loadCertificate(certFile, keyFile string) (_ *tls.Certificate, scheme string, err error) {
	if certFile == "" && keyFile == "" {
		return nil, "http", nil
	}
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, "", errors.Join(errors.New("--tls-cert and --tls-key cannot be used"), err)
	}
	return &certificate, "https", nil
}

// reachableAt gives loopback for a listener on every interface.
func reachableAt(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return address.String()
}

// announce says where to sign in. If nobody could yet administer the server,
// it makes a key, which lasts until the server stops and is the only one ever printed.
func announce(ctx context.Context, s *store.Store, origin, given string) (operatorKey string, err error) {
	keys, err := s.Keys(ctx)
	if err != nil {
		return "", err
	}
	if given != "" || slices.ContainsFunc(keys, func(k store.Key) bool { return k.Role == store.Admin }) {
		fmt.Println("Sign in with your key at", origin+"/")
		return given, nil
	}
	operatorKey = store.NewSecret()
	fmt.Println("Sign in at", web.SignInLink(origin, operatorKey))
	return operatorKey, nil
}
