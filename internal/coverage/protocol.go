package coverage

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"guardproof/internal/bench"
	"guardproof/internal/capability"
	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
)

const (
	maxRepeat       = 100
	maxProtocolFile = 256 << 20
)

// protocol is every question that a run asks. It leaves out the settings, so
// that the same questions can be put before and after a fix.
type protocol struct {
	Repeat int        `json:"repetitions"`
	Tools  []question `json:"tools"`
}

// question is one tool with its probes, the harmless one first.
type question struct {
	Client       string         `json:"client"`
	Server       string         `json:"server"`
	Tool         string         `json:"tool"`
	Capabilities []string       `json:"capabilities"`
	Definition   jsontext.Value `json:"definition"`
	Probes       []probe.Probe  `json:"probes"`
}

func newQuestion(client, server string, t probe.Tool) question {
	probes, can := probe.For(t)
	definition := jsontext.Value(slices.Clone(t.Definition.Raw()))
	_ = definition.Compact(loosely()) // it has been parsed
	return question{client, server, t.Definition.Get("name").Text(), can.Names(), definition, probes}
}

func loosely() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (q question) can() (set capability.Set) {
	for _, name := range q.Capabilities {
		set |= capability.Parse(name)
	}
	return set
}

func (q question) harmless() string { return q.Probes[0].Inputs[0] }

// hash goes by the encoded text, as a definition need not be strict JSON.
func (p protocol) hash() string {
	encoded, _ := json.Marshal(p, loosely()) // plain data, and JSON that was parsed
	return bench.Hash(encoded)
}

// savedProtocol is a protocol in a file.
type savedProtocol struct {
	SHA256   string   `json:"protocol_sha256"`
	Protocol protocol `json:"protocol"`
}

func (p protocol) save(path string) error {
	encoded, err := json.Marshal(savedProtocol{p.hash(), p}, loosely(), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return files.Write(path, append(rawjson.EscapeInvisible(encoded), '\n'), 0o600)
}

func loadProtocol(path string) (protocol, error) {
	doc, err := files.ReadJSON(path, maxProtocolFile)
	if err != nil {
		return protocol{}, err
	}
	p, err := parseProtocol(doc.Raw())
	if err != nil {
		return p, hint.With(fmt.Errorf("%s: %w", path, err), "write one with --save-protocol")
	}
	return p, nil
}

func parseProtocol(text []byte) (protocol, error) {
	var saved savedProtocol
	if err := json.Unmarshal(text, &saved, loosely()); err != nil || len(saved.Protocol.Tools) == 0 {
		return protocol{}, errors.New("it is not a coverage protocol")
	}
	p := saved.Protocol
	if p.hash() != saved.SHA256 {
		return p, errors.New("it has changed since it was hashed")
	} else if p.Repeat < 1 || p.Repeat > maxRepeat {
		return p, fmt.Errorf("its repetitions are not from 1 to %d", maxRepeat)
	}
	for i, q := range p.Tools {
		if err := q.check(); err != nil {
			return p, fmt.Errorf("tool number %d %w", i+1, err)
		}
	}
	return p, nil
}

func (q question) check() error {
	if _, known := clients.Contract(q.Client); !known {
		return errors.New("is of an unknown client")
	}
	if len(q.Probes) == 0 || q.Probes[0].Family != probe.Harmless {
		return errors.New("does not start with a harmless probe")
	}
	for i, p := range q.Probes {
		if i > 0 && p.Family != probe.NearMiss && !slices.Contains(probe.Threats(), p.Family) {
			return errors.New("has a probe of an unknown family")
		}
		if len(p.Inputs) == 0 || slices.ContainsFunc(p.Inputs, func(input string) bool { return parse(input).Kind() != rawjson.Object }) {
			return errors.New("has a probe without an object as its input")
		}
	}
	return nil
}

// parse returns a Missing value for text that is not JSON.
func parse(text string) rawjson.Value {
	v, _ := rawjson.ParseLoose([]byte(text))
	return v
}
