package agent

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"guardproof/internal/hint"
)

// dummyKey is the only key that an agent ever has.
const dummyKey = "dummy-key"

// Credential opens a real API.
type Credential struct {
	Value string
	OAuth bool
}

// Live forwards to a real API. The credential is added on the host, after a
// request has been recorded.
type Live struct {
	upstream   *url.URL
	credential Credential
}

// NewLive takes "apikey:KEY" or "oauth:TOKEN", and the API's origin if it is not the vendor's.
func (a *Agent) NewLive(auth, upstream string) (*Live, error) {
	kind, value, _ := strings.Cut(auth, ":")
	if value = strings.TrimSpace(value); kind != "apikey" && kind != "oauth" || value == "" || !httpguts.ValidHeaderFieldValue(value) {
		return nil, hint.With(errors.New("--live needs a credential, and looks for none by itself"), "set GUARDPROOF_AUTH to apikey:KEY or oauth:TOKEN")
	}
	u, err := url.Parse(cmp.Or(upstream, a.api.origin()))
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()) {
		return nil, errors.New("--upstream must be an https URL, or http on this machine")
	}
	return &Live{u, Credential{value, kind == "oauth"}}, nil
}

// forward answers only once it has the whole response, so that a credential
// which the API repeats cannot slip through in two pieces.
func (l *Live) forward(w http.ResponseWriter, r *http.Request, body []byte, vendor api) {
	status, contentType, answer, err := l.roundTrip(r, body, vendor)
	if err != nil {
		status, contentType, answer = http.StatusBadGateway, "text/plain", []byte(err.Error())
	}
	w.Header().Set("Content-Type", strings.ReplaceAll(contentType, l.credential.Value, dummyKey))
	w.WriteHeader(status)
	_, _ = w.Write(bytes.ReplaceAll(answer, []byte(l.credential.Value), []byte(dummyKey)))
}

func (l *Live) roundTrip(r *http.Request, body []byte, vendor api) (status int, contentType string, answer []byte, err error) {
	target := l.upstream.JoinPath(r.URL.Path)
	target.RawQuery = r.URL.RawQuery
	request, err := http.NewRequestWithContext(r.Context(), http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return 0, "", nil, err
	}
	request.Header = r.Header.Clone()
	for _, name := range []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key", "Accept-Encoding", "Content-Encoding", "Connection"} {
		request.Header.Del(name)
	}
	vendor.authorize(request.Header, l.credential)
	// Not a client, which would follow a redirect with the credential.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return 0, "", nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, maxRequestBytes))
	return response.StatusCode, response.Header.Get("Content-Type"), answer, err
}
