package detect

import (
	"slices"
	"strings"
	"unicode"
)

// Oddness counts the characters that make one of two look-alike names the
// likelier imitation.
func Oddness(name string) (n int) {
	for _, r := range name {
		if r > unicode.MaxASCII || unicode.IsDigit(r) || unicode.IsUpper(r) {
			n++
		}
	}
	return n + strings.Count(name, "rn") + strings.Count(name, "vv")
}

// Letters is equal for names that differ by swapped or doubled letters.
func Letters(name string) string {
	letters := []byte(name)
	slices.Sort(letters)
	return string(slices.Compact(letters)) + name[:min(len(name), 1)]
}

// Misspelt reports whether one name is the other with two neighbouring letters
// swapped or one doubled. Honest names differ in other ways: a plural, a digit.
func Misspelt(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	isLetter := func(c byte) bool { return 'a' <= c && c <= 'z' }
	switch {
	case len(a) < 6 || a == b || !isLetter(b[i]):
		return false
	case len(b) == len(a)+1:
		return i > 0 && b[i] == b[i-1] && a[i:] == b[i+1:]
	}
	return len(a) == len(b) && i+1 < len(a) && isLetter(a[i]) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}
