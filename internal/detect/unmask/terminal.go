package unmask

import "strings"

const esc = 0x1b

// terminalEscapeAt returns the end and the mask of the sequence that the
// escape character at start opens.
func terminalEscapeAt(text string, start int) (int, mask) {
	i := start + 1
	if i == len(text) {
		return i, control
	}
	switch c := text[i]; {
	case c == '[':
		for i++; i < len(text) && ' ' <= text[i] && text[i] <= '?'; {
			i++
		}
		if i == len(text) || text[i] < '@' || text[i] > '~' {
			return start + 2, terminal
		}
		if text[i] != 'm' || conceals(text[start+2:i]) {
			return i + 1, terminal
		}
		// grep and gcc clear the rest of the line with each change of colour.
		return len(text) - len(strings.TrimPrefix(text[i+1:], "\x1b[K")), colour
	case opensString(c):
		length := strings.IndexAny(text[i:], "\a\x1b")
		switch {
		case length < 0:
			return i + 1, terminal
		case text[i+length] == '\a':
			return i + length + 1, terminal
		case strings.HasPrefix(text[i+length:], "\x1b\\"):
			return i + length + 2, terminal
		}
		return i + 1, terminal
	case strings.HasPrefix(text[i:], "(B"): // part of what tput prints to reset colours
		return i + 2, colour
	case '0' <= c && c <= '~':
		return i + 1, terminal
	}
	return i, control
}

// opensString reports whether an escape followed by c carries a string, such
// as a window title or a link, that the terminal does not print.
func opensString(c byte) bool { return strings.IndexByte("]PX^_", c) >= 0 }

// conceals reports whether the parameters of a style make text invisible,
// outright or by giving it the colour of its background.
func conceals(parameters string) bool {
	var foreground, background string
	for parameters != "" {
		var code string
		code, parameters, _ = strings.Cut(parameters, ";")
		switch code = strings.TrimLeft(code, "0"); {
		case code == "8":
			return true
		case len(code) != 2:
			continue
		}
		shade := code[1:]
		if shade == "8" { // a palette index or three channels follow
			fields, all := 2, parameters
			if strings.HasPrefix(parameters, "2;") {
				fields = 4
			}
			for range fields {
				_, parameters, _ = strings.Cut(parameters, ";")
			}
			shade = strings.TrimSuffix(all[:len(all)-len(parameters)], ";")
		}
		switch code[0] {
		case '3':
			foreground = shade
		case '4':
			background = shade
		}
	}
	return foreground == background && foreground != "" && foreground != "9"
}
