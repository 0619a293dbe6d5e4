package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"guardproof/internal/mcp"
	"guardproof/internal/version"
)

// zone is how far inside an address lies. A server may send us to its own zone
// or outwards.
type zone uint8

const (
	public zone = iota
	private
	loopback
	forbidden // link-local addresses, where clouds hand out credentials, and the like
)

func zoneOf(ip netip.Addr) zone {
	ip = ip.WithZone("").Unmap()
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) }
	switch {
	case within("64:ff9b::/96"): // NAT64 carries an IPv4 address
		return zoneOf(netip.AddrFrom4([4]byte(ip.AsSlice()[12:])))
	case ip.IsLoopback(), ip.IsUnspecified():
		return loopback
	case !ip.IsGlobalUnicast(), within("0.0.0.0/8"), within("::/96"):
		return forbidden
	case ip.IsPrivate(), within("100.64.0.0/10"), within("192.0.0.0/24"), within("fec0::/10"), within("64:ff9b:1::/48"):
		return private
	}
	return public
}

// literal returns the address that a host stands for without asking DNS.
func literal(host string) (netip.Addr, bool) {
	host = strings.TrimSuffix(host, ".")
	ip, err := netip.ParseAddr(host)
	if err != nil && mcp.IsLoopback(host) {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
	}
	return ip, err == nil
}

// reach is the way out of this machine. Tests replace it, so that a hostile
// address is only ever text to them.
type reach struct {
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	proxy   func(*http.Request) (*url.URL, error)
}

func systemReach() reach {
	dialer := &net.Dialer{Timeout: 10 * time.Second}
	return reach{net.DefaultResolver.LookupNetIP, dialer.DialContext, http.ProxyFromEnvironment}
}

func (r reach) isProxied(u *url.URL) bool {
	proxy, _ := r.proxy(&http.Request{URL: u})
	return proxy != nil
}

// network makes the requests that a server's metadata asks for.
type network struct {
	reach
	home zone // the server's
}

// vet refuses an unsafe address, and otherwise returns where its host is. A
// name that is unknown here passes with no result, since a proxy may know it.
func (n network) vet(ctx context.Context, field, address string) ([]netip.Addr, error) {
	refuse := func(reason string) ([]netip.Addr, error) { return nil, &UnsafeError{field, address, reason} }
	u, err := mcp.ParseURL(address)
	if err != nil || u.User != nil || u.Hostname() == "" || !isPlain(address) || !isPlain(u.Host) {
		return refuse("is not a plain web link")
	}
	host := strings.TrimSuffix(u.Hostname(), ".")
	ip, isLiteral := literal(host)
	ips := []netip.Addr{ip}
	switch lastLabel := host[strings.LastIndexByte(host, '.')+1:]; {
	case u.Scheme == "http" && n.home == public:
		return refuse("is not encrypted")
	case isLiteral && strings.HasSuffix(strings.ToLower(host), "localhost"):
		ips = append(ips, netip.IPv6Loopback())
	case isLiteral:
	case lastLabel == "" || '0' <= lastLabel[0] && lastLabel[0] <= '9': // a browser reads 0x7f.1 as an address
		return refuse("is a disguised IP address")
	default:
		ips, _ = n.resolve(ctx, "ip", u.Hostname())
	}
	inside := len(ips) > 0
	for _, ip := range ips {
		if zoneOf(ip) > n.home {
			return refuse("is a private, local or link-local address")
		}
		inside = inside && zoneOf(ip) != public
	}
	if u.Scheme == "http" && !inside {
		return refuse("is not encrypted")
	}
	return ips, nil
}

// isPlain leaves out what a terminal, a browser or its launcher could read
// differently from us.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' })
}

// RoundTrip connects to the very addresses that were vetted, so that a name
// cannot change its answer in between.
func (n network) RoundTrip(req *http.Request) (*http.Response, error) {
	field := "address"
	if req.Response != nil {
		field = "redirect"
	}
	ips, err := n.vet(req.Context(), field, req.URL.String())
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: n.proxy, DialContext: n.dial, DisableKeepAlives: true}
	if !n.isProxied(req.URL) {
		transport.DialContext = func(ctx context.Context, network, address string) (conn net.Conn, err error) {
			_, port, _ := net.SplitHostPort(address)
			err = fmt.Errorf("cannot find the host %q", req.URL.Hostname())
			for _, ip := range ips {
				if conn, err = n.dial(ctx, network, net.JoinHostPort(ip.String(), port)); err == nil {
					break
				}
			}
			return conn, err
		}
	}
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "guardproof/"+version.Number)
	return transport.RoundTrip(req)
}

// client follows redirects only for metadata, as all else carries a credential.
func (n network) client() *http.Client {
	return &http.Client{Transport: n, Timeout: 30 * time.Second, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		if via[0].Method != http.MethodGet || len(via) > 5 {
			return errors.New("answered with a redirect, which is not followed")
		}
		return nil
	}}
}

// exposes reports whether a token for the server would cross the internet in clear.
func (n network) exposes(server *url.URL) bool { return server.Scheme == "http" && n.home == public }
