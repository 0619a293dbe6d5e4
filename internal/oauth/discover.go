package oauth

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"guardproof/internal/mcp"
)

const (
	maxMetadata = 1 << 20
	maxIssuers  = 8 // that are judged; the first is used
)

var errNoSignIn = errors.New("does not ask for a sign-in")

// discovery is how to sign in to one server.
type discovery struct {
	resource string
	scopes   []string
	issuer   oauthex.AuthServerMeta
}

// discover reads a server's metadata and its issuer's.
func (n network) discover(ctx context.Context, server *url.URL, c challenge) (d discovery, err error) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	places := []string{originOf(server) + wellKnown + server.EscapedPath(), originOf(server) + wellKnown}
	if c.metadata != "" {
		if _, err := n.vet(ctx, "resource_metadata", c.metadata); err != nil {
			return d, err
		}
		places = slices.Insert(places, 0, c.metadata)
	}
	var about oauthex.ProtectedResourceMetadata
	described, err := n.fetchFirst(ctx, places, &about)
	switch {
	case err != nil:
		return d, err
	case !described && !c.asksForSignIn():
		return d, errNoSignIn
	case !described: // before revision 2025-06-18, a server was its own issuer
		about.Resource, about.AuthorizationServers = server.String(), []string{originOf(server)}
	case len(about.AuthorizationServers) == 0:
		return d, errors.New("its metadata names no issuer")
	}
	for _, issuer := range about.AuthorizationServers[:min(len(about.AuthorizationServers), maxIssuers)] {
		if _, err := n.vet(ctx, "authorization_servers", issuer); err != nil {
			return d, err
		}
	}
	d = discovery{resource: about.Resource, scopes: c.scopes}
	if len(d.scopes) == 0 {
		d.scopes = about.ScopesSupported
	}
	d.issuer, err = n.describeIssuer(ctx, about.AuthorizationServers[0], !described)
	if err == nil && !covers(about.Resource, server) {
		err = fmt.Errorf("its metadata asks for a token for another server, %.200q", about.Resource)
	}
	return d, err
}

// covers reports whether a resource is the server, or a folder above it.
func covers(resource string, server *url.URL) bool {
	u, err := resourceOf(resource)
	return err == nil && strings.HasPrefix(server.String()+"/", strings.TrimSuffix(u.String(), "/")+"/")
}

func (n network) describeIssuer(ctx context.Context, issuer string, mayGuess bool) (meta oauthex.AuthServerMeta, err error) {
	u, err := mcp.ParseURL(issuer)
	if err != nil {
		return meta, err
	}
	const openID = "/.well-known/openid-configuration"
	origin, path := originOf(u), strings.TrimSuffix(u.EscapedPath(), "/")
	found, err := n.fetchFirst(ctx, []string{origin + "/.well-known/oauth-authorization-server" + path, origin + openID + path, origin + path + openID}, &meta)
	switch {
	case err != nil:
		return meta, err
	case !found && !mayGuess:
		return meta, fmt.Errorf("its issuer %.200q publishes no metadata", issuer)
	case !found:
		return oauthex.AuthServerMeta{
			Issuer: issuer, AuthorizationEndpoint: origin + "/authorize", TokenEndpoint: origin + "/token",
			RegistrationEndpoint: origin + "/register", CodeChallengeMethodsSupported: []string{"S256"},
		}, nil
	}
	for _, endpoint := range [][2]string{
		{"authorization_endpoint", meta.AuthorizationEndpoint}, {"token_endpoint", meta.TokenEndpoint}, {"registration_endpoint", meta.RegistrationEndpoint},
	} {
		if endpoint[1] != "" {
			if _, err := n.vet(ctx, endpoint[0], endpoint[1]); err != nil {
				return meta, err
			}
		}
	}
	if !sameIssuer(meta.Issuer, issuer) {
		return meta, fmt.Errorf("the metadata of its issuer %.200q is for another, %.200q", issuer, meta.Issuer)
	}
	return meta, nil
}

func sameIssuer(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

// fetchFirst decodes the first of the places that holds a JSON document.
func (n network) fetchFirst(ctx context.Context, places []string, into any) (found bool, failure error) {
	for _, place := range slices.Compact(places) {
		body, err := n.fetch(ctx, place)
		if unsafe, ok := errors.AsType[*UnsafeError](err); ok {
			return false, unsafe
		} else if err != nil {
			failure = cmp.Or(failure, fmt.Errorf("its sign-in metadata could not be fetched: %w", mcp.WithoutURL(err)))
		} else if jsontext.Value(body).Kind() == '{' { // many sites answer any path with a page
			if err := json.Unmarshal(body, into); err != nil {
				return false, fmt.Errorf("its sign-in metadata is malformed: %.200s", err.Error())
			}
			return true, nil
		}
	}
	return false, failure
}

// fetch returns nothing for a document that is not there.
func (n network) fetch(ctx context.Context, address string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json")
	resp, err := n.client().Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode >= http.StatusInternalServerError:
		return nil, mcp.StatusError{Code: resp.StatusCode}
	case resp.StatusCode != http.StatusOK:
		return nil, nil
	}
	return mcp.ReadBody(resp.Body, maxMetadata)
}
