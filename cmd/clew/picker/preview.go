package picker

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"clew/format"
	"clew/outline"
	"clew/outline/history"
	"clew/reader"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
)

const (
	// restingTime is how long the cursor rests on a row before its thread is opened.
	restingTime = 15 * time.Millisecond
	// previewLength bounds each text of a preview, in characters.
	previewLength = 4000
	// How many characters stand before a match, in a preview and in a row.
	passageLead, glimpseLead = 90, 12
	labelWidth               = len("Request  ")
)

// A preview is where a session stands.
type preview struct {
	request, reply string
	messages       int
	changed, read  []string // files, the latest first
	problem        string
}

// A passage is the first place where a session's content matches.
type passage struct {
	found *catalog.Session
	ref   int
	label string
	query *search.Query
	// The match with some words before it, and all that follows.
	before, rest string
}

func (m *model) passageOf(hit *search.Hit, query *search.Query) *passage {
	text := hit.Event.Text
	if tool := hit.Event.Tool; tool != nil {
		text = tool.Command + "\n" + tool.UserWords
	}
	text = m.Catalog.Mask(text)
	start, _ := query.Find(text)
	start = max(start, 0)
	before := format.Line(text[:start] + ".") // the stop keeps a space before the match
	return &passage{
		found: hit.Owner, ref: hit.Event.Ref, label: format.Line(thread.ShortToolName(outline.Label(&hit.Event))), query: query,
		before: strings.Clone(tail(strings.TrimSuffix(before, "."), passageLead)),
		rest:   thread.OneLine(text[start:], previewLength/8),
	}
}

// glimpse returns the passage as the end of a row.
func (p *passage) glimpse() string {
	text := tail(p.before, glimpseLead) + format.Line(p.rest)
	return paint(text, 0, findAll(text, p.query), faint).text
}

// open rebuilds a thread, masked if the picker masks. The caller closes it.
func (m *model) open(ctx context.Context, found *catalog.Session, subagent *thread.Subagent) (*catalog.Thread, error) {
	c, err := found.Open(ctx, subagent, reader.Options{})
	return c, err
}

func (l *list) loadPreview(r *row) {
	l.previewing.stop()
	if r == nil || r.preview != nil && r.preview.read != nil {
		return
	}
	dirs := l.dirs(r.session)
	l.start(&l.previewing, restingTime, func(ctx context.Context, apply applier) error {
		p, err := l.lastTurn(ctx, r.found)
		if err == nil {
			apply(func() { r.preview = new(p) })
		}
		whole := p
		if err == nil {
			err = whole.addFiles(ctx, r.found, dirs)
		}
		if err != nil {
			whole.problem = err.Error()
		}
		apply(func() { r.preview = &whole })
		return nil
	})
}

func (m *model) lastTurn(ctx context.Context, found *catalog.Session) (p preview, err error) {
	c, err := m.open(ctx, found, nil)
	if err != nil {
		return p, err
	}
	defer c.Close()
	messages, err := c.Select(thread.Selection{Kinds: []thread.Kind{thread.Message}})
	p.messages = len(messages)
	// A reply from before the last request would pass for the answer to it.
	for i := len(messages) - 1; i >= 0 && p.request == "" && err == nil; i-- {
		text := &p.reply
		if c.Entry(messages[i]).Role == thread.User {
			text = &p.request
		}
		if *text == "" {
			var event thread.Event
			event, err = c.Load(messages[i], thread.Plain)
			*text = thread.OneLine(event.Text, previewLength)
		}
	}
	return p, err
}

// addFiles sets both lists of files, to an empty one if there are none.
func (p *preview) addFiles(ctx context.Context, found *catalog.Session, dirs outline.Dirs) error {
	const mostFiles = 100
	ops, err := history.OfSession(ctx, found, nil, nil, reader.Ignore)
	p.changed, p.read = []string{}, []string{}
	seen := map[string]bool{}
	for _, reads := range []bool{false, true} {
		files := &p.changed
		if reads {
			files = &p.read
		}
		for _, op := range slices.Backward(ops) {
			if (op.Op == thread.OpRead) == reads && !seen[op.Path] && len(*files) < mostFiles {
				*files, seen[op.Path] = append(*files, dirs.Short(op.Path)), true
			}
		}
	}
	return err
}

// A section is a labelled part of a preview.
type section struct {
	label string
	lines []string
}

func (l *list) drawPreview(r *row, width, height int) []string {
	s, p := r.session, r.preview
	var sections []section
	add := func(label string, how style, text string, query *search.Query) {
		if text != "" {
			sections = append(sections, section{how.on(cell(label, labelWidth)), texts(wrap(text, width-labelWidth, plain, query))})
		}
	}
	if found := l.passages[r.found]; found != nil {
		add("Match", yellow, fmt.Sprintf("#%d %s: %s%s", found.ref, found.label, found.before, found.rest), found.query)
	}
	var messages string
	if p != nil {
		messages = thread.Plural(p.messages, "message")
		add("Error", red, p.problem, nil)
		if l.passages[r.found] == nil || height > 20 {
			add("Request", user, p.request, nil)
			add("Reply", agent, p.reply, nil)
		}
		add("Changed", green, format.Line(strings.Join(p.changed, ", ")), nil)
		add("Read", faint, format.Line(strings.Join(p.read, ", ")), nil)
	}
	active := s.LastActivity.In(l.now().Location()).Format("Mon 2 Jan 2006 15:04")
	lines := []string{
		spread(bold.on(titleOf(s)), " "+faint.on(s.HexID), width),
		faint.on(format.Squeeze(dotted(l.place(s.Project), s.Branch, s.Source, s.Model), width)),
		faint.on(format.Squeeze(dotted(active, messages, strings.Join(s.Tags, ", ")), width)),
	}
	return append(lines, stack(sections, width, height-len(lines))...)
}

// stack shares a height evenly among sections, as far as they need it.
func stack(sections []section, width, height int) (lines []string) {
	spaced := height >= 4*len(sections)
	if spaced {
		height -= len(sections)
	}
	shares := make([]int, len(sections))
	for round := range max(height, 0) {
		for i, s := range sections {
			if height > 0 && round < len(s.lines) {
				shares[i], height = shares[i]+1, height-1
			}
		}
	}
	for i, s := range sections {
		if spaced {
			lines = append(lines, "")
		}
		for n, text := range s.lines[:shares[i]] {
			if n == shares[i]-1 && n < len(s.lines)-1 {
				text = format.Cut(text+" …", width-labelWidth)
			}
			lines, s.label = append(lines, format.Pad(s.label, labelWidth)+text), ""
		}
	}
	return lines
}
