package claude

import (
	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// A recordScan is the work on one record.
type recordScan struct {
	envelope
	record  *jsonl.Record
	out     *jsonl.Items[item]
	options *reader.Options
	base    item // what the record's items have in common
}

func (r *recordScan) add(it item) {
	r.out.Add(it)
	r.base.flags |= laterBlock
}

func (r *recordScan) addForm(f form) {
	it := r.base
	it.form = f
	r.add(it)
}

// screen rules out an item by the part of its record that holds it, where the scan has left that to be done for those that are searched.
func (r *recordScan) screen(it *item, holder jsonl.Value) {
	if r.options.DefaultFieldsOnly && r.options.Filter != nil {
		it.flags |= flagIf(r.options.Filter.Index(holder.Written()) < 0, cannotMatch)
	}
}

func (s *scanner) visit(record *jsonl.Record, out *jsonl.Items[item]) {
	r := recordScan{record: record, out: out, options: &s.options}
	r.read(record)
	if r.kind == sideRecord {
		return
	}
	r.base = item{
		id: hash(r.uuid().Bytes()), parent: hash(r.parent().Bytes()), unixMilli: r.timestamp().UnixMilli(), kind: r.kind,
	}
	r.base.flags = flagIf(!r.isLinked(), unlinked) | flagIf(r.sidechain, sidechain) | flagIf(record.CannotMatch, cannotMatch)
	switch r.kind {
	case userRecord:
		r.user()
	case assistantRecord:
		s.assistant(&r)
	case attachmentRecord:
		r.attachment()
	case systemRecord:
		r.system()
	case queueRecord:
		r.queueRow()
	case continuedRecord:
		r.base.key = hash(record.Get("continuedInSessionId").Bytes())
		r.addForm(continuation)
	case unknownRecord:
		r.base.name = s.intern(r.recordType)
		r.addForm(unknownType)
	}
	if r.base.flags&laterBlock == 0 {
		r.addForm(silent)
	}
}

var (
	messageFields = jsonl.KeysOf("content", "model", "id", "usage")
	contentField  = jsonl.KeysOf("content")
	outcomeFields = jsonl.KeysOf("taskId", "task", "error")
)

func (r *recordScan) user() {
	v := r.message().Pick(contentField)
	content := v.At(0)
	var s userText
	if content.IsString() {
		s.addText(content)
	}
	if !r.meta {
		r.base.link = thread.Step
	}
	for blocks, index := content.Objects(), int32(0); blocks.Next(); index++ {
		var b block
		b.read(blocks.Value())
		if string(b.blockType) == "tool_result" {
			r.result(&b, index)
		} else {
			s.addBlock(&b)
		}
	}
	hasResult := r.base.flags&laterBlock != 0
	if r.summary && !hasResult {
		r.addForm(summary)
		return
	}
	origin := r.origin().Get("kind").Bytes()
	s.from(origin, r.meta)
	switch {
	case hasResult && s.form == silent:
		return
	case hasResult && s.form == prompt && string(origin) != "human":
		s.form = injected // the client's note on the result
	case hasResult:
	case !r.meta || s.form == channelMessage:
		r.base.link = thread.Prompt
	case opensWith(s.text, "Caveat:") || opensWith(s.text, "<local-command-caveat>"):
		r.base.link = thread.Decoy // version 1.0 hangs every later command on the first caveat
	}
	if it := r.addUserText(s); it.form == prompt && r.options.DefaultFieldsOnly {
		r.noteText(&it, skimmed{text: skimPrompt(content)})
	}
}

func (r *recordScan) addUserText(s userText) item {
	it := r.base
	it.form = s.form
	r.screen(&it, r.record.Root())
	if s.form != injected || !r.meta {
		it.key = hash(s.text.Escaped())
	}
	if s.form == notification {
		it.task = uint32(hash([]byte(inTag(s.text.Peek().Str, "task-id"))))
	}
	r.add(it)
	return it
}

func (r *recordScan) result(b *block, index int32) {
	it := r.base
	it.form, it.block, it.key = result, index, hash(b.callID().Bytes())
	text := b.content()
	if blocks := text.Objects(); blocks.Next() {
		text = blocks.Value().Get("text")
	}
	// A server's tool reports failure inside its result.
	it.flags |= flagIf(b.failed() || b.content().IsObject(), mayFail) | flagIf(opensWith(text, spillOpening), spilled)
	v := r.toolUseResult().Pick(outcomeFields)
	if v.At(0).Exists() {
		it.task = uint32(hash(v.At(0).Bytes()))
	} else if v.At(1).Exists() {
		it.task = uint32(hash(v.At(1).Get("id").Bytes()))
	}
	it.flags |= flagIf(v.At(2).Exists(), mayFail)
	if it.flags&mayFail != 0 {
		r.screen(&it, r.record.Root())
	}
	r.add(it)
}

func (s *scanner) assistant(r *recordScan) {
	v := r.message().Pick(messageFields)
	content, model := v.At(0), v.At(1)
	r.base.link = thread.Step
	text := reply
	if r.apiError {
		text = apiError
	} else if opensWith(model, syntheticModel) {
		text = injected // such as "No response requested."
	} else if r.options.Usage && v.At(3).IsObject() {
		r.noteUsage(model, v.At(2), v.At(3))
	}
	if content.IsString() && !content.IsBlank() {
		r.addForm(text)
	}
	for blocks, index := content.Objects(), int32(0); blocks.Next(); index++ {
		var b block
		b.read(blocks.Value())
		it := r.base
		it.block = index
		switch string(b.blockType) {
		case "text":
			it.form = formIf(!b.text().IsBlank(), text)
		case "thinking":
			it.form = formIf(!b.text().IsBlank(), thinking)
		case "redacted_thinking":
			it.form = thinking
		case "tool_use", "server_tool_use", "mcp_tool_use":
			name := b.name().Bytes()
			it.form, it.key, it.name = call, hash(b.id().Bytes()), s.intern(name)
			if string(name) == "TaskUpdate" {
				it.task = uint32(hash(b.input().Get("taskId").Bytes()))
			}
		default:
			it.form = unknownBlock
			if b.callID().IsString() {
				r.result(&b, index)
				continue
			}
		}
		if r.options.DefaultFieldsOnly && (it.form == reply || it.form == call) {
			r.skimBlock(&it, &b, blocks.Value())
		}
		r.add(it)
	}
}

// syntheticModel is the model of replies that the client made up.
const syntheticModel = "<synthetic>"

func formIf(holds bool, f form) form {
	if holds {
		return f
	}
	return silent
}

func (r *recordScan) attachment() {
	body := r.attached()
	if string(body.Get("type").Bytes()) != "queued_command" {
		r.addForm(attachment)
		return
	}
	s, origin := userTextOf(body.Get("prompt")), body.Get("origin", "kind").Bytes()
	if len(origin) == 0 {
		origin = r.origin().Get("kind").Bytes()
	}
	if mode := body.Get("commandMode").Bytes(); string(mode) == "task-notification" {
		origin = mode
	}
	s.from(origin, r.meta || body.Get("isMeta").IsTrue())
	if r.base.unixMilli == 0 {
		r.base.unixMilli = body.Get("timestamp").UnixMilli()
	}
	r.base.flags |= absorbed
	r.base.name = uint32(hash(body.Get("source_uuid").Bytes()))
	r.addUserText(s)
}

func (r *recordScan) system() {
	switch string(r.subtype().Bytes()) {
	case "compact_boundary":
		r.base.link = thread.Boundary
		if r.base.parent == 0 {
			r.base.parent = hash(r.record.Get("logicalParentUuid").Bytes())
		}
		r.addForm(boundary)
	case "local_command":
		switch f := formOfString(r.record.Get("content")); f {
		case silent, injected:
			r.addForm(systemNote)
		case commandOutput, request:
			r.addForm(f)
		default:
			r.addForm(command)
		}
	default:
		r.addForm(systemNote)
	}
}

func (r *recordScan) queueRow() {
	switch reason := r.record.Get("reason").Bytes(); string(r.record.Get("operation").Bytes()) {
	case "enqueue":
		r.base.flags |= enqueued
	case "remove":
		r.base.flags |= flagIf(len(reason) == 0 || string(reason) == "absorbed_mid_turn", absorbed)
	}
	r.base.name = uint32(hash(r.record.Get("commandUuid").Bytes()))
	content := r.record.Get("content")
	if !content.Exists() {
		r.addForm(emptyQueueRow)
		return
	}
	s := userTextOf(content)
	s.from(r.origin().Get("kind").Bytes(), r.meta)
	r.addUserText(s)
}
