package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clew/cmd/clew/app"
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

// run takes a call's arguments and runs its request, on the stores as they are now. It returns the
// output, followed by as much of the notes as fits.
func (c *call) run(ctx context.Context, options app.Options, arguments map[string]any) (string, error) {
	err := c.take(arguments)
	tokens := cmp.Or(c.own.tokens, defaultTokens)
	if tokens < budget.Least {
		return "", fmt.Errorf("tokens must be at least %d", budget.Least)
	}
	room := max(tokens-tokens/notesShare, budget.Least)
	if c.budget != nil {
		*c.budget = app.Budget{Tokens: room, Given: true}
	}
	var output, written strings.Builder
	options.Sources = c.own.sources
	a := app.New(options, app.Frontend{Speller: c, Out: &output, Notes: &written, Width: width, SetsBudget: true})
	if err == nil {
		err = a.Do(ctx, c.request)
	}
	status := a.Finish(err)
	notes := c.reword(written.String())
	if !options.Reveal {
		notes = secrets.Mask(notes)
	}
	if ctx.Err() != nil || status != app.Done && status != app.NothingFound {
		return "", cmp.Or(ctx.Err(), errors.New(within(notes, tokens)))
	}
	text := output.String()
	if c.budget == nil {
		text = c.page(text, room)
	}
	if notes := within(notes, tokens-budget.Cost(text)-1); notes != "" {
		text = strings.TrimPrefix(text+"\n"+notes, "\n")
	}
	return cmp.Or(text, "(none)"), nil
}

// page returns the lines of a listing that the call asks for and the budget holds.
func (c *call) page(output string, tokens int) string {
	lines := slices.Collect(strings.Lines(output))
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
		return fmt.Sprintf("… %s omitted; continue with the same call and skip=%d\n", thread.Plural(len(rows)-n, "more line"), skip+n)
	}
	shown := func(n int) string { return header + strings.Join(rows[:n], "") }
	fits := func(n int) bool { return budget.Cost(shown(n)+more(n)) <= tokens }
	n := max(budget.Most(most, fits), min(most, 1))
	if fits(n) {
		return shown(n) + more(n)
	}
	return within(shown(n), tokens-budget.Cost(more(n))-1) + "\n" + more(n)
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
