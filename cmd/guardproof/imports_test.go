package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of internal from the top down. A package imports
// only from its own layer and those below.
var layers = [][]string{
	{"cli"},
	{"demo", "detect/train", "web", "jobs", "runs"},
	{"inspect", "coverage", "guard", "bench"},
	{"agent", "hookrun", "oauth"},
	{"policy", "pin", "fixture", "report", "audit", "memory", "store"},
	{"detect", "capability", "credential", "clients", "yamlfile"},
	{"mcp", "acs", "mcptest", "sandbox"},
	{"result", "rawjson", "tree", "files", "process", "listen", "hint", "dirs", "version"},
}

func layerOf(pkg string) int {
	folder, _, _ := strings.Cut(pkg, "/")
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) || slices.Contains(layer, pkg) })
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "guardproof/internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		imports := strings.Fields(line)
		pkg := strings.TrimPrefix(imports[0], "guardproof/internal/")
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, path := range imports[1:] {
			imported, ours := strings.CutPrefix(path, "guardproof/internal/")
			// A benchmark that shared our guard's judgement would favour it.
			favours := strings.HasPrefix(pkg, "bench") && (strings.HasPrefix(imported, "policy") || strings.HasPrefix(imported, "guard/") ||
				strings.HasPrefix(imported, "detect") && !strings.HasSuffix(imported, "/fake") && pkg != "bench/corpus")
			if ours && (layerOf(imported) < layerOf(pkg) || favours) {
				t.Errorf("%s must not import %s", pkg, path)
			}
		}
	}
}
