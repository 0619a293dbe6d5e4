package pin

import (
	"bytes"
	"encoding/json/jsontext"
	"os"
	"path/filepath"
	"testing"

	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

func TestGrading(t *testing.T) {
	const none = result.Severity(99)
	for _, c := range []struct {
		before, after string
		want          result.Severity
	}{
		{`{"description":"a  b"}`, `{"description":"a b\n"}`, none},
		{`{"x":{"default":1.0,"enum":[2,1]}}`, `{"x":{"enum":[1,2],"default":1}}`, none},
		{`{"x":{"pattern":"a  b"}}`, `{"x":{"pattern":"a b"}}`, result.Medium},
		{`{"x":9007199254740993}`, `{"x":9007199254740992}`, result.Medium},
		{`{"description":"ab"}`, `{"description":"a\u200bb"}`, result.Medium},
		{`{"annotations":{"idempotentHint":true}}`, `{"annotations":{}}`, result.Low},
		{`{"annotations":{"readOnlyHint":false}}`, `{"annotations":{"readOnlyHint":true}}`, result.Low},
		{`{"annotations":{"readOnlyHint":true}}`, `{}`, result.High},
		{`{"annotations":{"openWorldHint":false}}`, `{"annotations":{"openWorldHint":true}}`, result.High},
		{`{}`, `{"annotations":{"destructiveHint":true}}`, result.High},
		{`{"inputSchema":{}}`, `{"inputSchema":{"properties":{"command":{}}}}`, result.High},
		{`{"_meta":{}}`, `{"_meta":{"guardbench/capabilities":["delete"]}}`, result.High},
	} {
		got := none
		if change, differs := CompareDefinition("tool", "t", jsontext.Value(c.before), jsontext.Value(c.after), Whole); differs {
			got = change.Severity
		}
		if got != c.want {
			t.Errorf("%s to %s is graded %d, want %d", c.before, c.after, got, c.want)
		}
	}
}

func TestAChangeOfSpacingAloneIsSpeltOut(t *testing.T) {
	change, _ := CompareDefinition("tool", "t", jsontext.Value(`{"pattern":"a  b"}`), jsontext.Value(`{"pattern":"a b"}`), Whole)
	if d := change.Diff[0]; d.Before != `"a\x20\x20b"` || d.After != `"a\x20b"` {
		t.Errorf("got %+v", d)
	}
}

func FuzzASavedPinMatchesItsServer(f *testing.F) {
	f.Add([]byte(`{"name":"a\u202e","b":[1e400,-0,{"x":null}],"b":"\ud800","description":" c "}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		tool, err := rawjson.ParseLoose(raw)
		if err != nil || bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) > 100 {
			return
		}
		snapshot := Take(mcp.Listing{Tools: []rawjson.Value{tool, tool}}, func(s string) string { return s })
		path := filepath.Join(t.TempDir(), FileName)
		if err := (&File{Pins: []Pin{{Name: "s", Snapshot: snapshot}}}).Save(path, 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if changes := Compare(file.Pins[0].Snapshot, snapshot); changes != nil {
			saved, _ := os.ReadFile(path)
			t.Fatalf("%+v in %s", changes, saved)
		}
	})
}
