package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"guardproof/internal/credential"
	"guardproof/internal/mcp"
)

// Client is who we are to an issuer.
type Client struct {
	ID          string `json:"id,omitzero"`
	MetadataURL string `json:"metadata_url,omitzero"` // of a client metadata document
	Secret      string `json:"secret,omitzero"`
	Key         string `json:"key,omitzero"`  // in PEM; it signs in place of a secret
	Port        uint16 `json:"port,omitzero"` // of the callback; any if 0
	// Unattended uses the client credentials grant, with no user or browser.
	Unattended bool `json:"unattended,omitzero"`
}

// signIn is all that is needed to use and renew one server's token. Renewal
// goes where the sign-in went, whatever the server says later.
type signIn struct {
	Resource  string           `json:"resource"`
	Issuer    string           `json:"issuer"`
	TokenURL  string           `json:"token_url"`
	Zone      zone             `json:"zone"`
	Client    Client           `json:"client"`
	Dynamic   bool             `json:"dynamic"` // the client was registered for this sign-in alone
	AuthStyle oauth2.AuthStyle `json:"auth_style"`
	Scopes    []string         `json:"scopes"`
	Wanted    []string         `json:"wanted"` // scopes that the server has since asked for

	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token"`
	RenewAt      time.Time `json:"renew_at,omitzero"`
}

func (s *signIn) secrets() []credential.Value {
	return slices.DeleteFunc([]credential.Value{
		{Name: "ACCESS_TOKEN", Text: s.AccessToken, Secret: true},
		{Name: "REFRESH_TOKEN", Text: s.RefreshToken, Secret: true},
		{Name: "CLIENT_SECRET", Text: s.Client.Secret, Secret: true},
	}, func(v credential.Value) bool { return v.Text == "" })
}

func (s *signIn) isDue() bool { return !s.RenewAt.IsZero() && time.Now().After(s.RenewAt) }

func (s *signIn) canRenew() bool { return s.RefreshToken != "" || s.Client.Unattended }

// errRefused is an issuer's no, which asking again will not change.
var errRefused = errors.New("the issuer refused")

// passingErrors must not cost us a refresh token that is still good.
var passingErrors = []string{"temporarily_unavailable", "server_error", "slow_down"}

func (s *signIn) renew(ctx context.Context, n network) error {
	if s.Client.Unattended {
		return s.requestToken(ctx, n, url.Values{}, s.Scopes)
	}
	return s.requestToken(ctx, n, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {s.RefreshToken}}, nil)
}

// requestToken serves every grant, as oauth2's own refresh cannot name a resource.
func (s *signIn) requestToken(ctx context.Context, n network, grant url.Values, scopes []string) error {
	grant.Set("resource", s.Resource)
	if s.Client.Key != "" {
		signed, err := assertion(s.Client, s.Issuer)
		if err != nil {
			return err
		}
		grant.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		grant.Set("client_assertion", signed)
	}
	config := clientcredentials.Config{
		ClientID: s.Client.ID, ClientSecret: s.Client.Secret, TokenURL: s.TokenURL, AuthStyle: s.AuthStyle, Scopes: scopes, EndpointParams: grant,
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, n.client()))
	if err != nil {
		return s.tokenError(err)
	}
	if token.Type() != "Bearer" || !httpguts.ValidHeaderFieldValue(token.AccessToken) {
		return errors.New("the issuer gave something other than a bearer token")
	}
	s.AccessToken, s.RefreshToken, s.RenewAt = token.AccessToken, cmp.Or(token.RefreshToken, s.RefreshToken), time.Time{}
	if !token.Expiry.IsZero() {
		s.RenewAt = token.Expiry.Add(-min(30*time.Second, time.Until(token.Expiry)/4))
	}
	return nil
}

// tokenError leaves out the issuer's own prose, which may repeat what was sent.
func (s *signIn) tokenError(err error) error {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !ok:
		return fmt.Errorf("the issuer gave no token: %w", mcp.WithoutURL(err))
	case answer.ErrorCode == "" || answer.Response.StatusCode > http.StatusForbidden || slices.Contains(passingErrors, answer.ErrorCode):
		return fmt.Errorf("the issuer answered HTTP %d", answer.Response.StatusCode)
	}
	return fmt.Errorf("%w: %.60q", errRefused, credential.NewRedactor(s.secrets()).Text(answer.ErrorCode))
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// authStyle says how to present a client's secret, given the accepted methods.
func authStyle(c Client, methods ...string) oauth2.AuthStyle {
	if c.Secret == "" || slices.Contains(methods, "client_secret_post") {
		return oauth2.AuthStyleInParams
	}
	return oauth2.AuthStyleInHeader
}
