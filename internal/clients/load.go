package clients

import (
	"errors"
	"fmt"
	"slices"

	"guardproof/internal/mcp"
	"guardproof/internal/tree"
)

// Load reads a config that the user named, by the rules of the client that its
// path or else its shape points to. It returns an error only when the file
// cannot be read or parsed.
func Load(sys System, path string) (Config, error) {
	s := newSearch(sys)
	s.named = true
	full := sys.absolute(sys.WorkDir, path)
	root, err := s.parse(full)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	known := s.readers()
	var config Config
	for _, readers := range [][]reader{s.byLocation(full, known), byName(full, known), byShape(root)} {
		if len(readers) == 0 {
			continue
		}
		config = s.read(full, readers)
		if _, keyless := errors.AsType[*shapeError](config.Err); !keyless {
			break
		}
	}
	config.Path = path
	for i := range config.Servers {
		config.Servers[i].Path = path
	}
	return config, nil
}

func (s *search) byLocation(path string, known []reader) []reader {
	resolved := realPath(path)
	for _, file := range s.files(known) {
		if realPath(file.path) == resolved {
			return file.readers
		}
	}
	return nil
}

// byName recognises the config of another project, or a copy of a user's.
func byName(path string, known []reader) []reader {
	var readers []reader
	for _, r := range known {
		if slices.ContainsFunc(readers, func(earlier reader) bool { return earlier.client == r.client }) {
			continue
		}
		if dir, ok := cutTail(path, r.source.pattern); ok && r.source.project {
			r.source.place.workspace, r.source.copied = dir, true
			readers = append(readers, r)
		} else if r.client.usesName(path) {
			readers = append(readers, reader{r.client, source{copied: true}})
		}
	}
	return readers
}

func (c *Client) usesName(path string) bool {
	return slices.ContainsFunc(c.fileNames, func(pattern string) bool {
		_, ok := cutTail(path, pattern)
		return ok
	})
}

// byShape picks the client whose own key is the only one to declare servers.
func byShape(root *tree.Node) []reader {
	anyone := reader{anyClient(), source{bare: true, copied: true}}
	declares := func(keys ...string) bool {
		entries, err := reader{anyone.client, source{keys: keys}}.entries(root)
		_, keyless := errors.AsType[*shapeError](err)
		return len(entries) > 0 || err != nil && !keyless
	}
	for _, client := range All() {
		others := slices.DeleteFunc(slices.Clone(anyone.client.keys), func(key string) bool { return key == client.ownKey })
		if client.ownKey != "" && declares(client.ownKey) && !declares(others...) {
			return []reader{{client, source{copied: true}}}
		}
	}
	return []reader{anyone}
}

// anyClient reads what any client would, for a file that belongs to none.
func anyClient() *Client {
	return &Client{
		Name: "an unknown client",
		keys: []string{
			"mcpServers", "servers", "mcp_servers", "context_servers", "mcp.servers", "mcp", "extensions",
			"powers.mcpServers", "projects.*.mcpServers", "settings.mcp.servers", "customizations.vscode.mcp.servers",
		},
		looseKeys: []string{"mcp", "extensions"},
		entry: entryShape{
			command:       []string{"command", "cmd"},
			env:           []string{"env", "environment", "envs"},
			url:           []string{"httpUrl", "serverUrl", "url", "uri"},
			headers:       []string{"headers", "http_headers", "requestOptions.headers"},
			transport:     []string{"type", "transportType", "transport.type", "transport"},
			untyped:       mcp.HTTP,
			cwd:           true,
			notServers:    goose().entry.notServers,
			extras:        slices.Concat([]string{envFile, headersHelper, gooseEnvKeys}, codex().entry.extras),
			disabled:      "disabled",
			enabled:       "enabled",
			disabledTools: "disabledTools",
			autoApproved:  "autoApprove",
		},
		variables: []syntax{continueSecrets, editorVariables, prefixedEnv, opencodeVariables, fileContents, bracedEnv},
		finish: func(l *launch) error {
			return errors.Join(l.readEnvFile(), l.applyCodexVariables(), l.requireGooseKeys(), l.runHeadersHelper())
		},
	}
}
