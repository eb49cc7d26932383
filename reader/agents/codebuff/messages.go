package codebuff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// A strand collects the events of the main thread or of one subagent.
type strand struct {
	thread.Subagent
	events []thread.Event
}

// A decoder holds one chat, decoded.
type decoder struct {
	path       string
	warnings   []thread.Warning
	main       strand
	agents     []*strand
	byID       map[string]*strand
	time       time.Time // of the message being decoded
	unknown    thread.Counts
	understood bool
}

func decode(path string, doc gjson.Result) *decoder {
	d := &decoder{path: path, byID: map[string]*strand{}}
	if doc.IsObject() {
		d.legacy(jsonl.WholeObjects(doc.Get("messages")))
		return d
	}
	for _, message := range jsonl.WholeObjects(doc) {
		d.message(message)
	}
	return d
}

// describeMessages decodes no reply, and reports whether there is more than the client's own notices.
func describeMessages(doc gjson.Result, s *thread.Session) (listed bool) {
	for _, message := range doc.Array() {
		switch id := message.Get("id").Str; {
		case strings.HasPrefix(id, "divider-"):
			s.Mode = cmp.Or(strings.ToLower(message.Get("blocks.0.mode").Str), s.Mode)
		case strings.HasPrefix(id, "sys-") || !message.IsObject() || !listed && !jsonl.Valid(message.Raw):
		default:
			listed = true
			s.LastActivity = kit.Later(s.LastActivity, timeOf(id))
			if s.FirstPrompt == "" && message.Get("variant").Str == "user" {
				s.FirstPrompt = prompt(message)
			}
		}
	}
	return listed
}

// timeOf returns the time in a message's id: its first run of 13 digits.
func timeOf(id string) time.Time {
	for run := range strings.FieldsFuncSeq(id, func(r rune) bool { return r < '0' || r > '9' }) {
		if millis, err := strconv.ParseInt(run, 10, 64); err == nil && len(run) == 13 {
			return kit.FromMillis(millis)
		}
	}
	return time.Time{}
}

func (d *decoder) add(to *strand, event thread.Event) {
	event.Time, event.Origin.Path = d.time, d.path
	to.events = append(to.events, event)
}

// say adds an event of the given sort, unless text is blank.
func (d *decoder) say(to *strand, sort thread.Event, text string) {
	if sort.Text = strings.TrimSpace(text); sort.Text != "" {
		d.add(to, sort)
	}
}

var (
	asPrompt = thread.Event{Kind: thread.Message, Role: thread.User}
	asReply  = thread.Event{Kind: thread.Message, Role: thread.Assistant}
	asError  = thread.Event{Kind: thread.Notice, Name: thread.NoticeAPIError}
)

func (d *decoder) message(message gjson.Result) {
	id, variant := message.Get("id").Str, message.Get("variant").Str
	d.time = timeOf(id)
	switch variant {
	case "user":
		d.say(&d.main, asPrompt, prompt(message))
	case "error":
		d.body(&d.main, asError, message)
	case "ai", "agent":
		sort := asReply
		if strings.HasPrefix(id, "sys-") || strings.HasPrefix(id, "divider-") {
			sort = thread.Event{Kind: thread.Notice, Name: thread.NoticeCommand}
		}
		d.body(&d.main, sort, message)
	default:
		d.skip(&d.main, cmp.Or(variant, "message"), message)
		return
	}
	d.understood = true
	d.say(&d.main, asError, message.Get("userError").Str)
}

// skip keeps a message or block of an unknown type as an extra.
func (d *decoder) skip(to *strand, kind string, value gjson.Result) {
	d.unknown.Add(kind)
	d.add(to, thread.Event{Name: kind, Text: cmp.Or(value.Get("content").Str, thread.Placeholder(kind))})
}

func prompt(message gjson.Result) string {
	var parts []string
	add := func(text string) {
		if text = strings.TrimSpace(text); text != "" && (len(parts) == 0 || text != parts[0]) {
			parts = append(parts, text)
		}
	}
	add(message.Get("content").Str)
	for _, block := range message.Get("blocks").Array() {
		switch block.Get("type").Str {
		case "text":
			add(block.Get("content").Str)
		case "image":
			parts = append(parts, thread.Placeholder("image"))
		}
	}
	for _, pasted := range message.Get("textAttachments").Array() {
		add(pasted.Get("content").Str)
	}
	return strings.Join(parts, "\n\n")
}

// body adds the blocks of a message or agent block, and its own content unless they repeat it.
// Text becomes events of the given sort.
func (d *decoder) body(to *strand, sort thread.Event, owner gjson.Result) {
	var said strings.Builder
	for _, block := range owner.Get("blocks").Array() {
		switch kind := block.Get("type").Str; kind {
		case "text", "plan":
			text := block.Get("content").Str
			said.WriteString(text)
			if block.Get("textType").Str == "reasoning" {
				d.say(to, thread.Event{Kind: thread.Thinking}, text)
			} else {
				d.say(to, sort, text)
			}
		case "tool":
			d.add(to, toolBlock(block))
		case "ask-user":
			d.add(to, askBlock(block))
		case "agent":
			d.agent(to, block)
		case "mode-divider":
			d.add(to, thread.Event{Name: kind, Text: block.Get("mode").Str})
		case "agent-list", "html", "image":
			d.add(to, thread.Event{Name: kind, Text: thread.Placeholder(kind)})
		default:
			d.skip(to, cmp.Or(kind, "block"), block)
		}
	}
	if content := strings.TrimSpace(owner.Get("content").Str); !strings.Contains(said.String(), content) {
		d.say(to, sort, content)
	}
}

// agent adds a call whose result is the subagent's last reply, and keeps the subagent's thread.
func (d *decoder) agent(to *strand, block gjson.Result) {
	kind, task := cmp.Or(block.Get("agentType").Str, "agent"), block.Get("initialPrompt").Str
	if strings.Contains(kind, "context-pruner") {
		d.add(to, thread.Event{Name: "context-pruner", Text: block.Get("content").Str})
		return
	}
	id := block.Get("agentId").Str
	for n := len(d.agents) + 1; id == "" || d.byID[id] != nil; n++ {
		id = fmt.Sprintf("agent-%d", n)
	}
	call := block.Get("spawnToolCallId").Str
	own := &strand{Subagent: thread.Subagent{ID: id, AgentType: kind, Description: cmp.Or(task, block.Get("agentName").Str), ToolUseID: call, Transcript: d.path}}
	d.agents, d.byID[id] = append(d.agents, own), own
	d.say(own, asPrompt, task)
	d.body(own, asReply, block)

	tool := tools.New(kind, call, block.Get("{agentName,initialPrompt,params}").Raw)
	tool.Action, tool.Subject = thread.Spawn, own.Description
	status := block.Get("status").Str
	result := &thread.Result{Error: status == "failed"}
	for _, event := range own.events {
		if event.Role == thread.Assistant {
			result.Text = event.Text
		}
	}
	if status != "running" || result.Text != "" {
		tool.Result = result
	}
	d.add(to, thread.Event{Kind: thread.ToolCall, Name: kind, Tool: tool, Subagent: id})
}
