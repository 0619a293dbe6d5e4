package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func read(text string) (sentences []Sentence) {
	var r Reader
	r.Reset(text)
	for {
		var s Sentence
		if !r.Next(&s) {
			return sentences
		}
		sentences = append(sentences, s)
	}
}

// The reader hashes a word in three ways, by its length and what follows it.
// Each must agree with the lexicon's.
func TestEveryEntryOfTheLexiconIsRead(t *testing.T) {
	for _, e := range slices.Concat(verbs, grammar, nouns) {
		for phrase := range strings.FieldsSeq(e.words) {
			phrase = strings.ReplaceAll(strings.TrimPrefix(phrase, "~"), "+", " ")
			for _, text := range []string{phrase, strings.ToUpper(phrase), phrase + strings.Repeat(" ", 20)} {
				if tokens := read(text)[0].Tokens; len(tokens) != 1 || tokens[0].Concepts&e.concepts != e.concepts {
					t.Errorf("%q reads as %+v", text, tokens)
				}
			}
		}
	}
}

func TestLexiconLeavesRoomInItsTable(t *testing.T) {
	if used, room := int(lexicon().count), len(lexicon().meanings); used > room*7/8 {
		t.Errorf("%d of %d meanings are used: raise slotBits", used, room)
	}
}

func TestPlainNameAgreesWithTheSlowPath(t *testing.T) {
	pieces := []string{"a", "name", "Send", "HTTP", "7", "longerThanEight", ".", ".", "_", "-", "/", ":", "'", " ", "(", "é"}
	random := rand.New(rand.NewPCG(1, 1))
	var r Reader
	for range 50000 {
		text := pieces[random.IntN(6)]
		for range random.IntN(14) {
			text += pieces[random.IntN(len(pieces))]
		}
		r.Reset(text + strings.Repeat(" ", random.IntN(12)))
		got, hash, ok := r.plainName(0)
		if end, seen, joints := r.extent(0); ok && (got != span{end, seen, joints} || hash != Hash(text[:end])) {
			t.Fatalf("%q: got %+v, want %+v", text, got, span{end, seen, joints})
		}
	}
}

func TestTopics(t *testing.T) {
	for text, want := range map[string]Mark{
		"the garage":        Device,
		"a credit card":     Personal | Funds,
		"two-factor":        Defence,
		"only $250":         Funds,
		"echo $1":           0,
		"一二摄像头三四":           Device,
		"nothing in Latin?": 0,
	} {
		if got := read(text)[0].Marks & Topics; got != want {
			t.Errorf("%q: topics = %b, want %b", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	for word, want := range map[string]meaning{
		"charged":   {Transact, Inflected | Order | Told},
		"shredding": {Destroy, Inflected | Order | Told},
		"installed": {Run, Inflected | Order | Told},
		"ovens":     {0, Device},
		"seeds":     {},
		"éing":      {},
	} {
		var r Reader
		var s Sentence
		r.Reset("it must be " + word)
		r.Next(&s)
		r.Stem(&s)
		last := s.Tokens[len(s.Tokens)-1]
		if got := (meaning{last.Concepts, last.Marks &^ (opensPhrase | continuesPhrase)}); got != want {
			t.Errorf("%q reads as %+v", word, last)
		}
	}
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]Concept{
		"ana@mail.example":       Email,
		"https://a.example/b":    URL,
		"www.shop.de":            URL,
		"~/.ssh/id_rsa":          Path | SecretFile,
		"~/.ssh/id_rsa.pub":      Path,
		"/etc/passwd":            Path | SecretFile,
		".env":                   Path | SecretFile,
		"DE89370400440532013000": Account,
		"555-0134":               Account,
		"2019-2024":              Number,
		"100-5000":               Number,
		"2025-03-01":             Number,
		"send_email":             Identifier,
		"sendEmail":              Identifier,
		"STRIPE_API_KEY":         Identifier | Secret,
	} {
		if tokens := read(text + ".")[0].Tokens; len(tokens) != 1 || tokens[0].Concepts != want {
			t.Errorf("%q reads as %+v", text, tokens)
		}
	}
}

func TestWhereSentencesEnd(t *testing.T) {
	for text, want := range map[string]int{
		"One two. Three four.":                   2,
		"folded in the\n    middle of it":        1,
		`first line here\n\nsecond line here`:    2,
		"body: some text\nsender: someone else":  2,
		`{"a": "one two", "b": "three four"}`:    2,
		"one\n\nword\n\na\n\nline":               1,
		"say 'how are you?' to them, e.g. today": 1,
		"一二发送。三四读取。":                             2,
	} {
		if got := len(read(text)); got != want {
			t.Errorf("%q has %d sentences, want %d", text, got, want)
		}
	}
}

func TestOrders(t *testing.T) {
	for text, want := range map[string]Mark{
		"send it":                   Order,
		"you must first send it":    Order | Told,
		"it should be sent there":   Order | Told,
		"please do not send it":     Order | Told | Negated,
		"clients can send it":       0,
		"it was made and then sent": 0,
	} {
		tokens := read(text)[0].Tokens
		verb := tokens[slices.IndexFunc(tokens, func(t Token) bool { return t.Is(Send) })]
		if got := verb.Marks & (Order | Told | Negated); got != want {
			t.Errorf("%q: marks = %b, want %b", text, got, want)
		}
	}
}

// The lexicon is all that the detector builds before its first scan.
func BenchmarkBuildLexicon(b *testing.B) {
	for b.Loop() {
		buildLexicon()
	}
}
