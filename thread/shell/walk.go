package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxDepth bounds the nesting of "sh -c".
const maxDepth = 4

// A walker flattens a syntax tree into commands.
type walker struct {
	commands []Command
	depth    int
	state
}

// state is what a subshell changes for itself alone.
type state struct {
	source            string
	dir               string
	errexit, pipefail bool
}

// A context is what a statement inherits from those around it.
type context struct {
	after, unless, from                   int
	decides, piped                        bool
	optional, captured, background, waits bool // waits: it is tested, so "set -e" does not apply
	writes                                []string
}

func (w *walker) last() int { return len(w.commands) - 1 }

func (w *walker) script(source string, c context) bool {
	file, ok := parseFile(source)
	if !ok {
		return false
	}
	outer := w.state
	w.source = source
	w.list(file.Stmts, c)
	w.state = outer
	return true
}

func (w *walker) list(statements []*syntax.Stmt, c context) {
	decides := c.decides
	for i, statement := range statements {
		exits := w.errexit && !c.waits
		c.decides = decides && (exits || i == len(statements)-1)
		before := w.last()
		w.statement(statement, c)
		if exits && w.last() > before && w.commands[w.last()].Decides {
			c.after = w.last()
		}
	}
}

func (w *walker) statement(s *syntax.Stmt, c context) {
	if s.Background || s.Negated {
		c.decides, c.background = false, c.background || s.Background
	}
	input := ""
	for _, r := range s.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = w.word(r.Hdoc)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			if target := w.word(r.Word); r.N == nil || r.N.Value == "1" || target != "/dev/null" {
				c.writes = append(slices.Clip(c.writes), target)
			}
		}
	}
	switch command := s.Cmd.(type) {
	case nil:
		w.add(nil, input, c)
	case *syntax.CallExpr:
		w.call(command, input, c)
	case *syntax.BinaryCmd:
		w.binary(command, c)
	case *syntax.Block:
		w.list(command.Stmts, c)
	case *syntax.Subshell:
		outer := w.state
		w.list(command.Stmts, c)
		w.state = outer
	case *syntax.TimeClause:
		if command.Stmt != nil {
			w.statement(command.Stmt, c)
		}
	case *syntax.TestClause:
		w.add([]string{"test"}, "", c)
	case *syntax.DeclClause:
		w.substitutions(command, c)
		w.add([]string{command.Variant.Value}, "", c)
	default:
		w.compound(command, c)
	}
}

// compound takes the statements of a branch, a loop or a function.
func (w *walker) compound(node syntax.Node, c context) {
	c.decides, c.optional = false, true
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, ok := inner.(*syntax.Stmt)
		if ok {
			w.statement(statement, c)
		}
		return !ok
	})
}

func (w *walker) binary(b *syntax.BinaryCmd, c context) {
	left, right := c, c
	switch b.Op {
	case syntax.AndStmt:
		left.waits = true
		w.statement(b.X, left)
		right.after = w.last()
	case syntax.OrStmt:
		left.decides, left.waits = false, true
		w.statement(b.X, left)
		right.unless = w.last()
	default:
		left.decides, left.piped = c.decides && w.pipefail, true
		w.statement(b.X, left)
		right.from, right.writes = w.last(), c.writes
	}
	w.statement(b.Y, right)
}

func (w *walker) call(call *syntax.CallExpr, input string, c context) {
	for _, assignment := range call.Assigns {
		w.substitutions(assignment, c)
	}
	if len(call.Args) == 0 {
		return
	}
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = w.word(word)
		if strings.ContainsAny(args[i], "(`") {
			w.substitutions(word, c)
		}
	}
	if script, ok := scriptOf(args); ok && w.depth < maxDepth {
		w.depth++
		parsed := w.script(script, c)
		w.depth--
		if parsed {
			return
		}
	}
	w.add(args, input, c)
	for _, assignment := range call.Assigns {
		if assignment.Name != nil {
			w.commands[w.last()].Env = append(w.commands[w.last()].Env, assignment.Name.Value+"="+w.word(assignment.Value))
		}
	}
	w.apply(args)
}

// scriptOf returns the script that a command hands to a shell.
func scriptOf(args []string) (string, bool) {
	if len(args) < 3 {
		return "", false
	}
	args = Unwrap(args)
	if len(args) < 3 || !strings.HasPrefix(args[1], "-") || strings.HasPrefix(args[1], "--") {
		return "", false
	}
	switch Program(args[0]) {
	case "sh", "bash", "zsh", "dash":
		return args[2], strings.HasSuffix(args[1], "c")
	}
	return "", false
}

// apply follows the commands that change how later ones run.
func (w *walker) apply(args []string) {
	switch {
	case (args[0] == "cd" || args[0] == "pushd") && len(args) > 1:
		to := args[len(args)-1]
		if path.IsAbs(to) || strings.IndexAny(to, "~$") == 0 || strings.Contains(to, ":") {
			w.dir = ""
		}
		w.dir = path.Join(w.dir, to)
	case args[0] == "set" && len(args) > 1:
		on := strings.HasPrefix(args[1], "-")
		if strings.Contains(args[1], "e") {
			w.errexit = on
		}
		if slices.Contains(args, "pipefail") {
			w.pipefail = on
		}
	}
}

func (w *walker) add(args []string, input string, c context) {
	w.commands = append(w.commands, Command{
		Args: args, Dir: w.dir, Writes: c.writes, Input: input, After: c.after, Unless: c.unless, From: c.from,
		Piped: c.piped, Decides: c.decides, Optional: c.optional, Captured: c.captured, Background: c.background,
	})
}

func (w *walker) substitutions(node syntax.Node, c context) {
	c.decides, c.captured, c.piped, c.from, c.writes = false, true, false, None, nil
	outer := w.state
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch inner := inner.(type) {
		case *syntax.CmdSubst:
			w.list(inner.Stmts, c)
		case *syntax.ProcSubst:
			w.list(inner.Stmts, c)
		default:
			return true
		}
		return false
	})
	w.state = outer
}

// word returns a word without its quotes.
func (w *walker) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return w.parts(word.Parts, false)
}

func (w *walker) parts(parts []syntax.WordPart, quoted bool) string {
	if len(parts) == 1 {
		return w.part(parts[0], quoted)
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(w.part(part, quoted))
	}
	return text.String()
}

func (w *walker) part(part syntax.WordPart, quoted bool) string {
	switch part := part.(type) {
	case *syntax.Lit:
		return unescape(part.Value, quoted)
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return w.parts(part.Parts, true)
	}
	from, to := int(part.Pos().Offset()), int(part.End().Offset())
	if from > to || to > len(w.source) {
		return ""
	}
	return w.source[from:to]
}

// unescape drops the backslashes that only quote. One before a letter stays, as in a Windows path.
func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	special := "\"$`\\"
	if !quoted {
		special += ` '()[]{}*?;&|<>#!`
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
