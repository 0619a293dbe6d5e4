package pin

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/credential"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// Launch fingerprints how a server is started, part by part, so that a change
// can be named without the pin file holding any of it.
type Launch struct {
	Command  string `json:"command_sha256,omitempty"`  // transport, command, arguments, folder and URL
	Settings string `json:"settings_sha256,omitempty"` // environment, headers and helpers
}

// NewLaunch fingerprints an endpoint as its config declares it. Secrets are
// left out, so that rotating one is no change and none can be guessed from a hash.
func NewLaunch(e mcp.Endpoint, extras map[string]string) Launch {
	if e.Command == "" && e.URL == "" {
		return Launch{}
	}
	hidden := slices.DeleteFunc(credential.Of(e), func(c credential.Value) bool { return !c.Secret || c.Text == "" })
	slices.SortStableFunc(hidden, func(a, b credential.Value) int { return cmp.Compare(len(b.Text), len(a.Text)) })
	mask := func(location, value string) string {
		for _, c := range hidden {
			if c.Location == location {
				value = strings.ReplaceAll(value, c.Text, "\x00")
			}
		}
		return value
	}
	command := []string{string(e.Transport), mask("/command", e.Command), e.Dir, mask("/url", e.URL)}
	for i, arg := range e.Args {
		command = append(command, mask("/args/"+strconv.Itoa(i), arg))
	}
	var settings []string
	for parent, set := range map[string]map[string]string{"/env": e.Env, "/headers": e.Headers, "": extras} {
		for name, value := range set {
			location := rawjson.Child(parent, name)
			settings = append(settings, fmt.Sprintf("%q=%q", location, mask(location, value)))
		}
	}
	slices.Sort(settings)
	return Launch{hash(fmt.Appendf(nil, "%q", command)), hash(fmt.Append(nil, settings))}
}

// Difference says which part of now differs from l, or "" if none does or
// either is unknown.
func (l Launch) Difference(now Launch) string {
	switch {
	case l == now || l == Launch{} || now == Launch{}:
		return ""
	case l.Settings == now.Settings:
		return "command or URL"
	case l.Command == now.Command:
		return "environment or headers"
	}
	return "command or URL, and its environment or headers"
}
