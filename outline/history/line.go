package history

import (
	"context"
	"slices"
	"strings"

	"clew/reader/catalog"
	"clew/thread"
	"clew/thread/patch"
	"clew/thread/secrets"
)

// A Line is one line of a file, and the change that wrote it.
type Line struct {
	Number int
	Text   string // masked if the catalog redacts
	OnDisk bool   // Number counts the lines of the file as it is now, and not as it was last recorded
	Owner  *catalog.Session
	Op     *Operation // nil if no recorded change wrote it
	// ByText says that the line could not be followed from version to version, and that Op is only
	// the latest change that added the same text.
	ByText bool
	// Words are the person's last before Op. Where those are an answer or only a few, the request
	// before them comes first.
	Words []Prompt
}

// BlameLine finds the change that wrote a line, counted from 1. onDisk is the file's text now, or nil
// if it is gone. The filter chooses where the history ends.
func BlameLine(ctx context.Context, stores *catalog.Catalog, filter catalog.Filter, q Query, number int, onDisk *string) (*Line, error) {
	q.Ops, q.Below = nil, false
	r := newReplay(stores, q)
	steps := r.stepsOf(ctx, q)
	end := Point{Filter: filter}
	steps = steps[:end.count(ctx, steps)]
	var origins lineOrigins
	last := r.run(ctx, q, steps, origins.take)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !slices.ContainsFunc(steps, func(s step) bool { return s.cause == "" }):
		return nil, nil
	case onDisk != nil:
		origins.become(*onDisk, nil)
	case !last.known || last.fromLine > 1:
		return nil, catalog.NotFound("%s is not on this machine and its whole text was never recorded, so line %d is not known. "+
			"Without :%[2]d, blame lists the sessions that touched it.", q.Paths[0], number)
	}
	lines := slices.Collect(strings.Lines(origins.text))
	if number > len(lines) {
		return nil, catalog.NotFound("%s has %s, so there is no line %d.", q.Paths[0], thread.Plural(len(lines), "line"), number)
	}
	line := &Line{Number: number, Text: strings.TrimRight(lines[number-1], "\r\n"), OnDisk: onDisk != nil}
	wrote := origins.steps[number-1]
	if wrote == nil {
		wrote = latestToAdd(steps, line.Text)
		line.ByText = wrote != nil
	}
	if masked := stores.Mask(origins.text); masked != origins.text {
		line.Text = maskedLine(masked, line.Text, stores.Mask)
	}
	if wrote == nil {
		return line, nil
	}
	var err error
	line.Owner, line.Op = wrote.found, &wrote.Operation
	line.Words, err = wordsBefore(ctx, line.Owner, line.Op)
	return line, err
}

// maskedLine returns a line as it stands in its masked file. One that is inside a secret of several
// lines does not show that by itself.
func maskedLine(file, line string, mask func(string) string) string {
	if alone := mask(line); strings.Contains(file, alone) {
		return alone
	}
	return secrets.Redacted
}

// lineOrigins follows the lines of a file through its versions.
type lineOrigins struct {
	text  string
	steps []*step // for each line; nil for one that was only found there
}

func (o *lineOrigins) take(s *step, after *state) {
	if !s.changes() || s.MovedTo != "" && s.Hunks == "" {
		o.become(after.text, nil)
		return
	}
	if s.Before != nil {
		o.become(*s.Before, nil)
	}
	o.become(after.text, s)
}

// become moves on to a text whose new lines a step wrote.
func (o *lineOrigins) become(text string, by *step) {
	text = patch.AsShown(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	var steps []*step
	for _, from := range patch.Align(o.text, text) {
		if from < 0 {
			steps = append(steps, by)
		} else {
			steps = append(steps, o.steps[from])
		}
	}
	o.text, o.steps = text, steps
}

// latestToAdd returns the latest edit that added a line, whatever its spacing. A line such as "}"
// says nothing of where it came from.
func latestToAdd(steps []step, text string) *step {
	const leastTelling = 6
	squeezed := func(line string) string { return strings.Join(strings.Fields(line), "") }
	text = squeezed(text)
	if len(text) < leastTelling {
		return nil
	}
	adds := func(line string) bool { return strings.HasPrefix(line, "+") && squeezed(line[1:]) == text }
	for i := len(steps) - 1; i >= 0; i-- {
		s := &steps[i]
		keptIt := s.Before != nil && strings.Contains(squeezed(*s.Before), text)
		if s.changes() && !keptIt && slices.ContainsFunc(patch.Lines(s.FileOp), adds) {
			return s
		}
	}
	return nil
}
