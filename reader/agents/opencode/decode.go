package opencode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

type event struct {
	thread.Event
	overflow bool // it asks for a compaction because the provider refused the context
}

// A decoder turns messages into events, and keeps count of what it could not use.
type decoder struct {
	outline bool // of a call, only what an Entry holds is wanted
	detail  thread.Detail
	dataDir string

	damaged    []string // a path for each record that is not JSON
	unknown    thread.Counts
	understood bool

	message message
	events  []event
	joined  int // the position of the prompt or summary that further text joins, or -1
}

// A part is a record that has proved to be JSON.
type part struct {
	record
	doc  gjson.Result
	kind string
}

func (d *decoder) decode(m message, records []record) []event {
	d.message, d.events, d.joined = m, nil, -1
	whole, valid := d.parse(record{id: m.id, path: m.path, data: m.data})
	var parts []part
	for _, r := range records {
		if p, ok := d.parse(r); ok {
			parts = append(parts, p)
		}
	}
	switch role := whole.doc.Get("role").Str; {
	case m.kind != "":
		if valid {
			d.inline(whole)
		}
	case role == "user" || !valid && role != "assistant" && !slices.ContainsFunc(parts, isModelWork):
		for _, p := range parts {
			d.userPart(p)
		}
	case role == "assistant" || !valid:
		d.reply(whole, parts)
	default:
		d.unknownRecord(whole, "role:"+role)
	}
	return d.events
}

func (d *decoder) parse(r record) (part, bool) {
	doc := gjson.Parse(r.data)
	if !doc.IsObject() || !jsonl.Valid(r.data) {
		d.damaged = append(d.damaged, r.path)
		return part{record: r, doc: doc}, false
	}
	return part{r, doc, doc.Get("type").Str}, true
}

// isModelWork tells whose a message is when its own record is lost.
func isModelWork(p part) bool {
	return p.kind == "step-start" || p.kind == "tool" || p.kind == "reasoning"
}

func isSummary(message gjson.Result) bool { return message.Get("summary").Type == gjson.True }

// add returns the new event, which is valid until the next.
func (d *decoder) add(p part, kind thread.Kind, name, text string) *event {
	started := cmp.Or(p.doc.Get("time.start").Int(), p.doc.Get("time.created").Int(), d.message.created)
	d.events = append(d.events, event{Event: thread.Event{
		Kind: kind, Name: name, Text: text, UUID: p.id, Time: kit.FromMillis(started), Origin: thread.Origin{Path: p.path},
	}})
	d.understood = d.understood || kind != thread.Extra
	return &d.events[len(d.events)-1]
}

// join makes one event of all the pieces of a prompt or summary.
func (d *decoder) join(p part, kind thread.Kind, role thread.Role, text string) {
	switch text = strings.TrimSpace(text); {
	case text == "":
	case d.joined < 0:
		d.add(p, kind, "", text).Role, d.joined = role, len(d.events)-1
	default:
		d.events[d.joined].Text += "\n\n" + text
	}
}

func (d *decoder) userPart(p part) {
	switch p.kind {
	case "text":
		if text := p.doc.Get("text").Str; p.doc.Get("synthetic").Bool() {
			d.add(p, thread.Extra, "synthetic", text)
		} else {
			d.join(p, thread.Message, thread.User, text)
		}
	case "file":
		d.join(p, thread.Message, thread.User, attachment(p.doc))
	case "compaction":
		d.add(p, thread.Extra, "compaction_request", "").overflow = p.doc.Get("overflow").Bool()
	case "subtask":
		d.add(p, thread.Notice, thread.NoticeCommand, cmp.Or(p.doc.Get("prompt").Str, p.doc.Get("description").Str))
	default:
		d.otherPart(p)
	}
}

func (d *decoder) reply(whole part, parts []part) {
	failure := whole.doc.Get("error")
	// A summary that broke off replaced nothing.
	summary, failed := isSummary(whole.doc), failure.IsObject()
	for _, p := range parts {
		if p.kind != "text" {
			d.otherPart(p)
			continue
		}
		switch text := strings.TrimSpace(p.doc.Get("text").Str); {
		case summary && !failed && text != "":
			d.join(p, thread.Compaction, thread.NoRole, text)
		case summary || text == "": // text that is yet to be filled in holds its ref
			d.add(p, thread.Extra, "text", text)
		case p.doc.Get("synthetic").Bool():
			d.add(p, thread.Extra, "synthetic", text)
		default:
			d.add(p, thread.Message, "", text).Role = thread.Assistant
		}
	}
	if failed {
		name := thread.NoticeAPIError
		if failure.Get("name").Str == "MessageAbortedError" {
			name = thread.NoticeInterrupt
		}
		notice := d.add(whole, thread.Notice, name, errorText(failure))
		if ended := whole.doc.Get("time.completed").Int(); ended > 0 {
			notice.Time = kit.FromMillis(ended)
		}
	}
}

func errorText(failure gjson.Result) string {
	return cmp.Or(failure.Str, failure.Get("data.message").Str, failure.Get("message").Str, failure.Get("name").Str)
}

func (d *decoder) otherPart(p part) {
	switch p.kind {
	case "step-start", "step-finish", "snapshot", "agent":
	case "tool":
		d.call(p)
	case "reasoning":
		d.add(p, thread.Thinking, "", strings.TrimSpace(p.doc.Get("text").Str))
	case "file":
		d.add(p, thread.Message, "", attachment(p.doc)).Role = thread.Assistant
	case "patch":
		d.add(p, thread.Extra, p.kind, lines(p.doc.Get("files")))
	case "retry":
		d.add(p, thread.Extra, p.kind, errorText(p.doc.Get("error")))
	default:
		d.unknownRecord(p, cmp.Or(p.kind, "untyped"))
	}
}

func (d *decoder) unknownRecord(p part, kind string) {
	d.unknown.Add(strings.Clone(kind))
	d.add(p, thread.Extra, strings.Clone(kind), cmp.Or(p.doc.Get("text").Str, thread.Placeholder(kind)))
}

// inline decodes a row of session_message.
func (d *decoder) inline(whole part) {
	switch doc, kind := whole.doc, d.message.kind; kind {
	case "user":
		d.join(whole, thread.Message, thread.User, doc.Get("text").Str)
		for _, file := range doc.Get("files").Array() {
			d.join(whole, thread.Message, thread.User, attachment(file))
		}
	case "assistant":
		var parts []part
		for i, item := range doc.Get("content").Array() { // their own ids are counters
			parts = append(parts, part{record{id: fmt.Sprintf("%s.%d", whole.id, i), path: whole.path}, item, item.Get("type").Str})
		}
		d.reply(whole, parts)
	case "compaction":
		d.add(whole, thread.Compaction, "", doc.Get("summary").Str)
	case "shell":
		d.add(whole, thread.Notice, thread.NoticeShell, doc.Get("command").Str)
		d.add(whole, thread.Notice, thread.NoticeShellOutput, cmp.Or(doc.Get("output").Str, doc.Get("output.output").Str)).UUID += ".output"
	case "synthetic", "system", "agent-switched", "model-switched":
		d.add(whole, thread.Extra, kind, cmp.Or(doc.Get("text").Str, doc.Get("agent").Str, modelOf(doc)))
	default:
		d.unknownRecord(whole, kind)
	}
}

func attachment(file gjson.Result) string {
	if strings.HasPrefix(file.Get("mime").Str, "image/") {
		return thread.Placeholder("image")
	}
	return thread.Placeholder(strings.TrimSpace("file " + cmp.Or(file.Get("filename").Str, file.Get("name").Str)))
}

// lines returns the strings of a list, one on each line.
func lines(list gjson.Result) string {
	var all []string
	for _, item := range list.Array() {
		all = append(all, item.Str)
	}
	return strings.Join(all, "\n")
}
