package nyzhi

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

const summaryMark = "[Conversation summary]"

// injected lists how the messages begin that the client writes in the name of the user or the model.
var injected = [...]struct{ prefix, name string }{
	{"[Working state restored after compaction]", "restored_state"},
	{"[Recently accessed files restored after compaction]", "restored_files"},
	{"This session is being continued from a compacted conversation.", "continuation"},
	{"<teammate_message from=", "teammate_message"},
	{"[earlier duplicate — superseded by later access]", "pruned"},
	{"[tool call that produced error — input collapsed]", "pruned"},
}

// A decoder holds one session, decoded.
type decoder struct {
	path       string
	doc        gjson.Result
	warnings   []thread.Warning
	events     []thread.Event
	waiting    map[string]*thread.Tool // calls without a result yet, by id
	project    string
	unknown    thread.Counts
	understood bool
}

func decode(path string) (*decoder, error) {
	doc, warnings, err := jsonl.ReadDocument(path)
	if err != nil {
		return nil, err
	}
	d := &decoder{path: path, doc: doc, warnings: warnings, waiting: map[string]*thread.Tool{}}
	for _, message := range jsonl.WholeObjects(doc.Get("thread.messages")) {
		d.message(message)
	}
	return d, nil
}

func (d *decoder) add(event thread.Event) {
	event.Origin.Path = d.path
	d.events = append(d.events, event)
}

func (d *decoder) message(message gjson.Result) {
	role := message.Get("role").Str
	if role != "user" && role != "assistant" && role != "system" && role != "tool" {
		d.unknown.Add(cmp.Or(role, "message"))
		d.add(thread.Event{Name: role, Text: message.Raw})
		return
	}
	d.understood = true
	var texts []string
	flush := func() {
		d.text(role, strings.TrimSpace(strings.Join(texts, "\n")))
		texts = nil
	}
	for _, part := range message.Get("content").Array() {
		switch kind := part.Get("type").Str; {
		case part.Type == gjson.String:
			texts = append(texts, part.Str)
		case kind == "text":
			texts = append(texts, part.Get("text").Str)
		case kind == "image":
			texts = append(texts, thread.Placeholder("image"))
		case kind == "tool_use":
			flush()
			id := part.Get("id").Str
			d.waiting[id] = d.call(part.Get("name").Str, id, part.Get("input"))
		case kind == "tool_result":
			flush()
			d.result(part)
		default:
			kind = cmp.Or(kind, "block")
			d.unknown.Add(kind)
			texts = append(texts, thread.Placeholder(kind))
		}
	}
	flush()
}

func (d *decoder) text(role, text string) {
	for _, known := range injected {
		if strings.HasPrefix(text, known.prefix) {
			d.add(thread.Event{Name: known.name, Text: text})
			return
		}
	}
	switch summary, isSummary := strings.CutPrefix(text, summaryMark); {
	case text == "":
	case role == "assistant":
		d.add(thread.Event{Kind: thread.Message, Role: thread.Assistant, Text: text})
	case role != "user":
		d.add(thread.Event{Name: role, Text: text})
	case isSummary:
		d.noteProject(summary)
		d.add(thread.Event{Kind: thread.Compaction, Text: strings.TrimSpace(summary)})
	default:
		if prompt := d.cutContext(d.cutContext(text, "codebase_context"), "context"); prompt != "" {
			d.add(thread.Event{Kind: thread.Message, Role: thread.User, Text: prompt})
		}
	}
}

// cutContext turns a wrapper in front of a prompt into an extra, and returns what follows it.
func (d *decoder) cutContext(text, tag string) string {
	rest, opens := strings.CutPrefix(text, "<"+tag+">")
	inside, prompt, closes := strings.Cut(rest+"\n\n", "</"+tag+">\n\n")
	if !opens || !closes {
		return text
	}
	d.add(thread.Event{Name: tag, Text: strings.TrimSpace(inside)})
	return strings.TrimSpace(prompt)
}

func (d *decoder) call(name, id string, input gjson.Result) *thread.Tool {
	name = cmp.Or(name, "unknown")
	tool := newTool(name, id, input)
	d.add(thread.Event{Kind: thread.ToolCall, Name: name, Tool: tool})
	return tool
}

func (d *decoder) result(part gjson.Result) {
	id := part.Get("tool_use_id").Str
	tool := d.waiting[id]
	if delete(d.waiting, id); tool == nil { // pruning or a compaction removed the call
		tool = d.call(part.Get("tool_name").Str, id, gjson.Result{})
	}
	setResult(tool, part.Get("content").String())
	if strings.HasPrefix(tool.Result.Text, "[") {
		d.noteProject(tool.Result.Text)
	}
}

// noteProject takes the session's directory from a note that names a file in its .nyzhi folder.
func (d *decoder) noteProject(text string) {
	for _, opening := range [...]string{"[Output written to ", "[Tool output saved to ", "[Full conversation history saved to "} {
		_, note, _ := strings.Cut(text, opening)
		note, _, _ = strings.Cut(note, "\n")
		if end := strings.Index(strings.ReplaceAll(note, `\`, "/"), "/.nyzhi/context/"); end > 0 && thread.IsAbs(note) {
			d.project = cmp.Or(d.project, note[:end])
		}
	}
}
