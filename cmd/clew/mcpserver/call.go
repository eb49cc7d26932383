package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"clew/cmd/clew/app"
	"clew/format"
	"clew/outline/budget"
	"clew/thread"
	"clew/thread/secrets"
)

const (
	defaultTokens   = 5000
	defaultSessions = 20
	// notesShare is the part of a budget, one in so many, that is kept for the request's notes.
	notesShare = 10
	// width lets a table or an outline row say more than a terminal's would.
	width = 160
)

// isFailure reports whether a call has failed. Finding nothing is not failing.
func isFailure(status app.Status) bool { return status != app.Done && status != app.NothingFound }

// run takes a call's arguments and runs its request, on the stores as they are now. It returns the
// output followed by as much of the notes as fits, or after a failure the notes alone.
func (c *call) run(ctx context.Context, options app.Options, given arguments) (string, app.Status) {
	err := c.take(given)
	tokens := cmp.Or(c.own.tokens, defaultTokens)
	if tokens < budget.Least {
		tokens = budget.Least
		err = app.Usagef("--tokens must be at least %d.", budget.Least)
	}
	if c.budget != nil {
		*c.budget = app.Budget{Tokens: max(tokens-tokens/notesShare, budget.Least), Given: true}
	}
	var output, written strings.Builder
	options.Sources = c.own.sources
	a := app.New(options, app.Frontend{Speller: c, Out: &output, Notes: &written, Width: width, SetsBudget: true})
	if c.isMarkdown {
		a.Printer.Format = format.Markdown
	}
	if err == nil {
		err = a.Do(ctx, c.request)
	}
	status := a.Finish(err)
	text, notes := output.String(), c.reword(written.String())
	if !options.Reveal {
		notes = secrets.Mask(notes)
	}
	if isFailure(status) {
		return within(notes, tokens), status
	}
	if c.budget == nil {
		// A note may say how far the lines can be trusted, so it is given room first.
		text = c.page(format.Clean(text), tokens-budget.Cost(within(notes, tokens/3))-2)
	}
	if notes := within(notes, tokens-budget.Cost(text)-1); notes != "" {
		text = strings.TrimPrefix(text+"\n"+notes, "\n")
	}
	return cmp.Or(text, "(none)"), status
}

// page returns the lines of a listing that the call asks for and the budget holds.
func (c *call) page(output string, tokens int) string {
	lines := slices.Collect(strings.Lines(output))
	for i := 0; c.printsNotes && i < len(lines); i++ {
		lines[i] = c.rewordLine(lines[i])
	}
	headerLines := min(c.headerLines, len(lines))
	header, rows := strings.Join(lines[:headerLines], ""), lines[headerLines:]
	skip := min(max(c.own.skip, 0), len(rows))
	rows = rows[skip:]
	most := len(rows)
	if c.Offers("limit") {
		most = min(most, max(cmp.Or(c.own.limit, defaultSessions), 1))
	}
	more := func(n int) string {
		if n == len(rows) {
			return ""
		}
		c.own.skip = skip + n
		return fmt.Sprintf("… %s omitted\n… continue with: %s\n", thread.Plural(len(rows)-n, "more line"), c)
	}
	shown := func(n int) string { return header + strings.Join(rows[:n], "") }
	fits := func(n int) bool { return budget.Cost(shown(n)+more(n)) <= tokens }
	n := max(budget.Most(most, fits), min(most, 1))
	if fits(n) {
		return shown(n) + more(n)
	}
	end := "\n… the rest of this line needs more tokens\n" + more(n)
	return within(shown(n), tokens-budget.Cost(end)) + end
}

// within returns as much of the start of a text as a budget holds.
func within(text string, tokens int) string {
	runes := []rune(strings.TrimSpace(text))
	cut := func(n int) string {
		if n == len(runes) || n == 0 {
			return string(runes[:n])
		}
		return string(runes[:n]) + "…"
	}
	return cut(budget.Most(len(runes), func(n int) bool { return budget.Cost(cut(n)) <= tokens }))
}
