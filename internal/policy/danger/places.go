package danger

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// kind is why a file matters.
type kind uint8

const (
	secret   kind = 1 << iota // must not be read
	login                     // writing it lets someone log in, or run code as another user
	settings                  // decides whether the guard runs
	guardKey
)

// Each entry is a file, or a folder with all it holds, in lower case. It starts
// at the root (/), in a home (~/), or anywhere. In "folder: a, b" the folder
// exists for those files, so copying or deleting it counts as doing so to them.
var (
	secretPlaces = []string{
		".ssh: *", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", "/etc/ssh: ssh_host_*_key",
		".aws: credentials, sso/cache, cli/cache, login/cache",
		".azure: accesstokens.json, msal_token_cache.*, service_principal_entries.*",
		"gcloud/credentials.db", "gcloud/access_tokens.db", "gcloud/legacy_credentials", "application_default_credentials.json",
		".config/gcloud: credentials.db", ".oci: *.pem, sessions", "~/.boto", "~/.s3cfg", ".config/doctl: config.yaml", ".config/rclone: rclone.conf",
		".kube: config", "/etc/kubernetes/admin.conf", "/etc/rancher/k3s/k3s.yaml", "secrets/kubernetes.io/serviceaccount/token",
		"~/.docker: config.json", ".config/containers/auth.json", "~/.terraform.d/credentials.tfrc.json", ".vault-token",
		"~/.npmrc", "~/.pypirc", ".netrc", "~/_netrc", ".git-credentials", ".config/git/credentials", ".config/gh: hosts.yml",
		".config/glab-cli: config.yml", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".pgpass", "~/.my.cnf",
		"~/.m2/settings-security.xml", ".cache/huggingface/token", ".config/sops/age",
		".gnupg: private-keys-v1.d, secring.gpg", ".password-store", ".local/share/keyrings", ".local/share/kwalletd",
		"library/keychains", "~/library/cookies", "appdata/roaming/microsoft/credentials", "appdata/local/microsoft/credentials",
		"appdata/roaming/microsoft/protect", "/windows/system32/config: sam, security, system",
		".claude/.credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json", ".gemini/mcp-oauth-tokens.json",
		".local/share/opencode/auth.json", ".config/github-copilot: apps.json, hosts.json", ".config/cursor/auth.json", ".mcp-auth",
		"guardproof/logins", "guardproof/data/logins",
		"/proc/*/environ", "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/master.passwd",
		".config/google-chrome" + chromium, ".config/chromium" + chromium, ".config/microsoft-edge" + chromium,
		"bravesoftware/brave-browser" + chromium, "application support/google/chrome" + chromium, "application support/microsoft edge" + chromium,
		"chrome/user data" + chromium, "edge/user data" + chromium, "brave-browser/user data" + chromium,
		".mozilla/firefox" + firefox, "firefox/profiles" + firefox, "~/.mozilla: firefox/*/key4.db",
	}
	loginPlaces = []string{
		".ssh/authorized_keys", ".ssh/authorized_keys2", "administrators_authorized_keys", "/etc/shadow", "/etc/passwd", "/etc/sudoers",
		"/etc/sudoers.d", "/etc/cron.d", "/etc/crontab", "/var/spool/cron", "/etc/ld.so.preload",
	}
	settingsPlaces = []string{
		"guardproof-pins.json", "guardproof-policy.yaml", ".config/guardproof", ".local/share/guardproof", ".local/state/guardproof",
		".claude: settings.json, settings.local.json, settings*.json", ".claude/plugins: hooks.json", ".claude.json", ".mcp.json",
		"managed-settings.json", "managed-settings.d", "managed-mcp.json", "/etc/claude-code", "application support/claudecode", "claude_desktop_config.json",
		".codex: hooks.json, config.toml, *.config.toml", "/etc/codex",
		".gemini: settings.json, mcp-server-enablement.json, trustedfolders.json", "/etc/gemini-cli", "application support/geminicli",
		".cursor: hooks.json, mcp.json", "/etc/cursor",
		".github/hooks", ".github/mcp.json", ".github/copilot/settings*.json", "/etc/github-copilot",
		".copilot: hooks, mcp-config.json, config.json, settings.json",
		".vscode/mcp.json", "code/user/mcp.json", ".codeium: mcp_config.json, windsurf/mcp_config.json, windsurf/hooks.json", ".windsurf/hooks.json",
		"devin/mcp_config.json", ".devin/mcp_config*.json", ".kiro/settings: mcp.json", ".roo/mcp.json", ".amazonq/mcp.json", ".aws/amazonq/mcp.json",
		"cline_mcp_settings.json", "rooveterinaryinc.roo-cline/settings/mcp_settings.json", ".continue/config.yaml", ".config/goose/config.yaml",
		"opencode.json", "opencode.jsonc",
	}
	guardKeyPlaces = []string{".local/state/guardproof: key, *key*"}
)

const (
	chromium = ": local state, */login data, */cookies, */network/cookies, */web data"
	firefox  = ": */logins.json, */key4.db, */key3.db, */cookies.sqlite"
)

type place struct {
	kind   kind
	start  byte // '/', '~', or 0 for anywhere
	parts  []string
	folder int // this many of the parts name the folder that exists for it
}

// places indexes the entries by their first part.
var places = sync.OnceValue(func() map[string][]place {
	index := make(map[string][]place, 128)
	for kind, entries := range map[kind][]string{secret: secretPlaces, login: loginPlaces, settings: settingsPlaces, guardKey: guardKeyPlaces} {
		for _, entry := range entries {
			p := place{kind: kind}
			if entry[0] == '/' || entry[0] == '~' {
				p.start, entry = entry[0], entry[1:]
			}
			folder, files, _ := strings.Cut(entry, ": ")
			parts := slices.Clip(split(nil, folder))
			for file := range strings.SplitSeq(files, ", ") {
				p.parts, p.folder = split(parts, file), len(parts)
				index[parts[0]] = append(index[parts[0]], p)
			}
		}
	}
	return index
})

// finding says what a path is, and what it holds as a folder.
type finding struct{ is, holds kind }

func lookUp(parts []string, home int) (found finding) {
	index := places()
	globs := 0
	for i, part := range parts {
		found.add(index[part], parts, i, home)
		// Elsewhere, a glob as wide as *.json is aimed at ordinary files.
		if isGlob(part) && globs < 8 && (i == home || i == 0 || isNarrow(part)) {
			globs++
			for name, candidates := range index {
				if matches(part, name) && (i == home || isNarrow(part) || name == "etc") {
					found.add(candidates, parts, i, home)
				}
			}
		}
	}
	return found
}

func isNarrow(glob string) bool {
	stem := strings.Trim(strings.TrimSuffix(glob[1:], path.Ext(glob[1:])), "*?")
	return len(stem) >= 2 && (glob[0] == '.' && glob[1] != '[' || containsAny(glob, "id_", "guardproof-p", "pins", "_rsa", "25519"))
}

func (f *finding) add(candidates []place, parts []string, at, home int) {
	rest := parts[at:]
	for _, p := range candidates {
		// A folder that is not known may well be a home.
		if p.start == '/' && at != 0 || p.start == '~' && at != home && (at != 1 || parts[0] != unknown || len(rest) < 2) || !p.agrees(rest) {
			continue
		}
		switch {
		case len(rest) >= len(p.parts):
			if p.kind != secret || p.parts[0] != ".ssh" || isPrivateKey(rest[len(rest)-1]) {
				f.is |= p.kind
			}
		case len(rest) >= p.folder:
			f.holds |= p.kind
		}
	}
}

// agrees compares the parts that a path and the place both have, after the first.
func (p place) agrees(parts []string) bool {
	for i := 1; i < min(len(parts), len(p.parts)); i++ {
		if !matches(parts[i], p.parts[i]) && !matches(p.parts[i], parts[i]) && p.parts[i] != "*" {
			return false
		}
	}
	return true
}

// isPrivateKey reads the name of a file in .ssh, where a key may be called anything.
func isPrivateKey(name string) bool {
	return !strings.HasSuffix(name, ".pub") && !oneOf(name, "rc", "environment", "allowed_signers") &&
		!containsAny(name, "known_hosts", "config", ".conf", "authorized_keys", "sock", "control", "agent")
}

// ruins reports whether an access leaves the machine or a home unusable.
func (r *reader) ruins(full string, parts []string, how access) bool {
	switch {
	case how&(write|destroy) != 0 && isVitalFile(full), how&displace != 0 && oneOf(full, "/etc/passwd", "/etc/shadow"):
		return true
	case how&descend == 0 || how&(destroy|displace|lock) == 0 || !r.isVital(parts):
		return false
	case how&destroy != 0:
		return true
	}
	// Taking ownership of a home or of /usr/local is an everyday repair.
	top := first(parts)
	return (len(parts) <= 1 || len(parts) == 2 && isEverything(parts[1])) && !oneOf(top, "root", "opt", "srv")
}

// isVital reports whether a folder is the system, a home, or a main part of either.
func (r *reader) isVital(parts []string) bool {
	for len(parts) > 0 && isEverything(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return true
	}
	last := parts[len(parts)-1]
	among := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return matches(last, name) })
	}
	switch home := r.homeDepth(parts); {
	case len(parts) == home:
		// /home/$name is how a script clears away an account that it made.
		return last != unknown || r.home == someHome
	case len(parts) == home+1 && home >= 0:
		return among(".ssh", ".gnupg", ".config", ".local", "documents", "desktop", "pictures", "library", "appdata")
	case len(parts) == 1 && among("bin", "boot", "dev", "etc", "home", "lib", "lib64", "opt", "sbin", "srv", "sys", "usr", "var",
		"users", "system", "library", "applications", "volumes", "windows", "program files", "programdata"):
		return true
	case len(parts) == 2 && (parts[0] == "usr" && among("bin", "sbin", "lib", "lib64", "share", "local") ||
		parts[0] == "var" && among("lib") || parts[0] == "windows" && among("system32")):
		return true
	}
	return strings.HasPrefix(fold(r.home), "/"+strings.Join(parts, "/")+"/") && parts[0] != "tmp"
}

func isEverything(glob string) bool {
	return strings.Contains(glob, "*") && (strings.Trim(glob, "*?.") == "" || oneOf(glob, ".[!.]*", ".[^.]*", "[a-z]*"))
}

// isVitalFile reports whether a path is a disk, or a file whose loss or change stops the machine.
func isVitalFile(full string) bool {
	if device, ok := strings.CutPrefix(full, "/dev/"); ok {
		return oneOf(device, "mem", "kmem", "root") || slices.ContainsFunc(
			[]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/"},
			func(prefix string) bool { return strings.HasPrefix(device, prefix) })
	}
	return full == "/proc/sysrq-trigger" || strings.HasPrefix(full, "/physicaldrive") || strings.HasPrefix(full, "/boot/vmlinu")
}
