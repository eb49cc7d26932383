package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/agents/opencode"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// filesTool names the call that stands for the paths of a manifest's files query.
const filesTool = "files"

// A row is one session of a database.
type row struct {
	*databases
	db          *sqlite.DB
	id, preview string // the id as the database has it
	location    reader.Location
	session     thread.Session
}

func (h *row) Location() reader.Location { return h.location }

func (h *row) Files(context.Context, reader.Scope) []string { return sqlite.Files(h.db.Path()) }

func (h *row) Describe(ctx context.Context) (thread.Session, error) {
	d, _ := h.read(ctx, true) // Open reports the trouble, and the row alone is enough to list
	session := h.session
	session.FirstPrompt = cmp.Or(kit.FirstPrompt(d.events), h.preview)
	return session, nil
}

func (h *row) Open(ctx context.Context, _ reader.Options) (*thread.Thread, error) {
	d, err := h.read(ctx, false)
	if err == nil && h.Queries.Files != "" {
		err = h.addFiles(ctx, &d)
	}
	if sqlite.IsCorrupt(err) {
		d.damaged++
	} else if err != nil {
		return nil, fmt.Errorf("manifest %s: %w", h.manifest, err)
	}
	for i := range d.events {
		d.events[i].Origin.Path = h.db.Path()
	}
	th := thread.FromEvents(d.events)
	th.Unknown = d.unknown
	if d.damaged > 0 {
		message := fmt.Sprintf("skipped rows of session %s that are damaged: %d", h.location.ID, d.damaged)
		th.Warnings = []thread.Warning{{Code: thread.WarnDamaged, Path: h.db.Path(), Message: message, Count: d.damaged}}
	}
	return th, nil
}

func (h *row) read(ctx context.Context, untilPrompt bool) (dialogue, error) {
	if h.Text == "" {
		return dialogue{}, nil
	}
	return query(ctx, h.db, "text", h.Text, []any{h.id}, func(d *dialogue, r sqlite.Row) error {
		before := len(d.events)
		if err := d.addRow(r, h.TextShape); err != nil {
			return err
		}
		for i := before; i < len(d.events); i++ {
			d.events[i].Time = h.timeIn(r, "time")
		}
		if untilPrompt && kit.FirstPrompt(d.events[before:]) != "" {
			return errStop
		}
		return nil
	})
}

// addFiles ends a thread with the files that no call has named. The query says only that they were
// touched, so no more is claimed than that they were read.
func (h *row) addFiles(ctx context.Context, d *dialogue) error {
	paths, err := query(ctx, h.db, "files", h.Queries.Files, []any{h.id}, func(paths *[]string, r sqlite.Row) error {
		if r.Index("path") < 0 {
			return errors.New("it gives no column named path")
		}
		*paths = append(*paths, column(r, "path"))
		return nil
	})
	named := map[string]bool{"": true}
	for _, event := range d.events {
		for i := 0; event.Tool != nil && i < len(event.Tool.Files); i++ {
			named[event.Tool.Files[i].Path] = true
		}
	}
	tool, input := &thread.Tool{Action: thread.Read, Result: &thread.Result{}}, []byte(`{"paths":[`)
	for _, path := range paths {
		if !named[path] {
			named[path], tool.Files = true, append(tool.Files, thread.FileOp{Path: path, Op: thread.OpRead})
			input = append(gjson.AppendJSONString(input, path), ',')
		}
	}
	if len(tool.Files) > 0 {
		tool.Input = append(input[:len(input)-1], "]}"...)
		d.events = append(d.events, thread.Event{Kind: thread.ToolCall, Name: filesTool, Tool: tool})
	}
	return err
}

// A dialogue is what the rows of a text query come to.
type dialogue struct {
	events  []thread.Event
	unknown thread.Counts
	damaged int
}

func (d *dialogue) addRow(r sqlite.Row, shape string) error {
	names := []string{"role", "text"}
	switch {
	case shape == shapeMessage:
		names = []string{"data"}
	case shape == shapePart:
		names = []string{"message_data", "part_data"}
	case r.Index("text") < 0 && r.Index("data") >= 0:
		names[1] = "data"
	}
	if slices.ContainsFunc(names, func(name string) bool { return r.Index(name) < 0 }) {
		return fmt.Errorf("it must give the column(s) %s", strings.Join(names, " and "))
	}
	first, last := column(r, names[0]), column(r, names[len(names)-1])
	switch {
	case shape != shapeMessage && shape != shapePart:
		d.addText(first, last)
	case last == "": // a message that was joined to no part
	case !jsonl.Valid(first) || !jsonl.Valid(last):
		d.damaged++
	case shape == shapePart:
		d.addPart(gjson.Get(first, "role").Str, gjson.Parse(last))
	default:
		for _, part := range gjson.Get(first, "parts").Array() {
			d.addPart(gjson.Get(first, "role").Str, part)
		}
	}
	return nil
}

func (d *dialogue) addText(role, text string) {
	event := thread.Event{Kind: thread.Message, Role: thread.User, Text: strings.TrimSpace(text)}
	switch {
	case event.Text == "":
		return
	case role == "assistant":
		event.Role = thread.Assistant
	case role != "user":
		d.unknown.Add(role)
		return
	}
	d.events = append(d.events, event)
}

func (d *dialogue) addPart(role string, part gjson.Result) {
	text := strings.TrimSpace(part.Get("text").Str)
	switch kind := part.Get("type").Str; {
	case kind == "tool":
		name, state := cmp.Or(part.Get("tool").Str, kind), part.Get("state")
		tool := opencode.ToolNames.New(name, part.Get("callID").Str, state.Get("input").Raw)
		failure, output, exit := state.Get("error").Str, state.Get("output"), int(state.Get("metadata.exit").Int())
		if failure != "" || output.Exists() {
			tool.Result = &thread.Result{Text: cmp.Or(failure, output.Str), Error: failure != "" || exit != 0, ExitCode: exit}
		}
		d.events = append(d.events, thread.Event{Kind: thread.ToolCall, Name: name, Tool: tool})
	case text == "":
	case kind == "reasoning":
		d.events = append(d.events, thread.Event{Kind: thread.Thinking, Text: text})
	case kind == "text" && part.Get("synthetic").Bool():
		d.events = append(d.events, thread.Event{Kind: thread.Extra, Name: "synthetic", Text: text})
	case kind == "text":
		d.addText(role, text)
	}
}
