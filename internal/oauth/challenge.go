package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"guardproof/internal/mcp"
)

// challenge is what a server said when it refused a request.
type challenge struct {
	status            int // 0 if it refused nothing
	metadata, problem string
	scopes            []string
	redirected        bool
	ownCredential     bool // the user's Authorization header was refused, not ours
}

// readChallenge takes the request as it was before our token was added.
func readChallenge(req *http.Request, resp *http.Response) challenge {
	if resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
		return challenge{}
	}
	c := challenge{status: resp.StatusCode, redirected: req.Response != nil, ownCredential: req.Header.Get("Authorization") != ""}
	all, _ := oauthex.ParseWWWAuthenticate(resp.Header.Values("WWW-Authenticate")) // the well-known addresses remain
	if i := slices.IndexFunc(all, func(c oauthex.Challenge) bool { return c.Scheme == "bearer" }); i >= 0 {
		c.metadata, c.problem, c.scopes = all[i].Params["resource_metadata"], all[i].Params["error"], strings.Fields(all[i].Params["scope"])
	}
	return c
}

func (c challenge) lacksScope() bool {
	return c.status == http.StatusForbidden && c.problem == "insufficient_scope"
}

func (c challenge) asksForSignIn() bool { return c.status == http.StatusUnauthorized || c.lacksScope() }

// send makes one request, and notes a refusal and the address that it came from.
func (a *Access) send(next http.RoundTripper, req *http.Request, token string) (*http.Response, error) {
	var peer netip.AddrPort
	sent := req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		peer, _ = netip.ParseAddrPort(info.Conn.RemoteAddr().String())
	}}))
	if token != "" {
		sent.Header = req.Header.Clone()
		sent.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := next.RoundTrip(sent)
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if c := readChallenge(req, resp); c.status != 0 || a.refusal.status == 0 {
		a.refusal, a.peer = c, peer.Addr()
	}
	return resp, nil
}

// heard returns the server's latest refusal, and the network that its metadata
// is confined to. A name's zone is that of the address that really answered,
// which a second look-up could contradict.
func (a *Access) heard() (challenge, network) {
	a.mu.Lock()
	defer a.mu.Unlock()
	n := network{reach: a.reach}
	ip, known := literal(a.server.Hostname())
	if !known && !n.isProxied(a.server) {
		ip = a.peer
	}
	if zone := zoneOf(ip); zone != forbidden {
		n.home = zone
	}
	return a.refusal, n
}

// NeedsLogin reports whether err is one that signing in could end.
func (a *Access) NeedsLogin(err error) bool {
	status, refused := errors.AsType[mcp.StatusError](err)
	if !refused {
		return errors.Is(err, errUnusable)
	}
	c, _ := a.heard()
	return status.Code == c.status && c.asksForSignIn() && !c.ownCredential
}

// CheckMetadata follows the metadata of a server that has refused us or that we
// are signed in to, and returns the first unsafe address in it, or nil. It
// registers nothing and sends no credential.
func (a *Access) CheckMetadata(ctx context.Context) *UnsafeError {
	c, n := a.heard()
	if c.status == 0 && a.current.Load() == nil {
		return nil
	}
	if n.exposes(a.server) && c.metadata == "" {
		return nil // there is no metadata to blame, only the server's own address
	}
	_, err := n.discover(ctx, a.server, c)
	unsafe, _ := errors.AsType[*UnsafeError](err)
	return unsafe
}
