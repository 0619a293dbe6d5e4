package install

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/credential"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/mcp"
	"guardproof/internal/oauth"
	"guardproof/internal/tree"
)

// obstacle says why wrapping would break a server, if it would.
func (p *Plan) obstacle(file *clients.File, entry clients.Entry) error {
	switch {
	case strings.HasSuffix(filepath.Base(file.Path), "devcontainer.json"):
		return errors.New("runs inside a container, which may not have guardproof")
	case entry.Node.Exact("sandboxEnabled").IsBool(true):
		return errors.New("runs in its client's sandbox, where the guard could not keep its log and pins")
	case isCommandLine(entry.Declared):
		return errors.New(`has its arguments inside its command, which only some clients split; move them to "args"`)
	case entry.Declared.Transport == mcp.Stdio:
		return nil
	}
	return p.remoteObstacle(file, entry)
}

// isCommandLine tells "npx -y server" from a path with a space in it.
func isCommandLine(e mcp.Endpoint) bool {
	first, _, spaced := strings.Cut(e.Command, " ")
	_, err := os.Stat(e.Command)
	return spaced && err != nil && (len(e.Args) == 0 || !strings.ContainsAny(first, `/\$`))
}

func (p *Plan) remoteObstacle(file *clients.File, entry clients.Entry) error {
	e, spelling := entry.Declared, entry.Spelling(entry.Declared.Transport)
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(e.URL)), "://")
	usesVariables := credential.References(e.URL+strings.Join(slices.Collect(maps.Values(e.Headers)), " ")) != ""
	switch {
	case e.Transport != mcp.HTTP && e.Transport != mcp.SSE, scheme != "http" && scheme != "https" && credential.References(scheme) == "":
		return errors.New("uses a transport that the proxy lacks; it has stdio, HTTP and SSE")
	case spelling.RemoteEnv && (usesVariables || len(e.Env) > 0):
		return errors.New("uses variables that its client expands only for a remote server")
	}
	if key := remoteOnlyKey(entry, spelling); key != "" {
		return fmt.Errorf("sets %q, which would stop working behind the proxy", secrets.Redact(key))
	}
	if p.options.WithoutLogin || oauth.NewStore(p.options.DataDir).Has(e.URL) {
		return nil
	}
	// The client's own sign-in stays with the client.
	login := oauth.LoginCommand(secrets.Redact(entry.Name), "")
	if len(p.options.Configs) > 0 {
		login = oauth.LoginCommand(secrets.Redact(entry.Name), file.Path)
	}
	switch {
	case !entry.OAuth && (hasCredentialHeader(e) || onLoopback(e.URL)):
		return nil
	case credential.References(e.URL) != "":
		return fmt.Errorf("may sign in with OAuth, at a URL with a variable; run %s, then add --without-login", login)
	case entry.OAuth:
		return fmt.Errorf("signs in with OAuth; first run %s", login)
	}
	return fmt.Errorf("may sign in with OAuth; first run %s, or if it needs no sign-in add --without-login", login)
}

// ignoresSignInKey reports whether the entry's sign-in settings can stay in it
// while it is wrapped. Codex would refuse its whole config, and opencode might.
func ignoresSignInKey(entry clients.Entry) bool {
	return entry.OAuth && !slices.Contains(entry.Clients, "codex") && !slices.Contains(entry.Clients, "opencode")
}

// anyTransport lists, in lower case, the keys that mean the same for a local
// and a remote server. Clients keep adding ways to sign in and to connect, so
// a key that is not known to be harmless is an obstacle.
var anyTransport = strings.Fields(`type transporttype transport name displayname display_name description comment icon source
	version gallery bundled enabled disabled required trust alwaysload timeout timeout_ms connectiontimeout startup_timeout_sec
	startup_timeout_ms tool_timeout_sec tools available_tools enabled_tools disabled_tools includetools excludetools
	disabledtools autoapprove alwaysallow default_tools_approval_mode`)

// remoteOnlyKey returns a key of the entry that a local server would lose.
func remoteOnlyKey(entry clients.Entry, spelling clients.Spelling) string {
	outer, inner, nested := strings.Cut(spelling.Headers, ".")
	members := entry.Node.Members
	if spelling.Launch != entry.Node {
		members = slices.Concat(members, spelling.Launch.Members)
	}
	for _, m := range members {
		key := strings.ToLower(m.Key)
		switch {
		case nested && strings.EqualFold(key, outer):
			if i := slices.IndexFunc(m.Value.Members, func(m tree.Member) bool { return !strings.EqualFold(m.Key, inner) }); i >= 0 {
				return outer + "." + m.Value.Members[i].Key
			}
		case isEmpty(m.Value), strings.EqualFold(key, spelling.URL), strings.EqualFold(key, outer), slices.Contains(anyTransport, key):
		case (key == "oauth" || key == "auth") && m.Value.Kind == tree.Map && ignoresSignInKey(entry):
		case key == "" || strings.ContainsRune("_/$", rune(key[0])): // a comment
		default:
			return m.Key
		}
	}
	return ""
}

func isEmpty(n *tree.Node) bool { return n.Text == "" && len(n.Items)+len(n.Members) == 0 }

func hasCredentialHeader(e mcp.Endpoint) bool {
	for name, value := range e.Headers {
		if value != "" && (secrets.IsSecretName(name) || strings.HasSuffix(strings.ToLower(name), "-key") || len(secrets.Find(value)) > 0) {
			return true
		}
	}
	return false
}

func onLoopback(address string) bool {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}
