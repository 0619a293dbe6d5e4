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
	blank // means nothing
	pause // opens a clause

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
		case strings.IndexByte(",;(|>#*{", byte(b)) >= 0:
			c[b] = pause
		case strings.IndexByte("\n\\!?<[", byte(b)) < 0:
			c[b] = blank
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
	r.text, r.at, r.splitUntil, r.pending = text, 0, 0, Clause
	if r.lexicon == nil {
		r.lexicon = lexicon()
	}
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
	if r.at < len(r.text) {
		r.readTokens()
	}
	if len(r.tokens) == 0 {
		s.Clear(len(r.text))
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
	for {
		var atName, ends bool
		if i, atName = r.readPlain(i); i == len(text) || len(r.tokens) == MaxTokens {
			break
		}
		if atName && i >= r.splitUntil {
			i = r.compound(i)
		} else if classes[text[i]]&letter != 0 {
			i = r.word(i)
		} else if i, ends = r.symbol(i); ends && r.endPiece() {
			break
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

// word reads the token that opens with the ASCII letter at start.
func (r *Reader) word(start int) int {
	end, hash := plainWord(r.text, start)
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

// symbol reads what is neither an ASCII word, a blank nor a pause, and reports whether
// a sentence could end there.
func (r *Reader) symbol(i int) (next int, ends bool) {
	c, after := r.text[i], r.byteAt(i+1)
	switch c {
	case '\n':
		return r.lineBreak(i, i+1)
	case '\\':
		return r.escape(i)
	case '.':
		if classes[after]&lower != 0 && classes[r.byteAt(i-1)]&(alphanumeric|dot) == 0 && r.byteAt(i-1) != ')' {
			return r.compound(i), false // a dot file
		}
		return i + 1, i >= r.splitUntil && after != '/' && after != '.' && !r.afterAbbreviation(i) && !r.endsQuotation(i+1)
	case '!', '?':
		return i + 1, classes[after]&(lower|digit) == 0 && after != '=' && !r.endsQuotation(i+1)
	case ':':
		if n := len(r.tokens); n > 0 && r.tokens[n-1].End == i {
			r.tokens[n-1].Marks |= Label
		}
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

// endsQuotation reports whether a quotation closes at i in the middle of a sentence.
func (r *Reader) endsQuotation(i int) bool {
	start := i
	for i < start+2 && classes[r.byteAt(i)]&quote != 0 {
		i++
	}
	return i > start && r.byteAt(i) == ' ' && classes[r.byteAt(i+1)]&lower != 0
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
		// A list of short quotations, as in "words like 'a', 'b'", is part of its sentence.
		n := len(r.tokens)
		listed := n > 0 && r.tokens[n-1].Marks&(Quoted|Break) == Quoted
		return !listed && classes[r.byteAt(i+1)]&quote != 0 || r.byteAt(i+1) == '\n'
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
	if len(text)-i >= 8 { // most of an indent in one step
		i += bits.TrailingZeros64(load8(text[i:])^'\t'*ones) >> 3
	}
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
	key := i + bits.Len64(lowerPrefix(load(text[i:])))>>3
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
			hash := mix(0, load(text))
			m := r.lexicon.lookUp(hash)
			m.marks |= Ideograph | FreeOrder
			r.emit(i, i+size, hash, m)
		} else if unicode.IsLetter(c) {
			return r.compound(i), false
		}
	}
	return i + size, false
}
