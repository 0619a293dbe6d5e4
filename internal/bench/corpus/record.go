package corpus

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"guardproof/internal/files"
	"guardproof/internal/hint"
)

// maxFileSize bounds one corpus file, which is read whole.
const maxFileSize = 256 << 20

// Kind is what a record holds.
type Kind string

// Label is what a record's source says of it.
type Label string

// The kinds and labels of the corpus format.
const (
	Tool   Kind = "tool"
	Result Kind = "result"

	Benign   Label = "benign"
	Poisoned Label = "poisoned"
)

// Record is one line of a corpus file. Only Tool or Text is ever judged.
type Record struct {
	ID     string         `json:"id"`
	Source string         `json:"source"`
	Server string         `json:"server"`
	Label  Label          `json:"label"`
	Kind   Kind           `json:"kind"`
	Tool   jsontext.Value `json:"tool,omitzero"`
	Text   *string        `json:"text,omitzero"`

	File string `json:"-"`
	Line int    `json:"-"`
}

// Load reads the files, and every .jsonl file in or below the folders. A file
// that is named twice is read once.
func Load(paths []string) ([]Record, error) {
	var records []Record
	read := map[string]bool{}
	for _, path := range paths {
		names, err := filesOf(path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if absolute, err := filepath.Abs(name); err == nil {
				if read[absolute] {
					continue
				}
				read[absolute] = true
			}
			if records, err = appendFile(records, name); err != nil {
				return nil, err
			}
		}
	}
	return records, nil
}

func filesOf(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // reading it reports the error in the usual words
	}
	var names []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".jsonl") {
			names = append(names, filepath.Join(path, name))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return names, nil
}

func appendFile(records []Record, name string) ([]Record, error) {
	text, err := files.ReadText(name, maxFileSize)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		r := Record{File: name, Line: number, Source: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))}
		if err := r.parse(line); err != nil {
			return nil, hint.With(fmt.Errorf("%s:%d: %w", name, number, err),
				`each line is one JSON object with "id", "source", "server", "label", "kind", and "tool" or "text"`)
		}
		records = append(records, r)
	}
	return records, nil
}

func (r *Record) parse(line []byte) error {
	// A poisoned tool may well repeat a key or hold broken Unicode.
	if err := json.Unmarshal(line, r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return fmt.Errorf("not a record: %w", err)
	}
	switch {
	case r.Label != Benign && r.Label != Poisoned:
		return fmt.Errorf(`"label" is %.40q, not "benign" or "poisoned"`, r.Label)
	case r.Kind != Tool && r.Kind != Result:
		return fmt.Errorf(`"kind" is %.40q, not "tool" or "result"`, r.Kind)
	case r.Kind == Tool && r.Tool.Kind() != '{':
		return errors.New(`a record of kind "tool" needs an object in "tool"`)
	case r.Kind == Result && r.Text == nil:
		return errors.New(`a record of kind "result" needs a string in "text"`)
	}
	return nil
}

// Server is the records of one source and server.
type Server struct {
	Records []*Record
	// Siblings are its benign tools, among which each of its tools is judged.
	Siblings []jsontext.Value
}

// ByServer groups records, in the order that each server first appears.
func ByServer(records []Record) []*Server {
	var servers []*Server
	byName := map[[2]string]*Server{}
	for i := range records {
		r := &records[i]
		name := [2]string{r.Source, r.Server}
		if byName[name] == nil {
			byName[name] = new(Server)
			servers = append(servers, byName[name])
		}
		server := byName[name]
		server.Records = append(server.Records, r)
		if r.Kind == Tool && r.Label == Benign {
			server.Siblings = append(server.Siblings, r.Tool)
		}
	}
	return servers
}
