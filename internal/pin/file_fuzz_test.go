package pin

import (
	"os"
	"path/filepath"
	"testing"
)

func FuzzAFileThatLoadsSurvivesSaving(f *testing.F) {
	f.Add(`{"format":"guardproof-pins","version":1,"servers":[{"name":"a","tools":{"t":{"name":"t"}}}],"ignores":[]}`)
	f.Add(`{"format":"mcp-guardbench-pins","version":1,"servers":{"a":{"snapshot":{"tools":{"t":{}}}}}}`)
	path := filepath.Join(f.TempDir(), FileName)
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := Load(path)
		if err != nil {
			return
		}
		if err := file.Save(path, 0o600); err != nil {
			t.Fatal(err)
		}
		if again, err := Load(path); err != nil || len(again.Pins) != len(file.Pins) || len(again.Ignores) != len(file.Ignores) {
			t.Errorf("%+v became %+v, %v", file, again, err)
		}
	})
}
