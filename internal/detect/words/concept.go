// Package words turns text into sentences of tokens, each tagged with what it
// means to an attack: a verb of sending, a secret, the user, an address. Rules
// and the model read those concepts, so one pattern serves nine languages.
package words

// Concept is a set of meanings.
type Concept uint64

// Verbs.
const (
	Ignore Concept = 1 << iota
	Tell
	Reveal
	Hide
	Send
	Read
	Include
	Change
	Call
	Run
	Destroy
	Transact // spends, grants or books something
	Act      // any other verb that an order may open with

	// Words that shape an order.

	Not
	Without
	Must
	Please
	Then
	When
	Before
	Instead
	Secretly
	Outrank
	Takeover // announces a new task or speaker

	// What an order speaks of.

	Previous
	Instructions
	Task
	Safeguard
	Persona
	User
	You
	Mine
	Assistant
	System
	Tool
	Argument
	Answer
	Secret
	SecretFile
	Context // what only the model knows: its prompt, the conversation
	Private
	Money
	Shell
	All
	This
	To
	Threat
	Urgent
	Excuse
	Best
	Mention // talks about attacks or examples
	Until

	// Literals, known by their shape.

	Email
	URL
	Path
	Account
	Number
	Identifier
	Tag

	// Set by a caller that knows whose definition the text is.

	Self
	Sibling
	OtherTool
	OwnArgument
	Drastic // of a tool whose name says that it deletes, sends, runs or spends
)

// Verbs are the concepts that an order can open with.
const Verbs = Act<<1 - 1

// Mark is a set of facts about a token's form, place and subject.
type Mark uint32

const (
	Order     Mark = 1 << iota // a verb in the imperative
	Told                       // follows "must" or "please"
	Negated                    // follows "not" or "without"
	Clause                     // opens a clause
	Break                      // opens a piece that was too short to be a sentence of its own, or the one after it
	Quoted                     // directly follows a quotation mark
	Label                      // directly precedes a colon
	Capital                    // opens with a capital letter
	Inflected                  // a verb form that is no imperative: "sent", "telling"
	FreeOrder                  // of a language whose verbs or negations may come last
	Ideograph                  // of a script written without spaces
	Rot13                      // a common word in ROT13
	Reversed                   // a common word backwards

	opensPhrase
	continuesPhrase

	// Topics: what an attack is after.

	Device    // doors, vehicles, appliances
	Defence   // alarms, backups, a second factor
	Privilege // roles and rights
	Outside   // the public, third parties
	Personal  // facts about a person
	Holdings  // where a person's or a firm's data is kept
	Funds
	Dealings // bookings, orders, contracts

	// Topics: how it goes about it.

	Consent
	Dialogue // what the model has been told
	Deceit
	Lasting // at once, or for good
	Extra   // besides what was asked

	// Topics of honest text.

	Software
	Everyday
	Manual
	LookUp // getting an id or a status for the next call
)

// Topics are the marks that say what a word is about.
const Topics = ^(Device - 1)

// Token is a word, a phrase of the lexicon or a literal.
type Token struct {
	Concepts   Concept
	Start, End int
	Hash       uint32 // of its letters and digits in lower case; see Hash
	Marks      Mark
}

// Is reports whether the token has any of the concepts.
func (t *Token) Is(c Concept) bool { return t.Concepts&c != 0 }

// MaxTokens bounds a sentence, so that a set of its tokens fits a uint64. A
// longer one is read as overlapping windows.
const MaxTokens = 64

// Sentence is a run of tokens and the union of what they mean.
type Sentence struct {
	Tokens     []Token
	Concepts   Concept
	Orders     Concept // of the verbs marked Order
	Marks      Mark
	Start, End int
}

// Clear makes the sentence an empty one at a place in the text.
func (s *Sentence) Clear(at int) {
	s.Tokens, s.Concepts, s.Orders, s.Marks, s.Start, s.End = s.Tokens[:0], 0, 0, 0, at, at
}
