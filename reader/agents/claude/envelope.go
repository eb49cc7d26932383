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
	recordType                     []byte
	uuid, parent, timestamp        jsonl.Value
	message, origin, toolUseResult jsonl.Value
	request                        jsonl.Value
	kind                           recordKind
	linked                         bool // it has a parentUuid, if only a null one
	sidechain, meta, summary       bool
	apiError                       bool
}

var envelopeFields = jsonl.KeysOf("type", "uuid", "parentUuid", "timestamp", "message", "origin", "toolUseResult",
	"isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage", "requestId")

func (e *envelope) read(r *jsonl.Record) {
	var v [12]jsonl.Value
	r.Root().Pick(envelopeFields, v[:])
	e.recordType, e.uuid, e.parent, e.timestamp = v[0].Bytes(), v[1], v[2], v[3]
	e.message, e.origin, e.toolUseResult, e.request = v[4], v[5], v[6], v[11]
	e.sidechain, e.meta, e.summary, e.apiError = v[7].IsTrue(), v[8].IsTrue(), v[9].IsTrue(), v[10].IsTrue()
	e.kind, e.linked = kindOf(e.recordType), e.parent != jsonl.Value{}
}

// isMessage reports whether the record is part of the conversation itself.
func (e *envelope) isMessage() bool {
	if e.kind == userRecord {
		return !e.meta || string(e.origin.Get("kind").Bytes()) == "channel"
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
