package detect

import (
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
