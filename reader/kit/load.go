package kit

import (
	"cmp"
	"io/fs"
	"strings"

	"clew/reader/jsonl"
	"clew/reader/tools"
	"clew/thread"
)

// A step is all that loading an event takes beside its entry.
type step struct {
	place
	joined   []place
	subagent string
}

func stepOf(item *Item) step { return step{item.place, item.joined, item.Subagent} }

// A loader loads an event by decoding its records again and running the fills of its items.
type loader struct {
	session *Session
	records recordReader
	stepAt  func(ref int) (*thread.Entry, step, error)
	// The records last decoded for an event and for a part joined to one, since each may hold many.
	own, other decoded
}

type decoded struct {
	record
	out *Out // nil until there is a record
}

func newLoader(s *Session, records recordReader) *loader {
	return &loader{session: s, records: records}
}

func (l *loader) Close() error { return l.records.Close() }

func (l *loader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	entry, at, err := l.stepAt(ref)
	if err != nil {
		return thread.Event{}, err
	}
	return l.load(entry, at, detail)
}

// decode returns the decoded record that holds an item, keeping it in slot if it is new.
func (l *loader) decode(at place, slot *decoded) (*decoded, error) {
	switch {
	case l.own.out != nil && l.own.at == at.record:
		slot = &l.own
	case l.other.out != nil && l.other.at == at.record:
		slot = &l.other
	default:
		r, err := l.records.fetch(at.record)
		if err != nil {
			return nil, err
		}
		if slot.out == nil {
			slot.out = &Out{Session: l.session, purpose: loading}
		}
		slot.record = r
		slot.out.decode(r)
	}
	if items := slot.out.items; at.index < 0 || int(at.index) >= len(items) || items[at.index].Part != at.part {
		return nil, &fs.PathError{Op: "read", Path: l.session.Path, Err: jsonl.ErrChanged}
	}
	return slot, nil
}

// load takes kind, role, name and time from the entry, since Fix may have changed them.
func (l *loader) load(entry *thread.Entry, at step, detail thread.Detail) (thread.Event, error) {
	own, err := l.decode(at.place, &l.own)
	if err != nil {
		return thread.Event{}, err
	}
	later := own.out.fills[at.index]
	event := thread.Event{
		Kind: entry.Kind, Role: entry.Role, Name: entry.Name, Subagent: at.subagent,
		Time: later.time, UUID: later.uuid.Str(), Origin: own.origin,
	}
	if Millis(event.Time) != entry.UnixMilli {
		event.Time = FromMillis(entry.UnixMilli)
	}
	l.fill(&event, own.out, at.index, detail)
	for _, part := range at.joined {
		if part.part == IsResult && detail&thread.TextOnly != 0 && isWholeCall(event.Tool) {
			continue
		}
		other, err := l.decode(part, &l.other)
		if err != nil {
			return thread.Event{}, err
		}
		l.fill(&event, other.out, part.index, detail)
	}
	if event.Kind != thread.ToolCall && event.Tool != nil {
		if result := event.Tool.Result; result != nil {
			event.Text = cmp.Or(event.Text, result.Text)
		}
		event.Tool = nil
	}
	if event.Tool != nil && event.Tool.Followup == nil {
		tools.ReadFollowup(event.Name, event.Tool)
	}
	if event.IsLarge() {
		l.own, l.other, event.UUID = decoded{}, decoded{}, strings.Clone(event.UUID)
	}
	return event, nil
}

// isWholeCall is false for a shell call whose command or id only its result may tell.
func isWholeCall(tool *thread.Tool) bool {
	return tool != nil && (tool.Action != thread.Shell || tool.Command != "" && tool.CallID != "")
}

// fill runs the fill of one item.
func (l *loader) fill(event *thread.Event, out *Out, index int32, detail thread.Detail) {
	item, later := &out.items[index], out.fills[index]
	needTool := func() {
		if event.Tool == nil {
			event.Tool = l.session.Format.Tools.New(event.Name, item.ID, "")
		}
	}
	if item.Part == IsResult {
		needTool()
		if event.Tool.Result == nil {
			event.Tool.Result = &thread.Result{}
		}
		event.Tool.Result.Time = later.time
	}
	out.Detail = detail
	if later.fill != nil {
		later.fill(event)
	}
	if event.Kind == thread.ToolCall {
		needTool()
	}
}
