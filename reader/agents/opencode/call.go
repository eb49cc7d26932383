package opencode

import (
	"cmp"
	"strings"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// ToolNames holds opencode's names for its tools.
var ToolNames = tools.Table{
	Edit:   []string{"patch"},
	Search: []string{"list", "websearch", "codebase_search", "semantic_search"},
	Spawn:  []string{"subagent"},
	Plan:   []string{"plan_exit"},
	Ask:    []string{"question"},
}

// The client's words for a refusal.
const (
	refused      = "The user rejected permission to use this specific tool call"
	withFeedback = " with the following feedback:"
	declined     = "The user declined this tool call"
	deniedByRule = "Permission denied:"
	dismissed    = "The user dismissed this question"
)

// A call is a tool part in either layout.
type call struct {
	id, name           string
	action             thread.Action
	state, meta, times kit.Value
}

func callOf(p kit.Value) call {
	c := call{state: p.Get("state"), name: p.Get("tool").Str()}
	if c.name != "" {
		c.id, c.meta, c.times = p.Get("callID").Str(), c.state.Get("metadata"), c.state.Get("time")
	} else {
		c.id, c.meta, c.times = p.Get("id").Str(), c.state.Get("structured"), p.Get("time")
		c.name = p.Get("name").Str()
		if meta := c.state.Get("metadata"); meta.Exists() { // from 2.0
			c.meta = meta
		}
	}
	c.action = ToolNames.ActionOf(c.name)
	return c
}

func (d *decoder) call(p part) {
	c := callOf(p.Value)
	fill := d.begin(p, c.times.Get("start").Int(), func(e *thread.Event) { c.load(e, d.out) })
	item := d.out.Call(c.id, c.name, c.action, fill)
	result := c.outcome()
	item.MayFail = result == nil || result.Error // one that still runs may have failed by the time it is loaded
	item.Spills = c.outputPath() != ""
	if c.action == thread.Spawn {
		item.Subagent = cmp.Or(c.meta.Get("sessionId").Str(), c.meta.Get("sessionID").Str())
	}
}

func (c call) load(e *thread.Event, out *kit.Out) {
	input := c.state.Get("input")
	tool := tools.As(c.action, c.name, c.id, input.Text())
	if agent := input.Get("agent").Str(); agent != "" && c.action == thread.Spawn {
		tool.Subject = "[" + agent + "] " + tool.Subject
	}
	e.Tool, tool.Result = tool, c.outcome()
	if tool.Result != nil {
		tool.Result.Text = c.output()
		addUserWords(tool, c)
	}
	adjustFiles(tool, c, out.Detail)
	if tool.Result == nil {
		return
	}
	if !tool.Result.Error && c.meta.Get("status").Is("running") {
		tool.Background, e.Task = true, c.meta.Get("shellID").Str()
	}
	if out.Detail&thread.Spilled == 0 {
		tool.Result.Preview = c.outputPath() != ""
	} else if path := spillFile(out.Session, c); path != "" {
		if whole, err := jsonl.ReadAll(path); err == nil { // the client deletes old ones
			tool.Result.Text = string(whole)
		}
	}
}

// outcome returns the result without its text, or nil while the call runs.
func (c call) outcome() *thread.Result {
	status := c.state.Get("status")
	if !status.Is("completed") && !status.Is("error") {
		return nil
	}
	result := &thread.Result{Time: kit.FromMillis(cmp.Or(c.times.Get("end").Int(), c.times.Get("completed").Int()))}
	result.Error = status.Is("error") || c.name == "invalid" // which stands for a call that the model got wrong
	if c.action == thread.Shell {
		result.ExitCode, result.Error = int(c.meta.Get("exit").Int()), result.Error || commandFailed(c.meta)
	}
	return result
}

// commandFailed reports whether a command exited non-zero or was killed, which 1.x records as a null exit code.
func commandFailed(meta kit.Value) bool {
	for key, value := range meta.Fields() {
		switch {
		case key == "exit" && (!value.Exists() || value.Int() != 0),
			key == "signal" && value.IsString(),
			(key == "timeout" || key == "killed") && value.IsTrue():
			return true
		}
	}
	return false
}

func (c call) output() string {
	pieces := []string{errorText(c.state.Get("error")), c.state.Get("output").Str()}
	if pieces[0] != "" && pieces[1] == "" { // what an interrupted command had printed
		pieces[1] = c.meta.Get("output").Str()
	}
	content := c.state.Get("content")
	for _, list := range []kit.Value{content, c.state.Get("attachments")} {
		for item := range list.Elements() {
			if item.Get("type").Is("text") {
				pieces = append(pieces, item.Get("text").Str())
			} else {
				pieces = append(pieces, attachment(item))
			}
		}
	}
	if !content.First().Exists() {
		pieces = append(pieces, structuredText(c.state.Get("structured")))
	}
	return thread.JoinNonEmpty("\n", pieces...)
}

func structuredText(result kit.Value) string {
	switch content := result.Get("content"); {
	case result.Get("encoding").Is("base64"):
		return attachment(result)
	case content.IsString():
		return content.Str()
	case len(result.JSON().Map()) == 0:
		return ""
	}
	return result.JSON().Get("@ugly").Raw
}

func addUserWords(tool *thread.Tool, c call) {
	failure := c.state.Get("error")
	message := strings.TrimPrefix(errorText(failure), "Error: ")
	switch {
	case tool.Result.Error && kit.HasAnyPrefix(message, refused, declined, dismissed):
		tool.Denied = true
		if feedback, given := strings.CutPrefix(message, refused+withFeedback); given {
			tool.UserWords = strings.TrimSpace(feedback)
		}
	case failure.Get("type").Is("permission.rejected") && !strings.HasPrefix(message, deniedByRule):
		tool.Denied, tool.UserWords = true, strings.TrimSpace(message)
	case tool.Action == thread.Ask:
		tool.UserWords = strings.TrimSpace(lines(c.meta.Get("answers")))
	}
}
