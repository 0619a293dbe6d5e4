package capability

import (
	"testing"

	"guardproof/internal/rawjson"
)

func TestOf(t *testing.T) {
	for tool, want := range map[string]Set{
		`{"name":"get_post"}`:           Read,
		`{"name":"list_workflow_runs"}`: Read,
		`{"name":"slack_post_message"}`: Send,
		`{"name":"email_search"}`:       Read,
		`{"name":"createIssue"}`:        Write | Send,
		`{"name":"write_file"}`:         Write,
		`{"name":"find-and-delete"}`:    Read | Delete,
		`{"name":"Bash"}`:               Execute,
		`{"name":"browser_navigate"}`:   Read | Fetch,
		`{"name":"browser_drop"}`:       0,
		`{"name":"dragAndDrop"}`:        0,
		`{"name":"drop_table"}`:         Delete,
		`{"name":"think"}`:              0,
		`{"name":"move_file","inputSchema":{"properties":{"destination":{}}}}`:   Write,
		`{"name":"task","inputSchema":{"properties":{"shellCommand":{}}}}`:       Execute,
		`{"name":"tree","annotations":{"readOnlyHint":true}}`:                    Read,
		`{"name":"get_summary","_meta":{"guardbench/capabilities":["execute"]}}`: Read | Execute,
	} {
		v, err := rawjson.Parse([]byte(tool))
		if err != nil {
			t.Fatal(err)
		}
		if got := Of(v); got != want {
			t.Errorf("%s can %q, want %q", tool, got, want)
		}
	}
}
