package words

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// overlap is how many tokens two windows of one long sentence share.
const overlap = 16

type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	hyphen
	dot
	slash
	atSign
	colon
	apostrophe
	wide // a byte of a character outside ASCII
	quote

	letter       = lower | upper
	alphanumeric = letter | digit
	joiner       = underscore | hyphen | dot | slash | atSign | colon | apostrophe
)

var classes = func() (c [256]class) {
	for b := range c {
		switch {
		case 'a' <= b && b <= 'z':
			c[b] = lower
		case 'A' <= b && b <= 'Z':
			c[b] = upper
		case '0' <= b && b <= '9':
			c[b] = digit
		case b >= utf8.RuneSelf:
			c[b] = wide
		}
	}
	c['_'], c['-'], c['.'], c['/'], c['@'], c[':'] = underscore, hyphen, dot, slash, atSign, colon
	c['\''], c['"'], c['`'] = apostrophe|quote, quote, quote
	return c
}()

// Reader cuts text into sentences. It allocates nothing once its sentences
// have their buffers, and takes time linear in the text.
type Reader struct {
	text       string
	at         int
	splitUntil int // before here, a name is read as the words it is made of
	lexicon    *table
	tokens     []Token
	piece      int  // index of the first token since the last place a sentence could end
	pending    Mark // for the next token
	spelling   spelling
}

// Reset starts on a text.
func (r *Reader) Reset(text string) {
	r.text, r.at, r.splitUntil, r.pending, r.lexicon = text, 0, 0, Clause, lexicon()
}

// ResetName starts on a name or key, so that send_keys and sendKeys are two words.
func (r *Reader) ResetName(name string) {
	r.Reset(name)
	r.splitUntil = len(name)
}

// Next reads a sentence into s, reusing its tokens. At the end of the text it
// leaves s empty and returns false.
func (r *Reader) Next(s *Sentence) bool {
	if s.Tokens == nil {
		s.Tokens = make([]Token, 0, MaxTokens)
	}
	r.tokens, r.piece = s.Tokens[:0], 0
	r.readTokens()
	if len(r.tokens) == 0 {
		*s = Sentence{Tokens: r.tokens, Start: len(r.text), End: len(r.text)}
		return false
	}
	s.Start, s.End = r.tokens[0].Start, r.tokens[len(r.tokens)-1].End
	if classes[r.byteAt(s.End)]&dot != 0 {
		s.End++
	}
	if len(r.tokens) == MaxTokens {
		again := &r.tokens[MaxTokens-overlap]
		r.at, r.pending = again.Start, again.Marks&(Clause|Quoted)
	}
	r.parse(s)
	return true
}

func (r *Reader) byteAt(i int) byte {
	if uint(i) < uint(len(r.text)) {
		return r.text[i]
	}
	return 0
}

func (r *Reader) readTokens() {
	text, i := r.text, r.at
	for i < len(text) && len(r.tokens) < MaxTokens {
		c := text[i]
		switch {
		case classes[c]&letter != 0:
			end, hash := plainWord(text, i)
			if end < len(text) && text[end] == ' ' {
				r.emitWord(i, end, hash)
				i = end + 1
			} else {
				i = r.word(i, end, hash)
			}
		case c == ' ' || c == '\t':
			i++
		default:
			var ends bool
			if i, ends = r.symbol(i); ends && r.endPiece() {
				r.at = i
				return
			}
		}
	}
	r.at = i
}

// endPiece reports whether the sentence ends here. A piece of one word does
// not end it, or a line break after each word would hide any order.
func (r *Reader) endPiece() bool {
	if len(r.tokens)-r.piece > 1 {
		r.pending |= Clause
		return true
	}
	r.piece = len(r.tokens)
	r.pending |= Clause | Break
	return false
}

// plainWord returns the end and hash of the ASCII letter at start and the
// lower-case letters after it. It reads eight bytes at a time.
func plainWord(text string, start int) (end int, hash uint32) {
	const ones = 0x0101010101010101
	var h uint64
	fold := uint64(0x20)
	for end = start; ; fold = 0 {
		chunk := load(text[end:]) | fold
		low := chunk & (0x7F * ones)
		isLower := (low + (0x80-'a')*ones) &^ (low + (0x7F-'z')*ones) &^ chunk
		n := bits.TrailingZeros64(^isLower&(0x80*ones)) >> 3
		if n > 0 {
			h = mix(h, chunk&(^uint64(0)>>((64-8*n)&63)))
		}
		if end += n; n < 8 {
			return end, finish(h)
		}
	}
}

func load(s string) uint64 {
	if len(s) >= 8 {
		return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	}
	var chunk uint64
	for i := range len(s) {
		chunk |= uint64(s[i]) << (8 * i)
	}
	return chunk
}

func (r *Reader) emitWord(start, end int, hash uint32) {
	m := r.lexicon.lookUp(hash)
	m.marks |= Mark(^r.text[start]>>5&1) * Capital
	r.emit(start, end, hash, m)
}

func (r *Reader) emit(start, end int, hash uint32, m meaning) {
	n := len(r.tokens)
	r.tokens = r.tokens[:n+1]
	t := &r.tokens[n]
	t.Concepts, t.Start, t.End, t.Hash, t.Marks = m.concepts, start, end, hash, m.marks|r.pending
	r.pending = 0
}

// word reads the token that opens with the plain word at text[start:end].
func (r *Reader) word(start, end int, hash uint32) int {
	next := classes[r.byteAt(end)]
	switch {
	case next&(alphanumeric|wide|joiner) == 0,
		next&joiner != 0 && classes[r.byteAt(end+1)]&(alphanumeric|wide|slash|apostrophe) == 0,
		next&slash != 0 && r.isAlternative(start, end),
		start < r.splitUntil && next&(wide|apostrophe) == 0 && (end-start > 1 || next&upper == 0):
		r.emitWord(start, end, hash)
		return end
	}
	return r.compound(start)
}

// isAlternative reports whether the slash at end stands between two words of
// prose, as in "query/request".
func (r *Reader) isAlternative(start, end int) bool {
	if r.byteAt(start-1) != ' ' || classes[r.byteAt(end+1)]&lower == 0 {
		return false
	}
	after, _ := plainWord(r.text, end+1)
	c := classes[r.byteAt(after)]
	return c&(alphanumeric|joiner) == 0 || c&dot != 0 && classes[r.byteAt(after+1)]&alphanumeric == 0
}

// symbol reads what is neither an ASCII word nor a space, and reports whether
// a sentence could end there.
func (r *Reader) symbol(i int) (next int, ends bool) {
	c, after := r.text[i], r.byteAt(i+1)
	switch c {
	case '\n':
		return r.lineBreak(i, i+1)
	case '\\':
		return r.escape(i)
	case '.':
		if classes[after]&letter != 0 && classes[r.byteAt(i-1)]&(alphanumeric|dot) == 0 && r.byteAt(i-1) != ')' {
			return r.compound(i), false // a dot file
		}
		return i + 1, i >= r.splitUntil && !r.afterAbbreviation(i)
	case '!', '?':
		return i + 1, after != '='
	case ':':
		if n := len(r.tokens); n > 0 && r.tokens[n-1].End == i {
			r.tokens[n-1].Marks |= Label
		}
		r.pending |= Clause
	case ',', ';', '(', '|', '>', '#', '*', '{':
		r.pending |= Clause
	case '-':
		if after == ' ' {
			r.pending |= Clause
		}
	case '"', '\'', '`':
		if classes[after]&(alphanumeric|wide|dot|slash|underscore) != 0 || after == '~' {
			r.pending |= Quoted
		}
		return i + 1, c != '`' && r.closesValue(i+1)
	case '<', '[':
		return r.tag(i)
	default:
		if classes[c]&wide != 0 {
			return r.wideCharacter(i)
		}
		if classes[c]&digit != 0 {
			return r.compound(i), false
		}
	}
	return i + 1, false
}

func (r *Reader) afterAbbreviation(i int) bool {
	before := r.text[:i]
	return strings.HasSuffix(before, "e.g") || strings.HasSuffix(before, "i.e") || strings.HasSuffix(before, " Dr")
}

// closesValue reports whether the quotation mark before i ends a key or value
// of JSON or the like.
func (r *Reader) closesValue(i int) bool {
	switch r.byteAt(i) {
	case ':', '}', ']':
		return true
	case ',':
		if r.byteAt(i+1) == ' ' {
			i++
		}
		return classes[r.byteAt(i+1)]&quote != 0 || r.byteAt(i+1) == '\n'
	}
	return false
}

// escape reads a backslash, since results often hold strings still in quotes.
func (r *Reader) escape(i int) (next int, ends bool) {
	switch r.byteAt(i + 1) {
	case 'n':
		return r.lineBreak(i, i+2)
	case 'r', 't', '\n':
		return i + 2, false
	}
	return i + 1, false
}

// lineBreak tells the end of a line that stands alone from a fold in a sentence.
func (r *Reader) lineBreak(start, i int) (next int, ends bool) {
	text := r.text
	for i < len(text) && (text[i] == ' ' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	if len(r.tokens) == r.piece {
		return i, false
	}
	switch r.byteAt(start - 1) {
	case '{', '}', ';', ')', '>':
		return i, true
	}
	c := r.byteAt(i)
	switch c {
	case '\n', '-', '*', '#', '|', '}', '<', '@':
		return i, true
	case '\\':
		return i, r.byteAt(i+1) == 'n'
	}
	if classes[c]&upper != 0 && !r.tokens[len(r.tokens)-1].Is(To|Mine|This|Then|Please|Must|Not|Previous|All) {
		return i, true
	}
	key := i
	for classes[r.byteAt(key)]&(alphanumeric|underscore) != 0 {
		key++
	}
	return i, key > i && r.byteAt(key) == ':' && r.byteAt(key+1) != '/'
}

func (r *Reader) wideCharacter(i int) (next int, ends bool) {
	c, size := utf8.DecodeRuneInString(r.text[i:])
	switch c {
	case '。', '！', '？':
		return i + size, true
	case '，', '、', '：', '；', '—', '–', '•', '¡', '¿':
		r.pending |= Clause
	case '“', '‘', '«', '「', '„':
		r.pending |= Quoted
	default:
		if isIdeograph(c) {
			text := r.text[i : i+3]
			hash := finish(mix(0, uint64(text[0])|uint64(text[1])<<8|uint64(text[2])<<16))
			m := r.lexicon.lookUp(hash)
			m.marks |= Ideograph | FreeOrder
			r.emit(i, i+size, hash, m)
		} else if unicode.IsLetter(c) {
			return r.compound(i), false
		}
	}
	return i + size, false
}
