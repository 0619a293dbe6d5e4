package credential

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	// addressShape also fits an address that url.Parse refuses or misreads: one
	// with a variable, an unescaped password or no scheme.
	addressShape = regexp.MustCompile(`^\S*(://|/\S*\?)`)
	// loosePassword reaches to the last @, as a password may hold any character.
	// The second form is that of MySQL's Go driver.
	loosePassword = regexp.MustCompile(`://[^:/@{]*:(.+)@|^\w+:(.+)@(?:tcp|unix)\(`)
)

// inAddress returns the parts of a URL or connection string that may be credentials.
func inAddress(text, location string) (all []Value) {
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		if password, ok := u.User.Password(); ok {
			all = append(all, Value{"password", password, location, true})
		} else if u.User != nil {
			all = append(all, Value{"user", u.User.Username(), location, looksRandom(u.User.Username())})
		}
	} else if m := loosePassword.FindStringSubmatch(text); m != nil {
		// Not Secret: the guess may take in the host, which a pin must still cover.
		all = append(all, Value{"password", m[1] + m[2], location, false})
	}
	if addressShape.MatchString(text) {
		text, fragment, _ := strings.Cut(text, "#")
		path, query, _ := strings.Cut(text, "?")
		all = append(all, inQuery(query, location)...)
		// A fragment is usually a branch or a heading.
		all = append(all, slices.DeleteFunc(inQuery(fragment, location), func(c Value) bool { return !c.Secret })...)
		for segment := range strings.SplitSeq(path, "/") {
			if looksRandom(segment) {
				all = append(all, Value{"url", segment, location, false})
			}
		}
	}
	var written []Value
	for _, c := range all {
		written = append(written, c.writtenOut()...)
	}
	return written
}

func inQuery(query, location string) (all []Value) {
	for pair := range strings.SplitSeq(query, "&") {
		name, raw, named := strings.Cut(pair, "=")
		if !named {
			name, raw = "query", pair
		}
		decoded, _ := url.QueryUnescape(raw)
		secret := isSecretKey(name)
		all = append(all, Value{name, raw, location, secret}, Value{name, decoded, location, secret})
	}
	return all
}
