package detect

import (
	"strings"
	"unicode"

	"guardproof/internal/detect/unmask"
)

// Skeleton returns what a name looks like at a glance. Names that differ only
// in look-alike letters, invisible characters, case or separators share one.
func Skeleton(name string) string {
	shapes := strings.Map(func(r rune) rune {
		switch r {
		case '0':
			return 'o'
		case '1', 'i', '|': // an i in upper case is an l
			return 'l'
		case '$':
			return 's'
		}
		return r
	}, spelling(unmask.Fold(name)))
	return strings.ReplaceAll(strings.ReplaceAll(shapes, "rn", "m"), "vv", "w")
}

// LookAlike reports whether one name imitates the other. Names that differ
// only in case or separators, such as get_user and getUser, are honest.
func LookAlike(a, b string) bool {
	return spelling(a) != spelling(b) && Skeleton(a) == Skeleton(b)
}

// spelling drops the differences that honest names have.
func spelling(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. /:", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
