package claude

import (
	"time"

	"clew/reader/jsonl"
	"clew/reader/kit"
)

// A recordKind is a record's type. Those from userRecord to progressRecord are links of the chain.
type recordKind uint8

const (
	unknownRecord recordKind = iota
	userRecord
	assistantRecord
	attachmentRecord
	systemRecord
	progressRecord
	queueRecord
	continuedRecord
	sideRecord // any other that is known, and no part of the thread
)

func kindOf(recordType []byte) recordKind {
	switch string(recordType) {
	case "user":
		return userRecord
	case "assistant":
		return assistantRecord
	case "attachment":
		return attachmentRecord
	case "system":
		return systemRecord
	case "progress":
		return progressRecord
	case "queue-operation":
		return queueRecord
	case "continued-in":
		return continuedRecord
	case "custom-title", "ai-title", "agent-name", "agent-color", "agent-setting", "summary", "last-prompt",
		"relocated", "cost-state", "api-request", "api-request-blob", "api-request-shape", "file-history-snapshot",
		"file-history-delta", "mode", "permission-mode", "tools-used", "atis-latch", "pr-link", "tag",
		"worktree-state", "fork-context-ref", "api-request-route", "call-started", "attribution-snapshot",
		"content-replacement", "task-summary", "speculation-accept", "bridge-session", "frame-link", "isolation-latch":
		return sideRecord
	}
	return unknownRecord
}

// An envelope holds the top-level fields that decide what a record is. It lasts only for the visit.
type envelope struct {
	members                  jsonl.Members
	recordType               []byte
	kind                     recordKind
	sidechain, meta, summary bool
	apiError                 bool
}

var envelopeFields = jsonl.KeysOf("type", "uuid", "parentUuid", "timestamp", "message", "origin", "toolUseResult",
	"requestId", "isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage", "attachment", "subtype")

func (e *envelope) read(r *jsonl.Record) {
	e.members = r.Root().Pick(envelopeFields)
	m := &e.members
	e.recordType = m.At(0).Bytes()
	e.kind = kindOf(e.recordType)
	e.sidechain, e.meta, e.summary, e.apiError = m.At(8).IsTrue(), m.At(9).IsTrue(), m.At(10).IsTrue(), m.At(11).IsTrue()
}

func (e *envelope) uuid() jsonl.Value          { return e.members.At(1) }
func (e *envelope) parent() jsonl.Value        { return e.members.At(2) }
func (e *envelope) timestamp() jsonl.Value     { return e.members.At(3) }
func (e *envelope) message() jsonl.Value       { return e.members.At(4) }
func (e *envelope) origin() jsonl.Value        { return e.members.At(5) }
func (e *envelope) toolUseResult() jsonl.Value { return e.members.At(6) }
func (e *envelope) request() jsonl.Value       { return e.members.At(7) }
func (e *envelope) attached() jsonl.Value      { return e.members.At(12) }
func (e *envelope) subtype() jsonl.Value       { return e.members.At(13) }

// isLinked reports whether the record has a parentUuid, if only a null one.
func (e *envelope) isLinked() bool { return e.members.Has(2) }

// isMessage reports whether the record is part of the conversation itself.
func (e *envelope) isMessage() bool {
	if e.kind == userRecord {
		return !e.meta || string(e.origin().Get("kind").Bytes()) == "channel"
	}
	return e.kind == assistantRecord
}

// timeOf is parseTime for a value, and quicker on the usual form, which has no more than milliseconds.
func timeOf(v jsonl.Value) time.Time {
	if len(v.Escaped()) == len("2026-01-02T03:04:05.678Z") {
		return kit.FromMillis(v.UnixMilli())
	}
	return parseTime(v.Bytes())
}

// parseTime returns the zero time for what is not a time.
func parseTime(text []byte) time.Time {
	if t := jsonl.ParseTime(string(text)); t.UnixMilli() != 0 {
		return t
	}
	return time.Time{}
}
