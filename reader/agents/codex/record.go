package codex

import (
	"cmp"
	"time"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// recordKind says what a record is to the thread.
type recordKind uint8

const (
	textEvent     recordKind = iota // an event that is only text; record.event says which
	echo                            // the display's copy of a message
	toolCall                        // record.id is the call's
	toolOutput                      // record.id is the call's
	toolFact                        // what the client noted about the call with record.id
	turnStart                       // record.turn is its id
	turnContext                     // record.settings apply from here on
	tokenCount                      // record.tokens are a running sum
	requestUsage                    // record.tokens are of the one request with record.id
	goalUpdate                      // the thread's goal, as a message of the person's
	threadName                      // record.name
	rollback                        // record.count turns were rewound
	sessionMeta                     // record.id is the thread's
	unknownRecord                   // record.name is its type
	unknownEvent                    // the same, but for the display only, so that it takes no ref
)

const noOrdinal = -1

// bulk names the values that make up nearly all of a large rollout, and are never looked into.
var bulk = []string{"replacement_history", "replacement_history_metadata", "retained_context", "image_url", "images"}

// A record is what the skeleton keeps of a line, or of one of the events on it. Its text stays in
// the file.
type record struct {
	kind        recordKind
	event       thread.Kind
	role        thread.Role
	action      thread.Action
	fact        factKind
	cannotMatch bool
	failed      bool // a fact says so; an output does not rule it out
	running     bool // an output says that the work with the id in link goes on
	completed   bool // an echo is an item_completed event
	needsEcho   bool // a message is the person's only if an echo repeats it
	count       int32
	digest      uint64 // of a prompt, its echo or a goal

	ordinal, millis int64
	name, id, turn  string
	link            string // the id or path of another agent, or the id of a process or script
	uuid            jsonl.Piece
	pieces          []piece
	settings        *turnSettings
	tokens          *tokenCounts
}

func (r *record) isPrompt() bool {
	return (r.kind == textEvent || r.kind == echo) && r.role == thread.User
}

// isConversation reports whether the record counts as activity.
func (r *record) isConversation() bool {
	return r.kind == toolCall || r.kind == toolOutput || r.kind == echo || r.kind == textEvent && r.event != thread.Extra
}

// turnSettings can change from turn to turn.
type turnSettings struct{ cwd, model, mode string }

// fillFrom takes what it lacks from other, which may be nil.
func (s *turnSettings) fillFrom(other *turnSettings) {
	if other != nil {
		*s = turnSettings{cmp.Or(s.cwd, other.cwd), cmp.Or(s.model, other.model), cmp.Or(s.mode, other.mode)}
	}
}

// An envelope is the top level of a line. A line of the bare layout is given the one it would have had.
type envelope struct {
	kind                         []byte
	ordinal                      int64
	timestamp, payload, metadata jsonl.Value
}

func openEnvelope(r *jsonl.Record) envelope {
	e := envelope{ordinal: noOrdinal}
	bareKind := ""
	for fields := r.Root().Fields(); fields.Next(); {
		switch string(fields.Key) {
		case "type":
			e.kind = fields.Value().Bytes()
		case "timestamp":
			e.timestamp = fields.Value()
		case "ordinal":
			e.ordinal = fields.Value().Int()
		case "payload":
			e.payload = fields.Value()
		case "metadata":
			e.metadata = fields.Value()
		case "instructions":
			bareKind = "session_meta"
		case "record_type":
			bareKind = "state"
		}
	}
	if !e.payload.Exists() {
		e.payload = r.Root()
		if e.kind != nil {
			e.kind = []byte("response_item")
		} else if bareKind == "state" || e.timestamp.IsString() {
			e.kind = []byte(bareKind)
		}
	}
	return e
}

func (e *envelope) time() time.Time { return kit.ParseTime(e.timestamp.String()) }

// A decoder turns one line into records.
type decoder struct {
	envelope
	line  *jsonl.Record
	yield func(record)
}

// decode yields the records of a line, judging it alone. It looks at no more than the start of a
// long string. Token counts are yielded only with usage.
func decode(line *jsonl.Record, usage bool, yield func(record)) {
	d := decoder{openEnvelope(line), line, yield}
	switch string(d.kind) {
	case "response_item":
		d.responseItem()
	case "event_msg":
		d.displayEvent(usage)
	case "compacted":
		summary := pieceOf(d.payload.Get("message"), summaryText)
		d.emit(record{event: thread.Compaction, uuid: d.payload.Get("window_id").Piece(), pieces: summary})
	case "turn_context":
		d.emit(record{kind: turnContext, settings: &turnSettings{
			cwd: d.payload.Get("cwd").String(), model: d.payload.Get("model").String(),
			mode: d.payload.Get("collaboration_mode", "mode").String(),
		}})
	case "session_meta":
		d.emit(record{kind: sessionMeta, id: d.payload.Get("id").String()})
	case "token_usage_record":
		if usage {
			counts := tokenCounts{readTokens(d.payload.Get("thread_token_usage")), readTokens(d.payload.Get("usage"))}
			d.emit(record{kind: requestUsage, id: d.payload.Get("response_id").String(), tokens: &counts})
		}
	case "inter_agent_communication":
		d.emit(record{name: string(d.kind), pieces: contentPieces(d.payload.Get("content"))})
	case "retained_context", "security_risk_score", "realtime_item":
		d.emit(record{name: string(d.kind)}) // it has always taken a ref
	case "state", "world_state", "inter_agent_communication_metadata":
	default:
		d.unknown(string(d.kind))
	}
}

func (d *decoder) emit(r record) {
	r.ordinal, r.millis, r.cannotMatch = d.ordinal, kit.Millis(d.time()), d.line.CannotMatch
	d.yield(r)
}

func (d *decoder) unknown(name string) {
	d.emit(record{kind: unknownRecord, name: cmp.Or(name, "untyped")})
}

func (d *decoder) responseItem() {
	item := d.payload
	switch kind := item.Get("type").Bytes(); string(kind) {
	case "message":
		d.message()
	case "agent_message":
		d.mail()
	case "reasoning":
		if pieces := append(contentPieces(item.Get("summary")), contentPieces(item.Get("content"))...); len(pieces) > 0 {
			d.emit(record{event: thread.Thinking, uuid: item.Get("id").Piece(), pieces: pieces})
		}
	case "function_call":
		d.call(item.Get("name").String(), item.Get("arguments"))
	case "custom_tool_call":
		d.call(item.Get("name").String(), item.Get("input"))
	case "local_shell_call":
		d.call("local_shell", item.Get("action"))
	case "web_search_call":
		d.call("web_search", item.Get("action"))
	case "tool_search_call":
		d.call("tool_search", item.Get("arguments"))
	case "image_generation_call":
		d.call("image_generation", item.Get("revised_prompt"))
	case "function_call_output", "custom_tool_call_output":
		d.output(item.Get("output"))
	case "tool_search_output":
		d.output(item.Get("tools"))
	case "context_compaction", "compaction_trigger":
		d.emit(record{name: string(kind)}) // it has always taken a ref
	case "additional_tools", "configuration_update", "ghost_snapshot", "compaction", "compaction_summary":
	default:
		d.unknown(string(kind))
	}
}
