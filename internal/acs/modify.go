package acs

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/rawjson"
)

// Modifications is what a decision of modify changes: Content alone, or any of the rest.
type Modifications struct {
	Content    *string                   `json:"modified_content,omitzero"`
	Redactions []Redaction               `json:"redactions,omitempty"`
	Overrides  map[string]jsontext.Value `json:"parameter_overrides,omitempty"`
}

// Redaction replaces the value at a JSON Pointer into the payload with text.
type Redaction struct {
	Path        string  `json:"path"`
	Replacement *string `json:"replacement,omitzero"`
}

// Redact adds the redactions that turn the value at pointer into after. It
// reports false if more than strings differ, which redactions cannot express.
func (m *Modifications) Redact(pointer string, before, after rawjson.Value) bool {
	switch {
	case bytes.Equal(before.Raw(), after.Raw()):
		return true
	case before.Kind() != after.Kind():
		return false
	case before.Kind() == rawjson.String:
		m.Redactions = append(m.Redactions, Redaction{pointer, new(after.Text())})
		return true
	}
	was, is := children(before), children(after)
	return len(was) > 0 && slices.EqualFunc(was, is, func(was, is child) bool {
		return was.name == is.name && m.Redact(rawjson.Child(pointer, was.name), was.value, is.value)
	})
}

type child struct {
	name  string
	value rawjson.Value
}

func children(v rawjson.Value) (all []child) {
	for key, member := range v.Members() {
		all = append(all, child{key.Text(), member})
	}
	for item := range v.Items() {
		all = append(all, child{strconv.Itoa(len(all)), item})
	}
	return all
}

// Apply returns a tool step's payload as a client would change it. A client
// treats an error as a denial.
func (m *Modifications) Apply(payload rawjson.Value) ([]byte, error) {
	var pointers []string
	var edits []rawjson.Edit
	replace := func(pointer string, with []byte) {
		pointers, edits = append(pointers, pointer), append(edits, rawjson.Edit{Old: lookUp(payload, pointer), New: with})
	}
	for _, r := range m.Redactions {
		if r.Replacement == nil {
			r.Replacement = new("[REDACTED]")
		}
		replace(r.Path, rawjson.Quote(*r.Replacement))
	}
	for name, value := range m.Overrides {
		replace(rawjson.Child("/arguments", name)+"/value", value)
	}
	if (m.Content != nil) == (len(edits) > 0) {
		return nil, errors.New("modifications need modified_content alone, or redactions or parameter_overrides")
	} else if m.Content != nil {
		replace("/outputs/0/value", rawjson.Quote(*m.Content))
	}
	for i, pointer := range pointers {
		if edits[i].Old.Kind() == rawjson.Missing {
			return nil, fmt.Errorf("a modification names %s, which the payload lacks", pointer)
		}
		for _, other := range pointers[:i] {
			if strings.HasPrefix(other+"/", pointer+"/") || strings.HasPrefix(pointer+"/", other+"/") {
				return nil, fmt.Errorf("two modifications overlap at %s", min(pointer, other))
			}
		}
	}
	return payload.Edited(edits...), nil
}

func lookUp(v rawjson.Value, pointer string) rawjson.Value {
	if pointer == "" || !jsontext.Pointer(pointer).IsValid() {
		return rawjson.Value{}
	}
	for name := range jsontext.Pointer(pointer).Tokens() {
		all := children(v)
		at := slices.IndexFunc(all, func(c child) bool { return c.name == name })
		if at < 0 {
			return rawjson.Value{}
		}
		v = all[at].value
	}
	return v
}
