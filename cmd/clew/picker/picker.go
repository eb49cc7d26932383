// Package picker is the interactive front end: a list of sessions with a preview, and a view that
// reads one thread. It selects and searches with the functions that the commands call.
//
// One goroutine owns the model and never reads a store. All reading is done by jobs, whose results
// come back as messages and are dropped if the job has been replaced meanwhile. Transcript text
// reaches the screen only through format.Line or wrap, which clean it.
package picker

import (
	"cmp"
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"clew/reader"
	"clew/reader/catalog"
	"clew/search"
	"clew/search/meaning"
	"clew/thread"
)

// Options says what to list and what the keys may do.
type Options struct {
	Catalog *catalog.Catalog
	// Filter selects the sessions. Its Project or Trees, or else the current project, are the
	// scope that Tab leaves; the rest always holds.
	Filter catalog.Filter
	All    bool   // open on all projects
	Query  string // typed already
	Print  bool   // Enter chooses, and nothing can be started
	Color  bool
	Agents []reader.Source // those that a session can be handed to
	// Candidates, if set, returns what one search of content starts from, and what ends its use.
	Candidates func(context.Context) (search.CandidateSource, func())
	// TokenTable, if set, returns the table of a search by meaning, or nil.
	TokenTable func() (*meaning.Table, error)
	// Retag changes a session's tags in the labels file and in the given copy of it.
	Retag func(session *thread.Session, add, remove []string) error
	// Touched returns the test of whether a session touched a file, named as the user typed it.
	// project is the one that the picker opened on, or "".
	Touched func(path, project string) func(context.Context, *catalog.Session) bool
}

// An Action is what the user left the picker to do.
type Action uint8

// The actions.
const (
	Cancel Action = iota
	Print
	Resume
	Handoff
)

// A Choice is how the picker ended.
type Choice struct {
	Action  Action
	Address thread.Address
	Agent   string // the program to hand off to
}

// choose shows the picker on the terminal device, leaving standard output alone. When it returns the
// terminal is restored and no store is open.
func choose(ctx context.Context, options Options) (Choice, error) {
	in, out, err := tea.OpenTTY()
	if err != nil {
		return Choice{}, fmt.Errorf("the picker needs a terminal (%w). `clew sessions` and `clew search` do without", err)
	}
	defer in.Close()
	defer out.Close()
	// The profile is given because detecting one can start tmux.
	profile := colorprofile.ASCII
	if options.Color {
		profile = colorprofile.ANSI
	}
	m := newModel(ctx, options)
	program := tea.NewProgram(m, tea.WithInput(in), tea.WithOutput(out), tea.WithColorProfile(profile), tea.WithoutSignalHandler())
	// Quitting, unlike a killed program, also takes in the terminal's late replies.
	defer context.AfterFunc(ctx, program.Quit)()
	m.post = program.Send
	defer m.stopJobs()
	m.load()
	_, err = program.Run()
	return m.choice, cmp.Or(ctx.Err(), err)
}
