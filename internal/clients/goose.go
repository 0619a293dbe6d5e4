package clients

import (
	"path/filepath"

	"guardproof/internal/tree"
)

const gooseEnvKeys = "env_keys"

func goose() *Client {
	return &Client{
		ID: "goose", Name: "Goose",
		sources: func(s *search) []source {
			dir := filepath.Join(s.xdgConfig(), "goose")
			if s.windows() {
				dir = filepath.Join(s.appData(), "Block/goose/config")
			}
			return []source{userFile(dir, "config.yaml").amongSettings()}
		},
		keys:   []string{"extensions"},
		ownKey: "extensions",
		entry: entryShape{
			command:      []string{"cmd"},
			env:          []string{"envs"},
			url:          []string{"uri"},
			remoteEnv:    true,
			notServers:   []string{"builtin", "platform", "frontend", "inline_python"},
			extras:       []string{gooseEnvKeys},
			enabled:      "enabled",
			enabledTools: "available_tools",
		},
		variables: []syntax{gooseVariables},
		finish:    (*launch).requireGooseKeys,
	}
}

// gooseVariables is ${VAR} in a remote entry, from its "envs" or the environment.
func gooseVariables(l *launch, text string) (string, int) {
	if l.local() {
		return "", 0
	}
	name, width := enclosed(text, "${", "}")
	if value, ok := l.server.Declared.Env[name]; ok && width > 0 {
		return l.supplied(name, value), width
	}
	return bracedEnv(l, text)
}

// requireGooseKeys supplies the secrets that an entry names. Goose takes each
// from the environment or else from the system's keyring, which we do not read.
func (l *launch) requireGooseKeys() error {
	names, err := l.extra(gooseEnvKeys, tree.List)
	for _, name := range names.Strings() {
		if _, written := l.server.Declared.Env[name]; written {
			continue
		}
		value, set := l.env(name)
		if !set {
			return &NeedsInputError{Name: name}
		}
		if l.local() {
			l.defaultEnv(name, value)
		}
	}
	return err
}
