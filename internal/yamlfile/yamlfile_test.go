package yamlfile

import (
	"fmt"
	"testing"
)

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		"Name: a\r\nRULES:\r\n- {limit: 2, tools: x} # note\r\n": "{a [{2 [x]}]}",
		"":                                      "{ []}",
		"name: a\nrules:\n- limit: 1\n  tol: x": `f.yaml:4: unknown key "tol"`,
		"rules:\n- limit: 1\n- limit: many":     "f.yaml:3: limit must be a whole number",
		"rules:\n- limit: 1.5":                  "f.yaml:2: limit must be a whole number",
		"rules:\n- a":                           "f.yaml:2: each entry of rules must be a set of keys and values",
		"name: a\nNAME: b":                      `f.yaml:2: the key "NAME" is written twice`,
		"name: 1":                               "f.yaml:1: name must be text (put it in quotes)",
		"rules:\n- tools: [{a}]":                "f.yaml:2: tools: it must be text or a list of text; put quotes around a value with { or [",
	} {
		var v struct {
			Name  string `json:"name"`
			Rules []struct {
				Limit int     `json:"limit"`
				Tools Strings `json:"tools"`
			} `json:"rules"`
		}
		file, err := Parse("f.yaml", []byte(text))
		if err == nil {
			err = file.Decode(&v)
		}
		got := fmt.Sprint(v)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}
