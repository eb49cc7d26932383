package opencode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// overflowTag marks a request for a compaction that was made because the provider refused the context.
const overflowTag = "overflow"

// A decoder adds the events of one message.
type decoder struct {
	out     *kit.Out
	created int64
	events  int
	pieces  map[string][]func() string // of the events that join makes, by name
}

// A part is a whole document: a message, a part of one, or an item of a row's content.
type part struct {
	kit.Value
	kind     string
	envelope kit.Value // has its id and path
	suffix   string    // of its id
}

// partOf returns a missing part for a damaged document.
func (d *decoder) partOf(envelope kit.Value) part {
	data := envelope.Get("data")
	if !data.Exists() && envelope.Get("path").IsBlank() { // the tree reports each such file itself
		d.out.Damaged()
	}
	return part{Value: data, kind: data.Get("type").Str(), envelope: envelope}
}

// decode reads a record of compose.
func decode(record kit.Value, out *kit.Out) {
	d := &decoder{out: out, created: record.Get("created").Int()}
	message, kind := d.partOf(record), record.Get("kind").Str()
	out.Key = record.Get("id").Str()
	var parts []part
	for envelope := range record.Get("parts").Objects() {
		if p := d.partOf(envelope); p.Exists() {
			parts = append(parts, p)
		}
	}
	role := cmp.Or(message.Get("role").Str(), record.Get("role").Str())
	switch lost := !message.Exists(); {
	case kind != "" && lost:
	case kind != "":
		d.row(kind, message, parts)
	case role == "user" || lost && role != "assistant" && !slices.ContainsFunc(parts, isModelWork):
		for _, p := range parts {
			d.userPart(p)
		}
	case role == "assistant" || lost:
		d.reply(message, parts)
	default:
		d.unknown(message, "role:"+role)
	}
	if d.events == 0 {
		out.Mark("") // a session can be reverted to it
	}
	d.addUsage(message, parts)
	if !isBookkeeping(kind) {
		d.describe(message, kind == "compaction" || isSummary(message))
	}
}

func (d *decoder) describe(message part, summary bool) {
	d.out.Spoken = true
	d.out.Latest(func(s *thread.Session) {
		s.LastActivity = kit.FromMillis(d.created)
		if model := modelOf(message.Value); model != "" && !summary {
			s.Model, s.Mode = model, cmp.Or(message.Get("agent").Str(), message.Get("mode").Str())
		}
	})
}

// isModelWork tells whose a message is when its own record is lost.
func isModelWork(p part) bool {
	return p.kind == "step-start" || p.kind == "tool" || p.kind == "reasoning"
}

func isSummary(message part) bool { return message.Get("summary").IsTrue() }

// begin dates the next event, by millis if that is set, and returns a fill that also identifies it.
func (d *decoder) begin(p part, millis int64, fill kit.Fill) kit.Fill {
	d.out.Time = kit.FromMillis(cmp.Or(millis, p.Get("time", "start").Int(), p.Get("time", "created").Int(), d.created))
	position := d.events
	d.events++
	return func(e *thread.Event) {
		fill(e)
		e.UUID = p.envelope.Get("id").Str() + p.suffix
		e.Origin.Path = cmp.Or(p.envelope.Get("path").Str(), e.Origin.Path)
		// A fork keeps only the times. Several subagents may be given one task in one instant.
		if !e.Time.IsZero() && !placementOf(d.out.Session).isChild {
			e.Birth = strconv.FormatInt(e.Time.UnixMilli(), 10) + "." + strconv.Itoa(position)
		}
	}
}

func (d *decoder) add(p part, kind thread.Kind, name string, fill kit.Fill) *kit.Item {
	return d.out.Event(kind, name, d.begin(p, 0, fill))
}

// verbatim returns the fill that sets an event's text to the first of some strings that is not empty.
func verbatim(texts ...kit.Value) kit.Fill {
	return func(e *thread.Event) {
		for _, text := range texts {
			e.Text = cmp.Or(e.Text, text.Str())
		}
	}
}

// join makes one event of all the pieces of a prompt, a summary or a banner.
func (d *decoder) join(p part, as thread.Entry, piece func() string) {
	if d.pieces == nil {
		d.pieces = map[string][]func() string{}
	}
	d.pieces[as.Name] = append(d.pieces[as.Name], piece)
	if len(d.pieces[as.Name]) > 1 {
		return
	}
	d.add(p, as.Kind, as.Name, func(e *thread.Event) {
		var texts []string
		for _, piece := range d.pieces[as.Name] {
			texts = append(texts, strings.TrimSpace(piece()))
		}
		e.Text = strings.Join(texts, "\n\n")
	}).Role = as.Role
}

var prompt = thread.Entry{Kind: thread.Message, Role: thread.User}

func (d *decoder) typed(p part) {
	switch text := p.Get("text"); {
	case text.IsBlank():
	case placementOf(d.out.Session).isChild:
		d.join(p, prompt, func() string { return strings.TrimPrefix(text.Str(), subagentPreface) })
	default:
		d.join(p, prompt, text.Str)
	}
}

func (d *decoder) attached(p part, file kit.Value) {
	d.join(p, prompt, func() string { return attachment(file) })
}

func (d *decoder) userPart(p part) {
	switch {
	case p.kind == "text" && p.Get("synthetic").IsTrue():
		d.add(p, thread.Extra, "synthetic", verbatim(p.Get("text")))
	case p.kind == "text" && p.Get("ignored").IsTrue(): // a plugin's banner, which the model is not sent
		d.join(p, thread.Entry{Name: "ignored"}, p.Get("text").Str)
	case p.kind == "text":
		d.typed(p)
	case p.kind == "file":
		d.attached(p, p.Value)
	case p.kind == "compaction":
		request := d.add(p, thread.Extra, "compaction_request", verbatim())
		if p.Get("overflow").IsTrue() {
			request.Tag = overflowTag
		}
	case p.kind == "subtask":
		d.add(p, thread.Notice, thread.NoticeCommand, verbatim(p.Get("prompt"), p.Get("description")))
	default:
		d.otherPart(p)
	}
}

func (d *decoder) reply(message part, parts []part) {
	failure := message.Get("error")
	summary, failed := isSummary(message), failure.IsObject()
	for _, p := range parts {
		switch text := p.Get("text"); {
		case p.kind != "text":
			d.otherPart(p)
		case summary && !failed && !text.IsBlank():
			d.join(p, thread.Entry{Kind: thread.Compaction}, text.Str)
		// A summary that broke off replaced nothing, and text that is yet to be filled in holds its ref.
		case summary || text.IsBlank():
			d.add(p, thread.Extra, "text", kit.Trimmed(text))
		case p.Get("synthetic").IsTrue():
			d.add(p, thread.Extra, "synthetic", kit.Trimmed(text))
		default:
			d.add(p, thread.Message, "", kit.Trimmed(text)).Role = thread.Assistant
		}
	}
	if failed {
		ended := message.Get("time", "completed").Int()
		d.out.Event(thread.Notice, noticeOf(failure), d.begin(message, ended, kit.Literal(errorText(failure))))
	}
}

// noticeOf returns the name of the notice for a request that failed.
func noticeOf(failure kit.Value) string {
	if failure.Get("name").Is("MessageAbortedError") || failure.Get("type").Is("aborted") {
		return thread.NoticeInterrupt
	}
	return thread.NoticeAPIError
}

func errorText(failure kit.Value) string {
	return cmp.Or(failure.Str(), failure.Get("data", "message").Str(), failure.Get("message").Str(), failure.Get("name").Str())
}

func (d *decoder) otherPart(p part) {
	switch p.kind {
	case "step-start", "step-finish", "snapshot", "agent":
	case "tool":
		d.call(p)
	case "reasoning":
		d.add(p, thread.Thinking, "", kit.Trimmed(p.Get("text")))
	case "file":
		d.add(p, thread.Message, "", kit.Literal(attachment(p.Value))).Role = thread.Assistant
	case "patch":
		d.add(p, thread.Extra, p.kind, func(e *thread.Event) { e.Text = lines(p.Get("files")) })
	case "retry":
		d.add(p, thread.Extra, p.kind, kit.Literal(errorText(p.Get("error"))))
	default:
		d.unknown(p, cmp.Or(p.kind, "untyped"))
	}
}

func (d *decoder) unknown(p part, kind string) {
	d.out.Unknown(kind)
	d.add(p, thread.Extra, kind, kit.Literal(cmp.Or(p.Get("text").Str(), thread.Placeholder(kind))))
}

func attachment(file kit.Value) string {
	if strings.HasPrefix(file.Get("mime").Str(), "image/") {
		return thread.Placeholder("image")
	}
	return thread.Placeholder(strings.TrimSpace("file " + cmp.Or(file.Get("filename").Str(), file.Get("name").Str())))
}

// lines returns the strings of a list, or of a list of lists, one on each line.
func lines(list kit.Value) string {
	var all []string
	for inner := range list.Elements() {
		for item := range inner.Elements() {
			all = append(all, item.Str())
		}
	}
	return strings.Join(all, "\n")
}
