package oauth

import (
	"context"
	"encoding/json/v2"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

var names = map[string]string{
	"login.example.com": "203.0.113.7", "inside.example.com": "10.0.0.5", "both.example.com": "203.0.113.7 127.0.0.1", "cloud.example.com": "169.254.169.254",
}

func TestWhereAServerMaySendUs(t *testing.T) {
	// Each list has the addresses that need a server at least this far inside.
	for needs, addresses := range map[zone]string{
		public: `https://login.example.com/a?b=c https://203.0.113.7:8443 https://[2001:db8::1]/ https://unknown.example.com`,
		private: `https://10.0.0.5 http://192.168.1.1 https://inside.example.com https://[fd00::1] https://100.64.0.1
			https://[::ffff:10.0.0.5] https://[64:ff9b::a00:5]`,
		loopback: `http://localhost:1 https://LOCALHOST. https://a.localhost https://127.0.0.2 https://[::1] https://0.0.0.0 https://both.example.com`,
		forbidden: `https://169.254.169.254 https://cloud.example.com https://[fe80::1%25eth0] https://[64:ff9b::a9fe:a9fe] https://224.0.0.1
			http://login.example.com http://unknown.example.com https://0x7f.1 https://2130706433 https://0177.0.0.1 https://127.1.
			javascript:alert(1) file:///etc/hosts ms-msdt:/id //login.example.com -flag https://me@login.example.com
			https://login.example.com\@a.example https://login.example.com/"&calc https://lоgin.example.com https://:443`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			for _, home := range []zone{public, private, loopback} {
				if _, err := (network{sealedOff(t, names), home}).vet(t.Context(), "field", address); (err == nil) != (home >= needs) {
					t.Errorf("%s from zone %d: %v", address, home, err)
				}
			}
		}
	}
}

func TestTheRuleAgreesWithItsExamples(t *testing.T) {
	for i, text := range slices.Concat(UnsafeMetadata.Flags, UnsafeMetadata.Passes) {
		var example map[string]string
		if err := json.Unmarshal([]byte(text), &example); err != nil {
			t.Fatal(err)
		}
		a, _ := Store{reach: sealedOff(t, names)}.Access(example["url"], nil)
		_, n := a.heard()
		_, err := n.vet(t.Context(), "field", example["token_endpoint"]+example["authorization_endpoint"])
		if (err != nil) != (i < len(UnsafeMetadata.Flags)) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestEveryAddressInMetadataIsJudged(t *testing.T) {
	const hostile = "http://169.254.169.254/latest"
	plant := map[string]func(*site){
		"resource_metadata": func(s *site) {
			s.mux.HandleFunc("/mcp", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+hostile+`"`)
				w.WriteHeader(http.StatusUnauthorized)
			})
		},
		"authorization_servers": func(s *site) { s.describe(s.url, hostile) },
		"redirect": func(s *site) {
			s.mux.Handle("/.well-known/oauth-protected-resource", http.RedirectHandler(hostile, http.StatusFound))
		},
	}
	for _, field := range []string{"authorization_endpoint", "token_endpoint", "registration_endpoint"} {
		plant[field] = func(s *site) { s.issuer.Metadata = map[string]any{field: hostile} }
	}
	for field, plant := range plant {
		s := newSite(t)
		plant(s)
		a := s.access()
		s.needsLogin(a)
		if found := a.CheckMetadata(t.Context()); found == nil || found.Field != field || found.Address != hostile {
			t.Errorf("%s: found %v", field, found)
		}
		ctx, stop := context.WithCancel(t.Context())
		_, err := s.store.Login(ctx, s.endpoint(), Options{Visit: func(string, []string) { stop() }})
		if _, unsafe := errors.AsType[*UnsafeError](err); !unsafe {
			t.Errorf("%s: login gave %v", field, err)
		}
		stop()
	}
}

func TestANameCannotChangeItsAnswer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	n, answers := network{sealedOff(t, nil), loopback}, []string{"169.254.169.254", "127.0.0.1"}
	n.resolve = func(context.Context, string, string) ([]netip.Addr, error) {
		defer func() { answers = answers[:1] }()
		return []netip.Addr{netip.MustParseAddr(answers[len(answers)-1])}, nil
	}
	address := strings.Replace(server.URL, "127.0.0.1", "shifty.example.com", 1)
	if _, err := n.fetch(t.Context(), address); err != nil {
		t.Error(err)
	}
	_, err := n.fetch(t.Context(), address)
	wantError(t, err, "link-local")
}

func TestAServerIsAsLocalAsTheAddressThatAnswered(t *testing.T) {
	for peer, want := range map[string]zone{"203.0.113.7": public, "10.0.0.5": private, "127.0.0.1": loopback, "169.254.1.1": public} {
		a, _ := Store{reach: sealedOff(t, map[string]string{"mcp.example.com": "127.0.0.1"})}.Access("http://mcp.example.com", nil)
		a.peer = netip.MustParseAddr(peer)
		if _, n := a.heard(); n.home != want || n.exposes(a.server) != (want == public) {
			t.Errorf("%s is in zone %d", peer, n.home)
		}
	}
}
