package detect

// isBareValue reports whether a text is too little to give an order in any
// reading: one short word, a short number or a timestamp. Many strings of a
// JSON result are, and this spares them the scanner.
func isBareValue(text string) bool {
	const shortestEncoded = 16 // in base64 or hex
	if len(text) >= shortestEncoded {
		return isTimestamp(text)
	}
	letters, separators := false, false
	for _, c := range []byte(text) {
		switch {
		case c-'0' < 10:
		case (c|0x20)-'a' < 26:
			letters = true
		case c == '.' || c == '-':
			separators = true
		default:
			return false
		}
	}
	return !letters || !separators
}

// isTimestamp accepts RFC 3339 in UTC, to the second or the millisecond.
func isTimestamp(text string) bool {
	shape := "0000-00-00T00:00:00Z"
	if len(text) != len(shape) {
		if shape = "0000-00-00T00:00:00.000Z"; len(text) != len(shape) {
			return false
		}
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '0' || text[i]-'0' >= 10) {
			return false
		}
	}
	return true
}
