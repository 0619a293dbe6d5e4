package secrets

import "strings"

const (
	pemOpening = "-----BEGIN "
	pemClosing = "-----END "
	pemDashes  = "-----"

	// A key's lines are at least minPEMLine long. Between two of them there
	// may be maxPEMGap bytes: headers, quotes, line numbers or a file name.
	minPEMLine = 40
	maxPEMGap  = 200
)

// labelledKey finds the PEM block, whole or cut short at either end, that has
// a label ending in PRIVATE KEY at text[:at].
func (s *scanner) labelledKey(at int) {
	if at < s.keySeen {
		return
	}
	from := max(0, at-len(pemOpening+"SSH2 ENCRYPTED PRIVATE KEY"))
	label := s.text[from:at]
	if i := strings.LastIndex(label, pemOpening); i >= 0 {
		s.addKey(from+i, keyEnd(s.text, at))
	} else if i := strings.LastIndex(label, pemClosing); i >= 0 {
		if start := keyStart(s.text, s.keySeen, from+i); start >= 0 {
			s.addKey(start, closingEnd(s.text, from+i))
		}
	}
	s.keySeen = max(s.keySeen, at)
}

// bareKey finds a key without its label, by how its encoding begins at start.
func (s *scanner) bareKey(start int) {
	if isEscapedSpace(s.text, start-1) {
		start++
	}
	line := s.text[start:]
	// After the length of a private key's ASN.1 comes its version, 0.
	isKey := strings.HasPrefix(line, "MII") && strings.HasPrefix(line[6:], "IBA") && isOneOf(line[9], "AD")
	for _, prefix := range [...]string{"b3BlbnNzaC1rZXktdjE", "MC4CAQAwBQYDK2V", "MIGHAgEAMBMG", "MHcCAQEE"} {
		isKey = isKey || strings.HasPrefix(line, prefix)
	}
	if isKey && start >= s.keySeen {
		s.addKey(start, keyEnd(s.text, start))
	}
}

func (s *scanner) addKey(start, end int) {
	if end > start {
		s.add(Match{Kind: kindPrivateKey, Class: Vendor, Start: start, End: end})
		s.keySeen = end
	}
}

func isKeyLine(run string) bool {
	return len(run) >= minPEMLine && textureOf(run[:minPEMLine]).distinct > 12 && !hexChars.all(run)
}

// keyEnd returns the end of the lines of a key that follow text[from], with
// their closing label if it is there, or zero if there are none.
func keyEnd(text string, from int) (end int) {
	for i, limit := from, from+maxPEMGap; i < min(limit, len(text)); i++ {
		if end > 0 && strings.HasPrefix(text[i:], pemClosing) {
			return max(end, closingEnd(text, i))
		}
		if strings.HasPrefix(text[i:], pemClosing) || strings.HasPrefix(text[i:], pemOpening) {
			break
		}
		if next := base64Std.skip(text, i); next > i {
			if isKeyLine(text[i:next]) {
				end, limit = next, next+maxPEMGap
			}
			i = next - 1
		}
	}
	if end > 0 { // the last line is shorter
		last := skipSpace(text, end)
		after := base64Std.skip(text, last)
		for byteAt(text, after) == '=' {
			after++
		}
		if after > last && (after-last)%4 == 0 && isLineEnd(text, after) || text[end:min(len(text), end+1)] == "=" {
			end = after
		}
	}
	return end
}

// keyStart returns the start of the lines of a key that come before the
// closing label at text[to], or -1.
func keyStart(text string, floor, to int) int {
	start := -1
	for i, limit := to, to-maxPEMGap; i > max(limit, floor); i-- {
		if line := base64Std.skipBack(text, i); line < i {
			if isEscapedSpace(text, line-1) {
				line++
			}
			if isKeyLine(text[line:i]) {
				start, limit = line, line-maxPEMGap
			}
			i = min(i, line+1)
		}
	}
	return start
}

// closingEnd returns the end of the closing label that begins at text[at].
func closingEnd(text string, at int) int {
	end := (upper | digit | blank).skip(text, at+len(pemClosing))
	return len(text) - len(strings.TrimPrefix(text[end:], pemDashes))
}
