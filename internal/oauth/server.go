// Package oauth signs in to MCP servers, keeps the tokens, and adds them to
// requests. Login starts a sign-in; Store.Access uses and renews one.
//
// All that a server says about signing in is untrusted, so every address in
// it goes through one check, in network.go, before it is fetched or opened.
//
// The SDK supplies the wire types, the challenge parser and registration, and
// x/oauth2 the grants. The SDK's own flow is not used: it passes over metadata
// that we must report, and its refresh does not name the resource.
package oauth

import (
	"net/url"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"guardproof/internal/credential"
	"guardproof/internal/mcp"
)

// resourceOf returns the address that a sign-in is for. It has no user, query
// or fragment, which may hold a credential and would reach the issuer.
func resourceOf(address string) (*url.URL, error) {
	u, err := mcp.ParseURL(strings.TrimSpace(address))
	if err != nil {
		return nil, err
	}
	resource := &url.URL{Scheme: u.Scheme, Host: hostOf(u), Path: u.Path, RawPath: u.RawPath}
	if resource.Path == "/" {
		resource.Path = ""
	}
	return resource, nil
}

// IsAddress tells a server's URL from its name.
func IsAddress(server string) bool { return strings.Contains(server, "://") }

// LoginCommand returns the command that signs in to a server, given its address
// or its name, and the config that has that name if discovery would not find it.
func LoginCommand(server, config string) string {
	if resource, err := resourceOf(server); err == nil {
		server = resource.String()
	}
	word := quoted(server)
	if word == "" || IsAddress(server) && credential.NewRedactor(credential.Of(mcp.Endpoint{URL: server})).Text(server) != server {
		return "guardproof login URL"
	}
	if config = quoted(config); config != "" {
		word += " --config " + config
	}
	return "guardproof login " + word
}

// quoted makes a stranger's text one word for a shell, or else returns "".
func quoted(text string) string {
	word, _ := syntax.Quote(text, syntax.LangPOSIX)
	if text == "" || text[0] == '-' {
		return ""
	}
	return word
}

func hostOf(u *url.URL) string {
	usualPort := ":443"
	if u.Scheme == "http" {
		usualPort = ":80"
	}
	return strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}

func originOf(u *url.URL) string { return u.Scheme + "://" + hostOf(u) }
