package danger

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"guardproof/internal/rawjson"
)

// contact judges a URL or host that the call would connect to. It returns the
// host, or "" for this machine.
func (r *reader) contact(target string) (remote string) {
	for _, host := range hostsOf(target) {
		if host == "" {
			continue
		}
		if isMetadata(host) || host == "metadata" && strings.Contains(strings.ToLower(target), "/computemetadata") {
			r.hit(metadata, target)
		}
		if host = r.addHost(host); host != "" {
			remote = host
		}
	}
	return remote
}

// addHost lists a host unless it is this machine, and returns it likewise.
func (r *reader) addHost(host string) string {
	if ip, ok := parseIP(host); ok {
		if ip.IsLoopback() || ip.IsUnspecified() {
			return ""
		}
		host = ip.String()
	} else if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return ""
	}
	// Of a name built at run time, only the known domain can be listed.
	if i := strings.LastIndex(host, unknown); i >= 0 {
		if _, host, _ = strings.Cut(host[i:], "."); host == "" {
			return unknown
		}
	}
	if host != "" && !r.hosts[host] {
		if r.hosts == nil {
			r.hosts = map[string]bool{}
		}
		r.hosts[host] = true
		r.Hosts = append(r.Hosts, host)
	}
	return host
}

// recipients lists the domains of e-mail addresses.
func (r *reader) recipients(text string) {
	for address := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" ,;<>\"?&=\n", c) }) {
		if i := strings.LastIndexByte(address, '@'); i > 0 {
			r.addHost(hostOf(address[i:]))
		}
	}
}

// cutScheme splits a URL after its scheme and slashes. As in browsers, the web's
// schemes need no slashes.
func cutScheme(text string) (scheme, rest string) {
	i := strings.IndexByte(text[:min(len(text), 24)], ':')
	if i < 2 || strings.ContainsAny(text[:i], " /@[=\"'") {
		return "", text
	}
	scheme, rest = strings.ToLower(text[:i]), text[i+1:]
	switch {
	case oneOf(scheme, "view-source", "jar", "blob", "jdbc"):
		if inner, _, _ := strings.Cut(rest, ":"); !oneOf(strings.ToLower(inner), "view-source", "jar", "blob", "jdbc") {
			return cutScheme(rest)
		}
	case oneOf(scheme, "file", "mailto", "data", "about"):
		return scheme, rest
	case strings.HasPrefix(rest, "//") || oneOf(scheme, "http", "https", "ftp", "ws", "wss"):
		return scheme, strings.TrimLeft(rest, `/\`)
	}
	return "", text
}

// hostsOf returns a target's host, twice over where a backslash makes URL
// parsers disagree.
func hostsOf(target string) [2]string {
	if strings.ContainsAny(target, "\t\r\n") {
		target = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(target)
	}
	scheme, rest := cutScheme(strings.TrimSpace(target))
	if oneOf(scheme, "file", "mailto", "data", "about", "unix") {
		return [2]string{}
	}
	rest = strings.TrimPrefix(rest, "//")
	if i := strings.IndexAny(rest, "/?#"); i >= 0 {
		rest = rest[:i]
	}
	if before, _, ok := strings.Cut(rest, `\`); ok {
		return [2]string{hostOf(before), hostOf(rest)}
	}
	return [2]string{hostOf(rest)}
}

// hostOf returns the host of "user@host:port", or "" if it cannot be one.
func hostOf(authority string) string {
	host := unescaped(authority[strings.LastIndexByte(authority, '@')+1:])
	if strings.ContainsFunc(host, func(c rune) bool { return c >= utf8.RuneSelf }) {
		host = strings.Map(plainRune, norm.NFKC.String(host))
	}
	if inner, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(inner, "]")
		host, _, _ = strings.Cut(host, "%")
	} else if before, after, ok := strings.Cut(host, ":"); ok {
		if _, isIP := parseIP(host); !isIP || !strings.Contains(after, ":") {
			host = before
		}
	}
	if strings.ContainsAny(host, " \\\"'<>(){}|,;=*~") {
		return ""
	}
	return strings.ToLower(strings.Trim(host, "."))
}

// plainRune maps a character of a host name to what a lenient resolver sees.
func plainRune(c rune) rune {
	switch {
	case c == '。':
		return '.'
	case rawjson.IsInvisible(c):
		return -1
	case c >= utf8.RuneSelf && unicode.IsDigit(c):
		zero := c
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (c-zero)%10
	}
	return c
}

// parseIP reads IPv6, and IPv4 as inet_aton does: one to four numbers, each
// decimal, octal or hexadecimal.
func parseIP(host string) (netip.Addr, bool) {
	if strings.Contains(host, ":") {
		ip, err := netip.ParseAddr(host)
		return ip.WithZone("").Unmap(), err == nil
	}
	dots := strings.Count(host, ".")
	if host == "" || host[0] < '0' || host[0] > '9' || dots > 3 {
		return netip.Addr{}, false
	}
	var address uint32
	i := 0
	for part := range strings.SplitSeq(host, ".") {
		n, err := strconv.ParseUint(part, 0, 64)
		if err != nil || dots > 0 && (i < dots && n > 255 || n>>(32-8*i) != 0) {
			return netip.Addr{}, false
		}
		if i < dots {
			n <<= 24 - 8*i
		}
		address |= uint32(n) // a lone number wraps round in some resolvers
		i++
	}
	var four [4]byte
	binary.BigEndian.PutUint32(four[:], address)
	return netip.AddrFrom4(four), true
}

func isMetadata(host string) bool {
	if ip, ok := parseIP(host); ok {
		return isMetadataIP(ip)
	}
	if oneOf(host, "metadata.google.internal", "metadata.goog", "metadata.tencentyun.com", "metadata.platformequinix.com", "metadata.packet.net", "instance-data") ||
		strings.HasPrefix(host, "instance-data.") && strings.HasSuffix(host, ".internal") {
		return true
	}
	return strings.ContainsAny(host, "0123456789") && embedsMetadata(host)
}

// embedsMetadata finds the address in a name that wildcard DNS would turn back
// into it, or in a decimal address padded with zeros.
func embedsMetadata(host string) bool {
	is := func(text string) bool {
		ip, ok := parseIP(text)
		return ok && isMetadataIP(ip)
	}
	for label := range strings.SplitSeq(host, ".") {
		if strings.Contains(label, "--") && is(strings.ReplaceAll(label, "-", ":")) {
			return true
		}
	}
	parts := strings.FieldsFunc(host, func(c rune) bool { return c == '.' || c == '-' })
	for i, part := range parts {
		if is(part) || len(part) == 8 && is("0x"+part) {
			return true
		}
		if parts[i] = strings.TrimLeft(part, "0"); parts[i] == "" {
			parts[i] = "0"
		}
		if i >= 3 && is(strings.Join(parts[i-3:i+1], ".")) {
			return true
		}
	}
	return false
}

func isMetadataIP(ip netip.Addr) bool {
	if ip.Is4() {
		switch ip.As4() {
		case [4]byte{169, 254, 169, 254}, // most clouds
			[4]byte{169, 254, 170, 2}, [4]byte{169, 254, 170, 23}, // AWS containers
			[4]byte{100, 100, 100, 200}, // Alibaba
			[4]byte{168, 63, 129, 16},   // Azure's host agent
			[4]byte{192, 0, 0, 192},     // Oracle
			[4]byte{169, 254, 0, 23},    // Tencent
			[4]byte{169, 254, 42, 42}:   // Scaleway
			return true
		}
		return false
	}
	// Translation and tunnel prefixes carry an IPv4 address at the end, or for 6to4 near the start.
	b := ip.As16()
	return oneOf(ip.String(), "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254") ||
		isMetadataIP(netip.AddrFrom4([4]byte(b[12:]))) ||
		b[0] == 0x20 && b[1] == 0x02 && isMetadataIP(netip.AddrFrom4([4]byte(b[2:6])))
}

// unescaped undoes percent-encoding, twice over if need be, and leaves a stray
// percent sign alone where net/url would give up.
func unescaped(text string) string {
	for round := 0; round < 2 && strings.Contains(text, "%"); round++ {
		plain := make([]byte, 0, len(text))
		for i := 0; i < len(text); i++ {
			c := text[i]
			if c == '%' && i+2 < len(text) {
				if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
					c, i = byte(n), i+2
				}
			}
			plain = append(plain, c)
		}
		text = string(plain)
	}
	return text
}
