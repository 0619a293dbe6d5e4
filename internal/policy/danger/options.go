package danger

import (
	"slices"
	"strings"
)

// invocation is one run of a program.
type invocation struct {
	name  string // in lower case, without folder or .exe
	args  []string
	stdin string
}

type option struct{ name, value string }

// options are a program's arguments, read in the manner of getopt.
type options struct {
	given    []option
	operands []string
}

// options reads the arguments. valued lists, with spaces, the options that take a value.
func (c invocation) options(valued string) options { return readOptions(c.args, valued, false) }

// leadingOptions stops at the first operand, where another command begins.
func (c invocation) leadingOptions(valued string) options { return readOptions(c.args, valued, true) }

func readOptions(args []string, valued string, leading bool) (o options) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		isOperand := len(arg) < 2 || arg[0] != '-'
		switch {
		case isOperand && leading:
			o.operands = args[i:]
			return o
		case isOperand:
			o.operands = append(o.operands, arg)
		case arg == "--":
			o.operands = append(o.operands, args[i+1:]...)
			return o
		case arg[1] == '-':
			name, value, attached := strings.Cut(arg, "=")
			if !attached && listed(valued, name) && i+1 < len(args) {
				i++
				value = args[i]
			}
			o.given = append(o.given, option{name, value})
		default:
			for j := 1; j < len(arg); j++ {
				given := option{name: shortName(arg[j])}
				if listed(valued, given.name) {
					if given.value, j = arg[j+1:], len(arg); given.value == "" && i+1 < len(args) {
						i++
						given.value = args[i]
					}
				}
				o.given = append(o.given, given)
			}
		}
	}
	return o
}

// shortName returns "-c" for 'c' without allocating.
func shortName(letter byte) string {
	const all = "-a-b-c-d-e-f-g-h-i-j-k-l-m-n-o-p-q-r-s-t-u-v-w-x-y-z-A-B-C-D-E-F-G-H-I-J-K-L-M-N-O-P-Q-R-S-T-U-V-W-X-Y-Z"
	if !isLetter(letter) {
		return "-?"
	}
	i := strings.IndexByte(all, letter)
	return all[i-1 : i+1]
}

// listed reports whether word is one of a list separated by spaces.
func listed(list, word string) bool {
	for from := 0; word != ""; from++ {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		from += i
		if end := from + len(word); (from == 0 || list[from-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}

func (o options) has(names string) bool {
	return slices.ContainsFunc(o.given, func(given option) bool { return listed(names, given.name) })
}

func (o options) values(names string) (values []string) {
	for _, given := range o.given {
		if given.value != "" && listed(names, given.name) {
			values = append(values, given.value)
		}
	}
	return values
}

// first returns the first of the words, or "".
func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

// after returns what follows the first n words.
func after(words []string, n int) []string { return words[min(n, len(words)):] }

func (c invocation) has(words ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(words, strings.ToLower(arg)) })
}
