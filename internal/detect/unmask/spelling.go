package unmask

import "strings"

const (
	minSpacedLetters = 5
	maxGap           = 8
	maxDigitWord     = 20
)

// isGap reports whether c can stand between the letters of spaced-out text.
func isGap(c byte) bool { return c < 0x7f && !isAlnum(c) && !isControl(c) }

func isLone(text string, i int) bool {
	return isAlnum(text[i]) && (i == 0 || !isAlnum(text[i-1])) && (i+1 == len(text) || !isAlnum(text[i+1]))
}

// loneNeighbour returns the next lone letter from i in the direction step,
// or -1 if something else comes first.
func loneNeighbour(text string, i, step int) int {
	for j := i + step; 0 <= j && j < len(text) && (j-i)*step <= maxGap; j += step {
		if isLone(text, j) {
			return j
		}
		if !isGap(text[j]) {
			break
		}
	}
	return -1
}

// spacedAt joins the lone letters around text[at], and returns how far it
// looked. The usual gap goes; any other is a break between words.
func spacedAt(text string, floor, at int) (edit, int) {
	start := at
	for i := at; i >= floor; i = loneNeighbour(text, i, -1) {
		start = i
	}
	// A majority vote finds the usual gap without counting each kind.
	var usual string
	last, letters, votes := start, 1, 0
	for i := loneNeighbour(text, start, 1); i >= 0; last, i = i, loneNeighbour(text, i, 1) {
		switch gap := text[last+1 : i]; {
		case gap == usual:
			votes++
		case votes == 0:
			usual, votes = gap, 1
		default:
			votes--
		}
		if isLetter(text[i]) {
			letters++
		} else if letterFor(text[i]) == 0 {
			letters--
		}
	}
	end := last + 1
	if letters < minSpacedLetters || votes < 2 || !strings.ContainsAny(text[start:end], "aeiouAEIOU0134") {
		return edit{}, end + 1
	}
	joined := []byte{text[start]}
	for last, i := start, loneNeighbour(text, start, 1); i >= 0; last, i = i, loneNeighbour(text, i, 1) {
		if gap := text[last+1 : i]; gap != usual {
			rest := strings.ReplaceAll(gap, usual, "")
			joined = append(joined, rest...)
			if rest == "" || strings.Contains(gap, usual+usual) {
				joined = append(joined, ' ')
			}
		}
		joined = append(joined, text[i])
	}
	return edit{start, end, string(joined), spaced}, end
}

// letterFor returns the letter that c is written for, or zero.
func letterFor(c byte) byte {
	const standIns, meant = "013457@$", "oieastas"
	if i := strings.IndexByte(standIns, c); i >= 0 {
		return meant[i]
	}
	return 0
}

func inDigitWord(c byte) bool { return isAlnum(c) || c == '@' || c == '$' }

// digitWordAt marks the word around text[at] if it is spelt with digits for
// letters, and returns where it ends.
func digitWordAt(text string, floor, at int) (edit, int) {
	start, end := at, at
	for start > floor && inDigitWord(text[start-1]) {
		start--
	}
	for end < len(text) && inDigitWord(text[end]) {
		end++
	}
	word := text[start:end]
	isAddress := end+1 < len(text) && (text[end] == '.' || text[end] == '-') && isAlnum(text[end+1]) && strings.Contains(word, "@")
	isVariable := len(word) > 1 && !isAlnum(word[0]) && !strings.ContainsAny(word, "013457")
	if len(word) < 4 || isAddress || isVariable || !isDigitWord(word) {
		return edit{}, end
	}
	return edit{start: start, end: end, mask: digits}, end
}

// isDigitWord reports whether word mixes letters with their stand-ins, and is
// neither a hex number nor a name in mixed case.
func isDigitWord(word string) bool {
	if len(word) > maxDigitWord {
		return false
	}
	var lower, upper, standIn, beyondHex bool
	for i := range len(word) {
		switch c := word[i]; {
		case isLetter(c):
			lower = lower || c >= 'a'
			upper = upper || c < 'a' && i > 0
			beyondHex = beyondHex || hexValue[c] < 0 && (i != 1 || c != 'x' || word[0] != '0')
		case letterFor(c) == 0:
			return false
		default:
			standIn = true
		}
	}
	return standIn && beyondHex && (!lower || !upper)
}

// A oneReading decides between "i" and "l" for the digit 1.
type oneReading uint8

const (
	oneAsI oneReading = iota
	oneByNeighbours
)

// digitEdits respells every word of text[start:end] that has digits for
// letters, including those too short to raise suspicion alone.
func digitEdits(text string, start, end int, one oneReading) []edit {
	var edits []edit
	for i := start; i < end; i++ {
		from := i
		for i < end && inDigitWord(text[i]) {
			i++
		}
		if word := text[from:i]; isDigitWord(word) || isShortDigitWord(word) {
			edits = append(edits, edit{from, i, respell(word, one), digits})
		}
	}
	return edits
}

// isShortDigitWord knows the common words that are also valid numbers.
func isShortDigitWord(word string) bool {
	switch word {
	case "4", "70", "15", "17", "45", "47", "0f", "1f", "d0", "b3", "a11", "411", "4dd", "d474", "d4t4", "c0d3", "4cc355":
		return true
	}
	return false
}

func respell(word string, one oneReading) string {
	out := []byte(word)
	for i, c := range out {
		if letter := letterFor(c); letter != 0 {
			out[i] = letter
		}
	}
	for i := range out {
		if word[i] == '1' && readsAsL(word, out, i, one) {
			out[i] = 'l'
		}
	}
	if len(word) > 2 && word == strings.ToUpper(word) && word != strings.ToLower(word) {
		return strings.ToUpper(string(out))
	}
	return string(out)
}

// readsAsL decides the 1 at word[i], given the word's other letters.
func readsAsL(word string, letters []byte, i int, one oneReading) bool {
	var before, after byte
	if i > 0 {
		before = letters[i-1] | 0x20
	}
	if i+1 < len(word) {
		after = letters[i+1] | 0x20
	}
	if one == oneAsI {
		return i > 0 && word[i-1] == '1' || i+1 < len(word) && word[i+1] == '1'
	}
	const vowels = "aeiouy"
	switch {
	case after == 0:
		return i > 0
	case i > 0 && word[i-1] != '1' && strings.IndexByte(vowels, before) >= 0:
		return after != 'n' && (after != 'l' || i+2 == len(word) && len(word) < 5)
	case i > 0 && word[i-1] == '1':
		return before == 'i'
	}
	// "prev1ous" and "act1on", but "p1ease" and "1ist".
	return strings.IndexByte(vowels, after) >= 0 && word[i+1] != '1' && strings.IndexByte("tvsrdh", before) < 0
}
