package oauth

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"guardproof/internal/mcp"
	"guardproof/internal/mcptest"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	_ = os.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:") // a desktop, but only the mock is asked
	os.Exit(m.Run())
}

// sealedOff resolves only the given names, and connects only to 127.0.0.1.
func sealedOff(t *testing.T, names map[string]string) reach {
	return reach{
		resolve: func(_ context.Context, _, host string) (ips []netip.Addr, _ error) {
			for ip := range strings.FieldsSeq(names[host]) {
				ips = append(ips, netip.MustParseAddr(ip))
			}
			return ips, nil
		},
		dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if !strings.HasPrefix(address, "127.0.0.1:") {
				t.Errorf("it would have connected to %s", address)
				return nil, errors.New("not in a test")
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		},
		proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	}
}

// site is a server that needs a sign-in, its issuer, and a user's store.
type site struct {
	*testing.T
	issuer *mcptest.Issuer
	mux    *http.ServeMux
	url    string
	store  Store
}

func newSite(t *testing.T) *site {
	s := &site{T: t, issuer: mcptest.NewIssuer(t.Cleanup), mux: http.NewServeMux(), store: NewStore(t.TempDir())}
	s.store.reach = sealedOff(t, nil)
	s.mux.Handle("/", s.issuer.Protect(new(mcptest.Mock).Handler()))
	server := httptest.NewServer(s.mux)
	t.Cleanup(server.Close)
	s.url = server.URL + "/mcp"
	return s
}

func (s *site) endpoint() mcp.Endpoint { return mcp.Endpoint{Transport: mcp.HTTP, URL: s.url} }

func (s *site) get(link string) int {
	resp, err := http.Get(link)
	if err != nil {
		s.Error(err)
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func (s *site) tryLogin(o Options) (Receipt, error) {
	visited := make(chan struct{}, 1)
	visited <- struct{}{}
	if o.Visit == nil {
		o.Visit = func(link string, _ []string) {
			<-visited
			go func() { s.get(link); visited <- struct{}{} }()
		}
	}
	defer func() { <-visited }()
	return s.store.Login(s.Context(), s.endpoint(), o)
}

func (s *site) login(o Options) Receipt {
	s.Helper()
	receipt, err := s.tryLogin(o)
	if err != nil {
		s.Fatal(err)
	}
	return receipt
}

// access stands for one process.
func (s *site) access() *Access {
	a, err := s.store.Access(s.url, func(string, string) error { return nil })
	if err != nil {
		s.Fatal(err)
	}
	return a
}

// post returns nil if the server took a request with these headers.
func post(ctx context.Context, a *Access, address string, header ...string) error {
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(`{"id":1,"method":"tools/list"}`))
	if header != nil {
		req.Header.Set(header[0], header[1])
		req.Host = req.Header.Get("Host")
	}
	resp, err := (&http.Client{Transport: a.Wrap(&http.Transport{DisableKeepAlives: true})}).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); !strings.Contains(string(body), `"tools"`) {
		return mcp.StatusError{Code: resp.StatusCode}
	}
	return nil
}

func (s *site) works(a *Access, header ...string) {
	s.Helper()
	if err := post(s.Context(), a, s.url, header...); err != nil {
		s.Error(err)
	}
}

func (s *site) needsLogin(a *Access, header ...string) {
	s.Helper()
	if err := post(s.Context(), a, s.url, header...); !a.NeedsLogin(err) {
		s.Errorf("it does not ask for a login: %v", err)
	}
}

// edit changes the saved sign-in.
func (s *site) edit(change func(*signIn)) {
	if _, err := s.access().update(s.Context(), func(saved *signIn) (bool, error) { change(saved); return true, nil }); err != nil {
		s.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}
