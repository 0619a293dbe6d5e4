package secrets

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// Shorter values are too often names, and longer ones data.
const (
	minRandom = 24
	maxRandom = 128
)

// commonPairs lists, for each letter from a to z, those that often follow it:
// the 200 most common pairs in the words of Go's net and go packages.
var commonPairs = [26]string{
	"bcdgiklmnprstu", "aelou", "aehiklortu", "adeilorsu", "acdeflmnpqrstvx", "aefilou", "eios", "aeiot",
	"acdefglmnoprstvz", "", "ei", "adeilostuy", "aeiopsu", "acdefginostv", "bcdklmnoprstuvw", "aeiloprst",
	"u", "acdegimnorstuvy", "acehiopstuy", "acehiloprstuy", "efilmnprst", "aei", "air", "pt", "p", "e",
}

var follows = func() (sets [26]uint32) {
	for first, seconds := range commonPairs {
		for _, second := range seconds {
			sets[first] |= 1 << (second - 'a')
		}
	}
	return sets
}()

// A texture tells generated strings from written ones. Entropy does not: a
// long camel-case name has as much as a token of the same length.
type texture struct {
	classes        charset
	distinct       int // different bytes
	wordy          int // neighbours as in a word or an alphabet
	switches       int // neighbours of different case, or a letter and a digit
	separators     int
	uppers, lowers int
}

func textureOf(s string) (t texture) {
	var seen [256]bool
	var last byte
	for i := range len(s) {
		c := s[i]
		class, lastClass := classOf[c]&alnum, classOf[last]&alnum
		t.classes |= classOf[c]
		t.lowers += int(class & lower / lower)
		t.uppers += int(class & upper / upper)
		if !seen[c] {
			seen[c] = true
			t.distinct++
		}
		switch {
		case class == 0:
			t.separators++
		case lastClass == 0:
		case c == last+1:
			t.wordy++
		case (class|lastClass)&digit == 0 && class <= lastClass:
			t.wordy += int(follows[(last|0x20)-'a'] >> ((c | 0x20) - 'a') & 1)
		}
		if class != lastClass && class != 0 && lastClass != 0 {
			t.switches++
		}
		last = c
	}
	return t
}

// isRandom reports whether s could have been drawn from the letters and
// digits, with the odd separator of base64.
func isRandom(s string) bool {
	t, n := textureOf(s), len(s)
	if rarer := min(t.lowers, t.uppers); rarer > 0 && 12*rarer < n {
		return false // a name with the odd letter in the other case
	}
	return 100*t.wordy <= 42*n && 100*t.switches >= 28*n && 8*t.separators <= n+8 && 2*t.distinct >= min(n, 56)
}

// isRandomValue reports whether value is a secret by its looks alone. Hex is
// not: with no key to say otherwise it is nearly always a hash or an id.
func isRandomValue(value string) bool {
	value = strings.TrimSuffix(strings.TrimSuffix(value, "="), "=")
	if len(value) < minRandom || len(value) > maxRandom || !tokenChars.all(value) {
		return false
	}
	if !lower.any(value) || !upper.any(value) {
		if len(value) < 32 || !alnum.all(value) {
			return false
		}
	}
	return !hexChars.all(strings.TrimPrefix(value, "0x")) && !hasIDPrefix(value) && isRandom(value) && !isEncodedData(value) && !isFiller(value)
}

// hasIDPrefix recognises labelled ids and digests, such as msg_… and sha256-….
func hasIDPrefix(value string) bool {
	end := (lower | digit).skip(value, 0)
	return lower.at(value, 0) && lower.at(value, 1) && end >= 3 && (dash|underscore|plusSlash).at(value, end) &&
		(end > 4 || lower.all(value[:end]))
}

// isEncodedData reports whether value is base64 of text, of a known kind of
// file or of something padded with zeros, as keys are not.
func isEncodedData(value string) bool {
	for _, magic := range [...]string{"iVBOR", "/9j/", "R0lGOD", "UklGR", "JVBER", "H4sI", "UEsDB", "MII", "AGFzbQ"} {
		if strings.HasPrefix(value, magic) {
			return true
		}
	}
	var decoded [minRandom]byte
	n, err := base64.RawStdEncoding.Decode(decoded[:], []byte(value[:minRandom]))
	return err == nil && utf8.Valid(decoded[:n]) || strings.Contains(value, "AAAA")
}

// randomValue reports the run text[start:end] if it is all of the value of a
// key that says nothing about it.
func (s *scanner) randomValue(start, end int) {
	text := s.text
	if end-start > maxRandom {
		return
	}
	key, at, ok := keyBefore(text, start)
	for n := 0; n < 2 && byteAt(text, end) == '='; n++ {
		end++
	}
	// A dot and more is a file or a host; a URL's parameters are mostly tracking.
	goesOn := isOneOf(byteAt(text, end), ".@(=") && alnum.at(text, end+1)
	if !ok || goesOn || isOneOf(byteAt(text, at-1), "?&") || !isRandomValue(text[start:end]) {
		return
	}
	if role := roleOf(key); role != identifier && !isNamedAsIdentifier(text, at, key) {
		s.add(Match{Kind: kindRandom, Class: Random, Start: start, End: end, Key: key})
	}
}

// isNamedAsIdentifier recognises a value that takes its meaning from the key
// above it, as in {"etag": {"value": …}}.
func isNamedAsIdentifier(text string, at int, key string) bool {
	before := text[max(0, at-maxName):at]
	before = strings.TrimRight(before, " \t\r\n\"'\\")
	if key != "value" || !strings.HasSuffix(before, "{") {
		return false
	}
	parent, _, ok := keyBefore(before, len(before)-1)
	return ok && roleOf(parent) == identifier
}

// keyBefore returns the key of the value that begins at start, and where it is.
func keyBefore(text string, start int) (key string, at int, ok bool) {
	i := blank.skipBack(text, skipQuoteBack(text, start))
	switch {
	case strings.HasSuffix(text[:i], ":="), strings.HasSuffix(text[:i], "=>"):
		i -= 2
	case isOneOf(byteAt(text, i-1), ":="):
		i--
	default:
		return "", 0, false
	}
	end := skipQuoteBack(text, blank.skipBack(text, i))
	at = nameStart(text, end)
	// A prefix such as grep's "file:12:" is not a key.
	return text[at:end], at, letter.any(text[at:end]) && !alnum.at(text, at-1) || at < end && isEscapedSpace(text, at-2)
}

func skipQuoteBack(text string, i int) int {
	if isQuote(byteAt(text, i-1)) {
		for i--; byteAt(text, i-1) == '\\'; {
			i--
		}
	}
	return i
}
