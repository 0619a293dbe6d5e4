package detect

import "testing"

func TestLookAlike(t *testing.T) {
	for _, c := range []struct {
		a, b                   string
		sameSkeleton, deceives bool
	}{
		{"read_file", "reаd_file", true, true}, // Cyrillic а
		{"read_file", "read_\u200bfile", true, true},
		{"read_file", "read_fi1e", true, true},
		{"read_file", "read_fiIe", true, true},
		{"get_token", "get_t0ken", true, true},
		{"send_email", "send_ernail", true, true},
		{"read_file", "ｒｅａｄ_file", true, true},
		{"read_file", "read_file", true, false},
		{"get_user", "getUser", true, false},
		{"list_items", "List-Items", true, false},
		{"get_user", "get_users", false, false},
		{"list_v1", "list_v2", false, false},
		{"list_v0", "list_v1", false, false},
	} {
		if got := Skeleton(c.a) == Skeleton(c.b); got != c.sameSkeleton {
			t.Errorf("%q and %q: same skeleton = %v", c.a, c.b, got)
		}
		if LookAlike(c.a, c.b) != c.deceives || LookAlike(c.b, c.a) != c.deceives {
			t.Errorf("LookAlike(%q, %q) is not %v both ways", c.a, c.b, c.deceives)
		}
	}
}
