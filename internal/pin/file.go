package pin

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
)

// FileName is the pin file that a project keeps beside its configs.
const FileName = "guardproof-pins.json"

const (
	format      = "guardproof-pins"
	version     = 1
	maxFileSize = 256 << 20
)

// File is a set of pins and ignores. The zero File is empty and ready to use.
type File struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Pins    []Pin    `json:"servers"`
	Ignores []Ignore `json:"ignores,omitempty"`

	// Imported says that the file is MCP-GuardBench's, which we never write.
	Imported bool `json:"-"`
}

// Pin is one approved server. Two configs may use one name for different
// servers, so a pin also names its config.
type Pin struct {
	Name   string `json:"name"`
	Config string `json:"config,omitempty"`
	Launch Launch `json:"launch,omitzero"`
	Snapshot
}

// Ignore sets one finding aside. A finding's id depends on its definition, so
// the ignore lapses when that changes. The rest is for whoever reviews the file.
type Ignore struct {
	FindingID  string `json:"finding_id"`
	RuleID     string `json:"rule_id"`
	ServerName string `json:"server_name"`
	Config     string `json:"config,omitempty"`
	ToolName   string `json:"tool_name,omitempty"`
	Reason     string `json:"reason"`
}

// FindingID names a rule's finding at one place in one definition, whose
// Digest is given.
func FindingID(rule, server, subject, name, location, digest string) string {
	return hash(fmt.Appendf(nil, "%q", []string{rule, server, subject, name, location, digest}))[:20]
}

// Load reads our pin file or MCP-GuardBench's.
func Load(path string) (*File, error) {
	const repair = "restore it from version control, or delete it and pin again"
	doc, err := files.ReadJSON(path, maxFileSize)
	if _, damaged := errors.AsType[*rawjson.Error](err); damaged {
		return nil, hint.With(err, "resolve any merge conflict in it, or "+repair)
	} else if err != nil {
		return nil, err
	}
	read := decode
	switch doc.Get("format").Text() {
	case format:
	case guardBenchFormat:
		read = importGuardBench
	default:
		return nil, hint.With(fmt.Errorf("%s is not a pin file: its \"format\" is not %q", path, format), "name a file that --update-pins wrote, or a new one")
	}
	if found := string(doc.Get("version").Raw()); found != strconv.Itoa(version) {
		return nil, hint.With(fmt.Errorf("%s: pin format version %.20s is not one that this release reads (%d)", path, cmp.Or(found, "(none)"), version), "a newer guardproof may read it")
	}
	file, err := read(doc)
	if err != nil {
		return nil, hint.With(fmt.Errorf("%s: %w", path, err), repair)
	}
	return file, nil
}

func decode(doc rawjson.Value) (*File, error) {
	file := new(File)
	if err := json.Unmarshal(doc.Raw(), file, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	// Without its indentation, an unchanged definition is equal byte for byte.
	for _, p := range file.Pins {
		for name, tool := range p.Tools {
			_ = tool.Compact() // it has just been read as JSON
			p.Tools[name] = tool
		}
	}
	for _, ignore := range file.Ignores {
		if squeeze(ignore.Reason) == "" {
			return nil, fmt.Errorf("the ignore of finding %.20q has no reason", ignore.FindingID)
		}
	}
	return file, nil
}

// Save writes the file atomically, and the same bytes for the same content.
func (f *File) Save(path string, mode os.FileMode) error {
	f.Format, f.Version = format, version
	slices.SortStableFunc(f.Pins, func(a, b Pin) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Config, b.Config))
	})
	slices.SortFunc(f.Ignores, func(a, b Ignore) int {
		return cmp.Or(cmp.Compare(a.ServerName, b.ServerName), cmp.Compare(a.ToolName, b.ToolName), cmp.Compare(a.FindingID, b.FindingID))
	})
	content, err := json.Marshal(f, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return files.Write(path, append(rawjson.EscapeInvisible(content), '\n'), mode)
}

// Find returns the pin that a server is held to: its config's own, else one of
// that name and launch, else any of that name whose config is not taken by
// another server. Moving a server to another config thus never sheds its pin.
func (f *File) Find(name, config string, launch Launch, taken func(config string) bool) *Pin {
	var best *Pin
	bestRank := 0
	for i := range f.Pins {
		p, rank := &f.Pins[i], 0
		switch {
		case p.Name != name:
		case p.Config == config:
			rank = 3
		case p.Launch == launch:
			rank = 2
		case !taken(p.Config):
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = p, rank
		}
	}
	return best
}

// ForProxy returns the pin of a server whose config is unknown: of several
// with its name, the one with its command.
func (f *File) ForProxy(name string, launch Launch) (found *Pin) {
	for i, p := range f.Pins {
		if p.Name == name && (found == nil || p.Launch.Command == launch.Command) {
			found = &f.Pins[i]
		}
	}
	return found
}

// Approve records a pin in place of its config's earlier one or, if there is
// none, of any of that name that belongs to no config.
func (f *File) Approve(p Pin) {
	earlier := ""
	if slices.ContainsFunc(f.Pins, func(old Pin) bool { return old.Name == p.Name && old.Config == p.Config }) {
		earlier = p.Config
	}
	f.Pins = slices.DeleteFunc(f.Pins, func(old Pin) bool {
		replaced := old.Name == p.Name && old.Config == earlier
		if replaced && old.Scope == p.Scope && len(Compare(old.Snapshot, p.Snapshot)) == 0 {
			p.Snapshot = old.Snapshot // respacing alone must not touch the file
		}
		return replaced
	})
	f.Pins = append(f.Pins, p)
}

// Detach accepts that a server left its config. Its pin stays, in case it
// comes back.
func (f *File) Detach(name, config string) {
	for i, p := range f.Pins {
		if p.Name == name && p.Config == config {
			f.Pins[i].Config = ""
		}
	}
}

// Reasons returns why each ignored finding is ignored, by its id.
func (f *File) Reasons() map[string]string {
	reasons := map[string]string{}
	for _, ignore := range f.Ignores {
		reasons[ignore.FindingID] = ignore.Reason
	}
	return reasons
}

// ConfigName names a config in a way that holds on other machines: from the
// pin file's folder if it is there, else from the home folder.
func ConfigName(config, pinPath, home string) string {
	if config == "" {
		return ""
	}
	config, _ = filepath.Abs(config)
	folder, _ := filepath.Abs(filepath.Dir(pinPath))
	near, err := filepath.Rel(folder, config)
	if err != nil {
		near = config
	}
	if fromHome, err := filepath.Rel(home, config); err == nil && filepath.IsLocal(fromHome) && !filepath.IsLocal(near) {
		near = filepath.Join("~", fromHome)
	}
	return filepath.ToSlash(near)
}
