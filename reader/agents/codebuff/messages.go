package codebuff

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var (
	asPrompt = thread.Entry{Kind: thread.Message, Role: thread.User}
	asReply  = thread.Entry{Kind: thread.Message, Role: thread.Assistant}
	asError  = thread.Entry{Kind: thread.Notice, Name: thread.NoticeAPIError}
	asNotice = thread.Entry{Kind: thread.Notice, Name: thread.NoticeCommand}
)

// A decoder reads one message. Its subagents are numbered within it, and get their ids from nameAgents.
type decoder struct {
	*kit.Out
	agents int
}

func decodeMessage(message kit.Value, out *kit.Out) {
	id, variant := message.Get("id").Str(), message.Get("variant").Str()
	out.Time = timeOf(id)
	out.Spoken = !kit.HasAnyPrefix(id, "sys-", "divider-")
	out.Latest(func(s *thread.Session) {
		if out.Spoken {
			s.LastActivity = out.Time
		} else {
			s.Mode = strings.ToLower(message.Get("blocks").First().Get("mode").Str())
		}
	})
	d := decoder{Out: out}
	switch {
	case variant == "user":
		say(asPrompt, promptOf(message), out)
	case variant == "error":
		d.body(asError, message)
	case variant != "ai" && variant != "agent":
		addUnknown(cmp.Or(variant, "message"), message, out)
		return
	case out.Spoken:
		d.body(asReply, message)
	default:
		d.body(asNotice, message)
	}
	out.Text(asError, message.Get("userError"))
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

// say adds an event like entry, unless text is blank.
func say(entry thread.Entry, text string, out *kit.Out) {
	text = strings.TrimSpace(text)
	if text != "" {
		out.Event(entry.Kind, entry.Name, kit.Literal(text)).Role = entry.Role
	}
}

// addUnknown keeps a message or block of an unknown type as an extra.
func addUnknown(kind string, value kit.Value, out *kit.Out) {
	out.Unknown(kind)
	out.Event(thread.Extra, kind, kit.Literal(cmp.Or(value.Get("content").Str(), thread.Placeholder(kind))))
}

func promptOf(message kit.Value) string {
	var parts []string
	add := func(content kit.Value) {
		if text := strings.TrimSpace(content.Str()); text != "" && (len(parts) == 0 || text != parts[0]) {
			parts = append(parts, text)
		}
	}
	add(message.Get("content"))
	for block := range message.Get("blocks").Objects() {
		switch block.Get("type").Str() {
		case "text":
			add(block.Get("content"))
		case "image":
			parts = append(parts, thread.Placeholder("image"))
		}
	}
	for pasted := range message.Get("textAttachments").Objects() {
		add(pasted.Get("content"))
	}
	return strings.Join(parts, "\n\n")
}

// body adds the blocks of a message or agent block, and its own content unless they repeat it.
// Text becomes events like entry. It returns the last such text.
func (d *decoder) body(entry thread.Entry, owner kit.Value) (last kit.Value) {
	content := owner.Get("content")
	var said strings.Builder
	for block := range owner.Get("blocks").Objects() {
		switch kind := block.Get("type").Str(); kind {
		case "text", "plan":
			text := block.Get("content")
			if !content.IsBlank() {
				said.WriteString(text.Str())
			}
			if block.Get("textType").Is("reasoning") {
				d.Text(thread.Entry{Kind: thread.Thinking}, text)
			} else if !text.IsBlank() {
				d.Text(entry, text)
				last = text
			}
		case "tool":
			addTool(block, d.Out)
		case "ask-user":
			addQuestion(block, d.Out)
		case "agent":
			d.agent(block)
		case "mode-divider":
			d.Event(thread.Extra, kind, kit.Trimmed(block.Get("mode")))
		case "agent-list", "html", "image":
			d.Event(thread.Extra, kind, kit.Literal(thread.Placeholder(kind)))
		default:
			addUnknown(cmp.Or(kind, "block"), block, d.Out)
		}
	}
	if !strings.Contains(said.String(), strings.TrimSpace(content.Str())) {
		d.Text(entry, content)
		last = content
	}
	return last
}

// agent adds a subagent's thread, and a call whose result is its last reply.
func (d *decoder) agent(block kit.Value) {
	kind, task := cmp.Or(block.Get("agentType").Str(), "agent"), block.Get("initialPrompt")
	if strings.Contains(kind, "context-pruner") {
		d.Event(thread.Extra, "context-pruner", kit.Literal(block.Get("content").Str()))
		return
	}
	d.agents++
	parent, own := d.Agent, strconv.Itoa(d.agents)
	callID, description := block.Get("spawnToolCallId").Str(), cmp.Or(task.Str(), block.Get("agentName").Str())
	d.Agent = own
	announced := d.Subagent(func(a *thread.Subagent) { a.AgentType, a.Description, a.ToolUseID = kind, description, callID })
	announced.Tag = block.Get("agentId").Str()
	d.Text(asPrompt, task)
	reply := d.body(asReply, block)
	d.Agent = parent

	status := block.Get("status").Str()
	failed := status == "failed" || status == "cancelled"
	call := d.Call(callID, kind, thread.Spawn, func(e *thread.Event) {
		e.Tool = tools.As(thread.Spawn, kind, callID, block.JSON().Get("{agentName,initialPrompt,params}").Raw)
		e.Tool.Subject = description
		if status != "running" || reply.Exists() {
			e.Tool.Result = &thread.Result{Text: strings.TrimSpace(reply.Str()), Error: failed}
		}
	})
	call.Subagent, call.MayFail = own, failed
}

// nameAgents gives each subagent the id that it records, or a number if that is missing or taken.
func nameAgents(sk *kit.Skeleton) error {
	ids := map[string]string{} // by number within the message
	taken := map[string]bool{"": true}
	for i := range sk.Items {
		item := &sk.Items[i]
		if i > 0 && !item.SameRecord(&sk.Items[i-1]) {
			clear(ids)
		}
		if item.Agent != "" && ids[item.Agent] == "" { // a subagent's first item announces it
			id := item.Tag
			for n := len(taken); taken[id]; n++ {
				id = "agent-" + strconv.Itoa(n)
			}
			ids[item.Agent], taken[id] = id, true
		}
		item.Agent, item.Subagent = ids[item.Agent], ids[item.Subagent]
	}
	return nil
}
