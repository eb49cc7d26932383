package codex

import (
	"cmp"
	"context"
	"strconv"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// minUniqueID is the length below which the id of an item may be a mere counter.
const minUniqueID = 20

// A loader decodes steps. It keeps one file open, however many the thread runs through.
type loader struct {
	store  *store
	steps  []*step
	agents map[string]string // thread ids by agent path
	file   *jsonl.File
	err    error // the first of the current Load
}

func (l *loader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	s := l.steps[ref-1]
	l.err = nil
	event := thread.Event{
		Kind: s.event, Role: s.role, Name: s.name, Time: kit.FromMillis(s.millis),
		Origin: thread.Origin{Path: s.file.path, Line: int(s.line)},
	}
	event.UUID = l.value(s.located, s.uuid).Str
	if len(event.UUID) < minUniqueID {
		event.UUID = ""
		if s.turn != "" {
			event.UUID = s.turn + "/" + strconv.Itoa(int(s.inTurn))
		}
	}
	if s.call != nil {
		l.loadCall(s, &event, detail)
	} else {
		event.Text = l.text(s.located)
		l.linkNotice(s, &event)
	}
	return event, l.err
}

// linkNotice names the subagent that a notice is about.
func (l *loader) linkNotice(s *step, event *thread.Event) {
	switch {
	case s.event != thread.Notice || len(s.pieces) == 0:
	case s.pieces[0].form == notificationText:
		agent, status, _ := parseNotification(l.value(s.located, s.pieces[0].Piece).Str)
		event.Subagent, event.Status = cmp.Or(l.agents[agent], agent), status
	case s.pieces[0].form == reviewText:
		event.Subagent = l.store.reviewer(context.Background(), s.file, event.Time)
	default:
		event.Subagent = l.agents[s.link]
	}
}

// open makes a file the open one, and reports whether all is well.
func (l *loader) open(file *rollout) bool {
	if l.err == nil && (l.file == nil || l.file.Path != file.path) {
		_ = l.Close()
		l.file, l.err = jsonl.Open(file.path)
	}
	return l.err == nil
}

func (l *loader) text(p located) (text string) {
	if l.open(p.file) {
		text, l.err = fetchText(l.file, p.pieces)
	}
	return text
}

func (l *loader) value(p located, at jsonl.Piece) (value gjson.Result) {
	if l.open(p.file) {
		value, l.err = l.file.FetchPiece(at)
	}
	return value
}

func (l *loader) Close() error {
	file := l.file
	l.file = nil
	if file == nil {
		return nil
	}
	return file.Close()
}
