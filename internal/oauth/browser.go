package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"guardproof/internal/hint"
	"guardproof/internal/mcp"
)

// authorize runs the authorization code flow, with a callback on loopback.
func (s *signIn) authorize(ctx context.Context, n network, issuer *oauthex.AuthServerMeta, visit func(string, []string)) error {
	if issuer.AuthorizationEndpoint == "" || !slices.Contains(issuer.CodeChallengeMethodsSupported, "S256") {
		return hint.With(errors.New("its issuer offers no browser sign-in with PKCE"), "if you have a client of your own there, use --client-credentials")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(s.Client.Port))))
	if err != nil {
		return hint.With(err, "choose another --callback-port")
	}
	defer listener.Close()
	callback := "http://" + listener.Addr().String() + "/callback"
	if s.Client.ID == "" {
		if err := s.register(ctx, n, issuer, callback); err != nil {
			return hint.With(err, "register a client with the issuer yourself, and give --client-id")
		}
	}
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	config := oauth2.Config{ClientID: s.Client.ID, Endpoint: oauth2.Endpoint{AuthURL: issuer.AuthorizationEndpoint}, RedirectURL: callback, Scopes: s.Scopes}
	visit(config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", s.Resource)), s.Scopes)
	answer, err := awaitCallback(ctx, listener, state)
	switch {
	case err != nil:
		return err
	case (answer.Has("iss") || issuer.AuthorizationResponseIssParameterSupported) && answer.Get("iss") != issuer.Issuer:
		return hint.With(fmt.Errorf("the answer is from issuer %.200q, not %.200q", answer.Get("iss"), issuer.Issuer), "the server may be posing as another; tell its operator")
	case answer.Get("code") == "":
		return fmt.Errorf("%w: %.60q", errRefused, answer.Get("error"))
	}
	return s.requestToken(ctx, n, url.Values{
		"grant_type": {"authorization_code"}, "code": {answer.Get("code")}, "code_verifier": {verifier}, "redirect_uri": {callback},
	}, nil)
}

func (s *signIn) register(ctx context.Context, n network, issuer *oauthex.AuthServerMeta, callback string) error {
	if issuer.RegistrationEndpoint == "" {
		return errors.New("its issuer does not register new clients")
	}
	method := "client_secret_basic"
	for _, better := range []string{"client_secret_post", "none"} {
		if slices.Contains(issuer.TokenEndpointAuthMethodsSupported, better) {
			method = better
		}
	}
	client, err := oauthex.RegisterClient(ctx, issuer.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName: "guardproof", ApplicationType: "native", RedirectURIs: []string{callback}, TokenEndpointAuthMethod: method,
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}, n.client())
	if err != nil {
		if refusal, ok := errors.AsType[*oauthex.ClientRegistrationError](err); ok {
			return fmt.Errorf("its issuer did not register us: %.200q", refusal.ErrorCode+": "+refusal.ErrorDescription)
		}
		cause, _, _ := strings.Cut(mcp.WithoutURL(err).Error(), "{") // the SDK repeats the answer, which may hold a secret
		return fmt.Errorf("its issuer did not register us: %.200q", cause)
	}
	s.Client.ID, s.Dynamic = client.ClientID, true
	if method = cmp.Or(client.TokenEndpointAuthMethod, method); method != "none" {
		s.Client.Secret = client.ClientSecret
	}
	s.AuthStyle = authStyle(s.Client, method)
	return nil
}

// awaitCallback returns the query that the browser comes back with. Any page
// can call the port, so a request without our state does not end the wait.
func awaitCallback(ctx context.Context, listener net.Listener, state string) (url.Values, error) {
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := r.URL.Query()
		if r.URL.Path != "/callback" || subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(state)) != 1 {
			http.Error(w, "This is not the sign-in that guardproof is waiting for.", http.StatusBadRequest)
			return
		}
		const page = `<!doctype html><title>guardproof</title><p id="done">You can close this tab. guardproof shows the result in your terminal.</p>`
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		fmt.Fprint(w, page)
		_ = http.NewResponseController(w).Flush() // before the server is closed
		select {
		case answers <- answer:
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	defer server.Close()
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// OpenBrowser shows a link that Login has vetted, if there is a browser to do so.
func OpenBrowser(link string) error {
	var cmd *exec.Cmd
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		cmd = exec.Command(browser, link)
	case runtime.GOOS == "darwin":
		cmd = exec.Command("open", link)
	case runtime.GOOS == "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "":
		cmd = exec.Command("xdg-open", link)
	default:
		return errors.New("there is no display")
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
