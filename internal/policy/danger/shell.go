package danger

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxScript bounds the memory that one syntax tree takes.
	maxScript = 2 << 20
	// maxTreeDepth bounds the recursion over it.
	maxTreeDepth = 500
	// maxReplayed is how many bytes of loops and functions are read again with
	// their real values. Each is read once in any case.
	maxReplayed = 64 << 10
)

// Output that is not known stands as unknown, followed by where it came from
// if that matters further down a pipe.
const (
	download    = unknown + "\x1c"
	untrusted   = unknown + "\x1d" // a socket, or a download that is disguised or from a bare address
	shellOutput = unknown + "\x1e" // of a shell that takes its commands from its input
	guardPID    = unknown + "\x1f"
	environment = unknown + "\x1b" // every variable
)

// passOn is the output of a filter that is not understood.
func passOn(input string) string {
	for _, mark := range [...]string{untrusted, download, shellOutput, guardPID, environment} {
		if strings.Contains(input, mark) {
			return mark
		}
	}
	return unknown
}

// scope is the state of the shell being imagined.
type scope struct {
	dir       string
	variables map[string]string
	undo      []change
	functions map[string]*syntax.Stmt
	files     map[string]string // what the call itself has written, by path

	doubtful  bool // the text may be prose
	foreign   bool // the text may be in another language
	branches  int  // enclosing code that may not run
	forks     int  // enclosing pipes and background jobs
	treeDepth int
	replayed  int
	declaring declaration
}

type change struct {
	name, old string
	existed   bool
}

// declaration watches a function's body for a fork bomb.
type declaration struct {
	name            string
	branches, forks int
	spawned         int
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// script judges shell text and returns its output, as far as that is known.
func (r *reader) script(text, stdin string) (stdout string) {
	if strings.Contains(text, untrusted) {
		r.hit(remoteScript, "runs what it downloads")
	}
	r.nested(len(text), func() {
		if isPlainCommand(text) {
			if argv := strings.Fields(text); !r.doubtful || !isProse(argv) {
				stdout = r.run(argv, stdin)
			}
			return
		}
		if len(text) > maxScript {
			r.giveUp()
			return
		}
		stmts, rest := parse(text)
		stdout = r.statements(stmts, stdin)
		if rest != "" {
			r.unparsed(rest)
		}
		if isWindowsCommand(text) {
			r.roughly(text)
		}
	})
	return stdout
}

// isPlainCommand is true of words that need no parser.
func isPlainCommand(text string) bool {
	first := true
	for i := range len(text) {
		switch c := text[i]; {
		case isLetter(c) || c >= '+' && c <= ':' || c == '_' || c == '~' || c == '@' || c == '*' || c == '=' && !first:
		case c == ' ' && i > 0:
			if first && (syntax.IsKeyword(text[:i]) || oneOf(text[:i], "export", "declare", "local", "readonly")) {
				return false
			}
			first = false
		default:
			return false
		}
	}
	return true
}

// parse returns the statements before the first error, and the text from there on.
func parse(text string) (stmts []*syntax.Stmt, rest string) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	failed := false
	for stmt, err := range parser.StmtsSeq(strings.NewReader(text)) {
		if failed = failed || err != nil; !failed {
			stmts = append(stmts, stmt)
		}
	}
	if !failed {
		return stmts, ""
	}
	if len(stmts) == 0 {
		return nil, text
	}
	// The last one may be waiting for a here-document that never ended.
	return stmts[:len(stmts)-1], text[min(int(stmts[len(stmts)-1].Pos().Offset()), len(text)):]
}

// unparsed judges a script that bash would refuse, since another shell may not.
func (r *reader) unparsed(text string) {
	if r.doubtful {
		text, _, _ = strings.Cut(text, "\n")
	}
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		stmts, rest := parse(line)
		r.statements(stmts, "")
		r.roughly(rest)
	}
}

func (r *reader) statements(stmts []*syntax.Stmt, stdin string) string {
	if len(stmts) == 1 {
		return r.statement(stmts[0], stdin)
	}
	var stdout strings.Builder
	for _, stmt := range stmts {
		if text := r.statement(stmt, stdin); stdout.Len() < maxScript {
			stdout.WriteString(text)
		}
	}
	return stdout.String()
}

func (r *reader) statement(s *syntax.Stmt, stdin string) (stdout string) {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && r.doubtful && isSentence(call.Args) {
		return unknown
	}
	if r.treeDepth >= maxTreeDepth {
		r.giveUp()
		return unknown
	}
	r.treeDepth++
	if s.Background {
		r.forks++
	}
	stdin, saved := r.redirects(s.Redirs, stdin)
	stdout = r.command(s.Cmd, stdin)
	for _, name := range saved {
		r.save(name, stdout)
	}
	if s.Background {
		r.forks--
	}
	r.treeDepth--
	return stdout
}

func (r *reader) command(cmd syntax.Command, stdin string) (stdout string) {
	switch cmd := cmd.(type) {
	case nil:
		return stdin
	case *syntax.CallExpr:
		argv := r.fields(cmd.Args)
		r.assign(cmd.Assigns)
		return r.run(argv, stdin)
	case *syntax.DeclClause:
		r.assign(cmd.Assigns)
		r.assign(cmd.Args)
	case *syntax.BinaryCmd:
		return r.chain(cmd, stdin)
	case *syntax.Block:
		return r.statements(cmd.Stmts, stdin)
	case *syntax.Subshell:
		r.apart(func() { stdout = r.statements(cmd.Stmts, stdin) })
	case *syntax.FuncDecl:
		r.declare(cmd)
	case *syntax.ForClause:
		r.loop(cmd, stdin)
		return unknown
	default:
		r.branches++
		r.within(cmd, stdin)
		r.branches--
		return passOn(stdin)
	}
	return stdout
}

// chain reads a && b | c without recursion, as it may be very long.
func (r *reader) chain(last *syntax.BinaryCmd, stdin string) string {
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		inner, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || len(left.Redirs) > 0 || isPipe(inner) != isPipe(last) {
			break
		}
		links = append(links, inner)
	}
	if isPipe(last) {
		r.forks++
		defer func() { r.forks-- }()
	}
	stdout := r.statement(links[len(links)-1].X, stdin)
	for _, link := range slices.Backward(links) {
		switch {
		case isPipe(link):
			stdout = r.statement(link.Y, stdout)
		case link.Op == syntax.OrStmt:
			r.branches++
			dir := r.dir
			r.statement(link.Y, stdin)
			r.dir = dir
			r.branches--
		default:
			if text := r.statement(link.Y, stdin); len(stdout) < maxPath {
				stdout += text
			}
		}
	}
	return stdout
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// within judges every command inside a node whose own meaning does not matter.
func (r *reader) within(node syntax.Node, stdin string) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil:
			r.treeDepth--
			return false
		case *syntax.Stmt:
			r.statement(node, stdin)
			return false
		}
		if r.treeDepth >= maxTreeDepth {
			r.giveUp()
			return false
		}
		r.treeDepth++
		return true
	})
}

// apart reads something whose variables and folder do not outlast it.
func (r *reader) apart(read func()) {
	dir, kept := r.dir, len(r.undo)
	read()
	for _, c := range slices.Backward(r.undo[kept:]) {
		if r.variables[c.name] = c.old; !c.existed {
			delete(r.variables, c.name)
		}
	}
	r.dir, r.undo = dir, r.undo[:kept]
}

// mayReplay reports whether there is room to read a node that many times more.
func (r *reader) mayReplay(node syntax.Node, times int) bool {
	size := times * int(node.End().Offset()-node.Pos().Offset())
	if r.replayed+size > maxReplayed || r.treeDepth > 32 || r.nesting > maxNesting/2 {
		return false
	}
	r.replayed += size
	return true
}

func (r *reader) loop(loop *syntax.ForClause, stdin string) {
	each, ok := loop.Loop.(*syntax.WordIter)
	if !ok || each.Name == nil {
		r.within(loop, stdin)
		return
	}
	items := r.fields(each.Items)
	if len(items) == 0 {
		items = []string{unknown}
	} else if !r.mayReplay(loop, len(items)-1) {
		items = []string{strings.Join(items, " ")}
	}
	for _, item := range items {
		r.set(each.Name.Value, item)
		r.statements(loop.Do, stdin)
	}
}

func (r *reader) declare(function *syntax.FuncDecl) {
	if function.Name == nil || function.Body == nil {
		r.within(function, "")
		return
	}
	outer, name := r.declaring, function.Name.Value
	delete(r.functions, name)
	r.branches++
	r.declaring = declaration{name: name, branches: r.branches, forks: r.forks}
	r.apart(func() {
		r.setArguments(nil)
		r.statement(function.Body, "")
	})
	if r.declaring.spawned >= 2 {
		r.hit(destructive, "fork bomb "+name+"()")
	}
	r.branches--
	r.declaring = outer
	if r.functions == nil {
		r.functions = map[string]*syntax.Stmt{}
	}
	r.functions[name] = function.Body
}

// callFunction reads a function of the script again, now with its arguments.
func (r *reader) callFunction(argv []string, stdin string) {
	if d := &r.declaring; argv[0] == d.name && r.branches == d.branches && r.forks > d.forks {
		d.spawned++
	}
	body := r.functions[argv[0]]
	if body == nil || !r.mayReplay(body, 1) {
		return
	}
	delete(r.functions, argv[0]) // no recursion
	dir := r.dir
	r.setArguments(argv[1:])
	r.statement(body, stdin)
	r.setArguments(nil)
	if r.functions[argv[0]] = body; r.dir != dir {
		r.dir = "/" + unknown
	}
}

func (r *reader) changeDir(name string) {
	r.dir = clean(r.absolute(name))
	if len(r.dir) > maxPath {
		r.dir = "/" + unknown
	}
}
