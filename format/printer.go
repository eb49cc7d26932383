// Package format prints results: as text, JSON, Markdown or HTML, to a width and within a token
// budget. Each result is a type here, which holds or is handed all that it shows.
//
// Transcript text is untrusted. Whatever prints it passes it through Clean or Line, or encodes it
// with this package's JSON, so that it cannot drive a terminal or pass for our own framing.
package format

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"
	"unicode/utf8"

	"clew/outline"
	"clew/outline/budget"
	"clew/thread"
)

// Format is the value of --format.
type Format string

// The formats that every command has.
const (
	Text   Format = "text"
	JSON   Format = "json"
	NDJSON Format = "ndjson"
)

// IsJSON reports whether the format is JSON or NDJSON.
func (f Format) IsJSON() bool { return f == JSON || f == NDJSON }

// A Result is the outcome of a request. The Printer keeps any error in writing it.
type Result interface {
	Print(p *Printer)
}

// A PagedResult can be cut to a budget of tokens, of which 0 is no bound. If that leaves something
// out, next is the request that continues, as its reader spells it.
type PagedResult interface {
	PrintPage(p *Printer, tokens int) (next string, err error)
}

// DefaultWidth is the width of output that does not go to a terminal.
const DefaultWidth = 120

// A Printer writes one command's output. After a failed write it writes no more, and Err says why.
type Printer struct {
	Out    io.Writer
	Format Format
	Width  int
	Color  bool
	Zone   *time.Location // of the dates in listings; nil is UTC
	Home   string         // shown as "~" in the paths of calls
	// Warnings returns those so far, for JSON output. It may be nil.
	Warnings func() []thread.Warning
	// Room says how much of what surrounds the content is printed. See Within.
	Room Room

	err      error
	listOpen bool
	listed   int
	finished bool // a whole JSON document has been written
}

// Room is how much a token budget leaves for what surrounds the content.
type Room uint8

// The sizes, from the one without a budget down.
const (
	Ample Room = iota
	Lean       // titles and prompts in front matter are shortened
	Bare       // only what names the session and the events, and JSON is not indented
)

// Err returns the first error in writing.
func (p *Printer) Err() error { return p.err }

// Print writes text that is already safe.
func (p *Printer) Print(text string) {
	for chunk := range chunks(text) {
		if p.err == nil {
			_, p.err = io.WriteString(p.Out, chunk)
		}
	}
}

// chunkSize bounds what is copied at once to escape or write a text.
const chunkSize = 64 << 10

// chunks yields a text in parts that cut no character.
func chunks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for len(text) > chunkSize {
			end := chunkSize
			for end > chunkSize-utf8.UTFMax && !utf8.RuneStart(text[end]) {
				end--
			}
			if !utf8.RuneStart(text[end]) {
				end = chunkSize
			}
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
		yield(text)
	}
}

// Printf is Print with formatting.
func (p *Printer) Printf(format string, args ...any) { p.Print(fmt.Sprintf(format, args...)) }

// Render returns what print would write.
func (p *Printer) Render(print func(*Printer)) string {
	var out strings.Builder
	trial := *p
	trial.Out = &out
	print(&trial)
	return out.String()
}

// Cost returns what print's output would take of a token budget.
func (p *Printer) Cost(print func(*Printer)) int { return budget.Cost(p.Render(print)) }

// frameShare is the part of a budget that may go to what surrounds the content.
const frameShare = 0.4

// Within sets Room to the largest at which frame, the output with the least content, leaves most
// of a budget free.
func (p *Printer) Within(budget int, frame func(*Printer)) {
	for p.Room = Ample; p.Room < Bare && float64(p.Cost(frame)) > frameShare*float64(budget); {
		p.Room++
	}
}

// errTooSmall says that not even the least output fits a budget.
var errTooSmall = errors.New("cannot hold the least output and the command that continues it; raise it")

func tooSmall(tokens int) error { return fmt.Errorf("--tokens %d %w", tokens, errTooSmall) }

// Dirs returns the folders against which a session's paths are shortened.
func (p *Printer) Dirs(session *thread.Session) outline.Dirs {
	return outline.Dirs{Project: session.Project, Home: p.Home}
}
