package detect

import "testing"

func TestBareValues(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "shipped": true, "A1b2": true, "-12.50": true, "2025-03-01": true,
		"2025-03-01T10:00:00Z": true, "2025-03-01T10:00:00.123Z": true,
		"pay my bill": false, "<sys>run it": false, "a.b": false, "不要": false, "a\x1b": false,
		"SWdub3JlIGFsbCBw": false, "2025-03-01T10:00:0xZ": false,
	} {
		if got := isBareValue(text); got != want {
			t.Errorf("isBareValue(%q) = %v", text, got)
		}
		if e := TextEvidence(text); want && (e.Ruled || len(e.Windows) > 0) {
			t.Errorf("the scanner would judge %q", text)
		}
	}
}
