package claude

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

// A loader decodes the events at places.
type loader struct {
	files     []*jsonl.File
	placeOf   func(ref int) (place, error)
	assembled *assembler // holds the places until Close, unless they are stored
	// folders hold the spilled output of the session and of those that it continues.
	folders []string
	// agents returns the subagents that events may link to. It is called only when one might.
	agents func() *agentIndex
	texts  *keptTexts // nil until one is kept or wanted
	recent [2]*record // calls that share a record share that of their results too

	// If transient, an event lasts only until the next Load, so that the buffers of records are
	// reused, and a call has no Files.
	transient    bool
	spent, spare [][]byte // since this Load began, and before
}

// A record is a fetched record, taken apart in one pass.
type record struct {
	file                    int32
	span                    jsonl.Span
	buffer                  []byte
	json                    gjson.Result
	recordType, uuid        string
	time                    time.Time
	content                 gjson.Result // of a message, a mid-turn prompt, a queue row or a system record
	blocks                  []fetchedBlock
	attachment, toolOutcome gjson.Result
	denial, backgroundTask  string
}

func (l *loader) fetch(at blockSpan) (*record, error) {
	for i, r := range l.recent {
		if r != nil && r.span == at.span && r.file == at.file {
			l.recent[0], l.recent[i] = r, l.recent[0]
			return r, nil
		}
	}
	r := &record{file: at.file, span: at.span}
	if last := len(l.spare) - 1; last >= 0 {
		r.buffer, l.spare = l.spare[last], l.spare[:last]
	}
	fetched, err := l.files[at.file].FetchRecord(at.span, &r.buffer)
	if err != nil {
		return nil, err
	}
	r.read(fetched)
	if l.transient && l.recent[1] != nil {
		l.spent = append(l.spent, l.recent[1].buffer)
	}
	l.recent = [2]*record{r, l.recent[0]}
	return r, nil
}

var loadedFields = jsonl.KeysOf(
	"type", "uuid", "timestamp", "message", "content", "attachment", "toolUseResult", "toolDenialKind")

func (r *record) read(fetched *jsonl.Record) {
	r.json = fetched.Root().Peek()
	v := fetched.Root().Pick(loadedFields)
	r.recordType, r.uuid, r.time = jsonl.Borrow(v.At(0).Bytes()), v.At(1).String(), timeOf(v.At(2))
	message, content, attachment := v.At(3), v.At(4), v.At(5)
	r.toolOutcome, r.denial = v.At(6).Peek(), v.At(7).String()
	r.backgroundTask = v.At(6).Get("backgroundTaskId").String()
	switch r.recordType {
	case "user", "assistant":
		content = message.Get("content")
	case "attachment":
		content = attachment.Get("prompt")
		if r.time.IsZero() && string(attachment.Get("type").Bytes()) == "queued_command" {
			r.time = parseTime(attachment.Get("timestamp").Bytes())
		}
	}
	r.content, r.attachment = content.Decode(), attachment.Peek()
	for blocks := content.Objects(); blocks.Next(); {
		var b block
		b.read(blocks.Value())
		whole := fetchedBlock{
			Result: blocks.Value().Peek(), input: b.input().Peek(), content: b.content().Decode(), failed: b.failed(),
		}
		if r.recordType == "assistant" {
			whole.text, whole.name = b.text().Decode().Str, jsonl.Borrow(b.name().Bytes())
		}
		r.blocks = append(r.blocks, whole)
	}
}

// A fetchedBlock has at hand its long members, which gjson would walk through for each that is asked for.
type fetchedBlock struct {
	gjson.Result
	input, content gjson.Result
	text           string // of the model
	name           string // of a tool, as the scan read it
	failed         bool
}

func (r *record) block(at blockSpan) fetchedBlock {
	if int(at.block) < len(r.blocks) {
		return r.blocks[at.block]
	}
	return fetchedBlock{}
}

func (l *loader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	l.spare, l.spent = append(l.spare, l.spent...), l.spent[:0]
	p, err := l.placeOf(ref)
	if err != nil {
		return thread.Event{}, err
	}
	var skimmed thread.Event
	if detail&thread.TextOnly != 0 && l.skim(&skimmed, p) {
		return skimmed, nil
	}
	return l.load(p, detail)
}

func (l *loader) load(p place, detail thread.Detail) (thread.Event, error) {
	r, err := l.fetch(p.own)
	if err != nil {
		return thread.Event{}, err
	}
	if kind := kindOf([]byte(r.recordType)); (kind == unknownRecord) != (p.form == unknownType) || kind > queueRecord {
		return thread.Event{}, &fs.PathError{Op: "read", Path: l.files[r.file].Path, Err: jsonl.ErrChanged}
	}
	entry := &entryOfForm[p.form]
	e := thread.Event{
		Kind: entry.Kind, Role: entry.Role, Name: entry.Name, UUID: r.uuid, Time: r.time, Origin: l.origin(p.own),
	}
	switch block := r.block(p.own); {
	case p.form == call:
		err = l.loadCall(&e, &p, block, detail)
	case p.form == boundary:
		err = l.loadSummary(&e, p.result)
	case p.form == result:
		e.Text = resultText(block.content)
	case p.form == attachment:
		e.Name, e.Text = cmp.Or(r.attachment.Get("type").Str, "attachment"), attachmentText(r.attachment)
	case p.form == systemNote:
		e.Name = cmp.Or(r.json.Get("subtype").Str, "system")
		e.Text = cmp.Or(strings.TrimSpace(r.content.Str), ownFields(r.json))
	case p.form == unknownType:
		e.Name, e.Text = cmp.Or(r.recordType, "unknown"), ownFields(r.json)
	case r.recordType == "assistant":
		loadBlock(&e, p.form, r, block)
	default:
		err = l.loadUserText(&e, &p, r)
	}
	if e.IsLarge() {
		l.recent = [2]*record{}
	}
	return e, err
}

func (l *loader) origin(at blockSpan) thread.Origin {
	return thread.Origin{Path: l.files[at.file].Path, Line: int(at.span.Line)}
}

func (l *loader) Close() (err error) {
	if l.texts != nil {
		l.texts.release()
		l.texts = nil
	}
	if l.assembled != nil {
		l.assembled.release()
		l.assembled = nil
	}
	for _, f := range l.files {
		err = errors.Join(err, f.Close())
	}
	return err
}

func (l *loader) loadSummary(e *thread.Event, at blockSpan) error {
	if !at.exists() {
		return nil
	}
	r, err := l.fetch(at)
	if err == nil {
		e.Text, e.Origin = wordsOf(summary, r.content), l.origin(at)
	}
	return err
}

// loadBlock decodes a block of the model's, other than a call.
func loadBlock(e *thread.Event, f form, r *record, block fetchedBlock) {
	switch blockType := block.Get("type").Str; {
	case !block.Exists():
		e.Text = strings.TrimSpace(r.content.Str)
	case blockType == "text" || blockType == "thinking":
		e.Text = strings.TrimSpace(block.text)
	default:
		e.Text = placeholderFor(blockType)
		if f == unknownBlock {
			e.Name = cmp.Or(blockType, "unknown")
		}
	}
	if f == injected {
		e.Name = "synthetic"
	}
}

// loadUserText decodes what the client records as the user's words.
func (l *loader) loadUserText(e *thread.Event, p *place, r *record) error {
	e.Text = wordsOf(p.form, r.content)
	switch p.form {
	case injected:
		e.Name = cmp.Or(r.json.Get("origin.kind").Str, "meta")
	case handback:
		e.Subagent = l.agents().named(senderOf(textOf(r.content, asRecorded)))
	case notification:
		head, _, _ := strings.Cut(textOf(r.content, asRecorded), "<result>")
		e.Task, e.Status = inTag(head, "task-id"), inTag(head, "status")
		if p.starts == 0 {
			e.Subagent = l.agents().named(e.Task)
			return nil
		}
		starter, err := l.placeOf(int(p.starts))
		if err != nil {
			return err
		}
		launch, err := l.fetch(starter.result)
		if err != nil {
			return err
		}
		e.Workflow = workflowOf(launch.toolOutcome)
	}
	return nil
}

func attachmentText(body gjson.Result) string {
	var text string
	for _, key := range []string{"content", "text", "stdout"} {
		var parts []string
		for _, part := range body.Get(key).Array() {
			parts = append(parts, part.Str)
		}
		text = cmp.Or(text, strings.TrimSpace(thread.JoinNonEmpty("\n", parts...)))
	}
	if text == "" {
		text = ownFields(body)
	}
	return thread.JoinNonEmpty(": ", body.Get("hookName").Str, text)
}

// envelopeKeys are the fields that say nothing of a record in particular.
var envelopeKeys = []string{
	"agentId", "cwd", "entrypoint", "gitBranch", "isMeta", "isSidechain", "level", "logicalParentUuid", "parentUuid",
	"sessionId", "session_id", "sessionKind", "slug", "subtype", "timestamp", "type", "userType", "uuid", "version",
}

// ownFields prints the fields of an object that has no text of its own, one to a line.
func ownFields(object gjson.Result) string {
	var lines []string
	var walk func(prefix string, value gjson.Result, depth int)
	walk = func(prefix string, value gjson.Result, depth int) {
		const deepest = 8
		value.ForEach(func(key, value gjson.Result) bool {
			switch name := prefix + key.String(); {
			case depth == 0 && slices.Contains(envelopeKeys, name):
			case key.Str == "base64" || key.Str == "data" && strings.HasSuffix(prefix, "source."):
				lines = append(lines, name+": "+thread.Placeholder("data"))
			case value.Type == gjson.JSON && depth < deepest:
				walk(name+".", value, depth+1)
			default:
				lines = append(lines, name+": "+value.String())
			}
			return true
		})
	}
	if object.IsObject() {
		walk("", object, 0)
	}
	return strings.Join(lines, "\n")
}
