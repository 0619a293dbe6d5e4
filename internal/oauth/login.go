package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"guardproof/internal/hint"
	"guardproof/internal/mcp"
)

const probeTime = 30 * time.Second

// Options say how to sign in.
type Options struct {
	Client    Client // registered dynamically if it has no ID
	Issuer    string // the only one to accept, if set
	Scopes    []string
	NoKeyring bool
	// Visit sends the user to an issuer's page, where they grant the scopes.
	Visit func(link string, scopes []string)
}

// Receipt says what a sign-in gave, without its secrets.
type Receipt struct {
	Issuer string
	File   string
	Sealed bool // with a key in the keyring
}

// Login signs in to a server, replacing any earlier sign-in.
func (s Store) Login(ctx context.Context, server mcp.Endpoint, o Options) (Receipt, error) {
	resource, err := resourceOf(server.URL)
	if err = cmp.Or(err, o.check(server)); err != nil {
		return Receipt{}, err
	}
	c, n, err := s.probe(ctx, server)
	if err != nil {
		return Receipt{}, err
	} else if n.exposes(resource) {
		return Receipt{}, hint.With(errors.New("its token would be sent without encryption"), "use the server's https:// address")
	}
	d, err := n.discover(ctx, resource, c)
	if errors.Is(err, errNoSignIn) {
		return Receipt{}, hint.With(err, "inspect it as it is, and guard it with: guardproof guard install --without-login")
	} else if err != nil {
		return Receipt{}, hint.With(err, "check the URL; if it is right, only the server's operator can mend this")
	}
	slot := s.slot(resource)
	earlier, _ := unlessDone(ctx, slot.load) // one that cannot be read is simply replaced
	if ctx.Err() != nil {
		return Receipt{}, context.Cause(ctx)
	}
	fresh, err := prepare(d, n.home, earlier, o)
	if err != nil {
		return Receipt{}, err
	}
	if fresh.Client.Unattended {
		err = fresh.renew(ctx, n)
	} else {
		err = fresh.authorize(ctx, n, &d.issuer, o.Visit)
	}
	if err != nil {
		return Receipt{}, hint.With(err, "%s", cmp.Or(hint.Of(err), "check the client and the scopes, and try again"))
	}
	return unlessDone(ctx, func() (Receipt, error) {
		err := slot.locked(func() error {
			if slot.dropKey(); !o.NoKeyring {
				slot.newKey()
			}
			return slot.save(fresh)
		})
		return Receipt{Issuer: fresh.Issuer, File: slot.path, Sealed: slot.key != nil}, err
	})
}

// check refuses what cannot work, before anyone is contacted.
func (o Options) check(server mcp.Endpoint) error {
	for name := range server.Headers {
		if strings.EqualFold(name, "Authorization") {
			return hint.With(errors.New("has an Authorization header, which is sent in place of a sign-in"), "remove the header from its config")
		}
	}
	c := o.Client
	document, err := mcp.ParseURL(c.MetadataURL)
	switch hasProof := c.Secret != "" || c.Key != ""; {
	case c.MetadataURL != "" && (err != nil || document.Scheme != "https" || len(document.Path) < 2):
		return errors.New("--client-metadata takes an https:// address with a path")
	case c.Secret != "" && c.Key != "":
		return errors.New("give the client's secret or its key, not both")
	case c.Unattended && (c.ID == "" || !hasProof):
		return hint.With(errors.New("--client-credentials needs --client-id, and a secret or key"), "set GUARDPROOF_CLIENT_SECRET, or give --client-key")
	case hasProof && c.ID == "" && c.MetadataURL == "":
		return errors.New("a client's secret or key needs --client-id")
	case c.Key != "":
		_, err := assertion(c, "")
		return err
	}
	return nil
}

// probe lists what a server has, with no token, to hear how it refuses.
func (s Store) probe(ctx context.Context, server mcp.Endpoint) (challenge, network, error) {
	anonymous, err := Store{reach: s.reach}.Access(server.URL, nil)
	if err != nil {
		return challenge{}, network{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	err = list(ctx, server, anonymous)
	c, n := anonymous.heard()
	switch {
	case c.redirected:
		return c, n, hint.With(errors.New("redirects to another address, and a token never follows a redirect"), "use the final URL; often it differs by a trailing slash")
	case c.status != 0:
		return c, n, nil
	}
	return c, n, err
}

func list(ctx context.Context, server mcp.Endpoint, access *Access) error {
	const limit = 32 << 20
	conn, err := mcp.Dial(ctx, server, mcp.Options{MaxMessage: limit, Authorize: access.Wrap})
	if err != nil {
		return err
	}
	defer conn.Close()
	session := mcp.NewSession(ctx, conn, mcp.SessionOptions{MaxBytes: limit})
	greeting, err := session.Open(probeTime / 2)
	if err == nil {
		_, err = session.List(greeting)
	}
	return err
}

// prepare chooses the client and the scopes. What an earlier sign-in had is
// carried over only to the same issuer.
func prepare(d discovery, home zone, earlier *signIn, o Options) (*signIn, error) {
	issuer := d.issuer.Issuer
	s := &signIn{Resource: d.resource, Issuer: issuer, TokenURL: d.issuer.TokenEndpoint, Zone: home, Client: o.Client, Scopes: d.scopes}
	known := earlier != nil && sameIssuer(earlier.Issuer, issuer)
	switch {
	case o.Issuer != "" && !sameIssuer(o.Issuer, issuer):
		return nil, hint.With(fmt.Errorf("its issuer is %.200q, not %q", issuer, o.Issuer), "check --issuer; if it is right, tell the server's operator")
	case o.Issuer == "" && o.Client.Secret != "" && (!known || earlier.Client.ID != o.Client.ID):
		// A server could otherwise collect the secret by naming itself.
		return nil, hint.With(fmt.Errorf("names the issuer %.200q, which would receive the client's secret", issuer), "if the client is registered there, say so with --issuer")
	case known:
		s.Scopes = union(s.Scopes, earlier.Scopes, earlier.Wanted)
		if o.Client == (Client{}) && !earlier.Dynamic {
			s.Client = earlier.Client
		}
	case o.Issuer == "" && earlier != nil && o.Client.ID != "" && o.Client.ID == earlier.Client.ID:
		return nil, hint.With(fmt.Errorf("its issuer has changed from %.200q to %.200q", earlier.Issuer, issuer), "if the client is registered there too, say so with --issuer")
	}
	if len(o.Scopes) > 0 {
		s.Scopes = o.Scopes
	}
	if !s.Client.Unattended && slices.Contains(d.issuer.ScopesSupported, "offline_access") {
		s.Scopes = union(s.Scopes, []string{"offline_access"})
	}
	if s.Client.ID == "" && d.issuer.ClientIDMetadataDocumentSupported {
		s.Client.ID = s.Client.MetadataURL
	}
	s.AuthStyle = authStyle(s.Client, d.issuer.TokenEndpointAuthMethodsSupported...)
	return s, nil
}
