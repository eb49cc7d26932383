package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// The client's words for what the person did.
const (
	refused      = "The user rejected permission to use this specific tool call"
	withFeedback = " with the following feedback:"
	dismissed    = "The user dismissed this question"
)

// A call is a tool part in either layout. Its long strings are not yet decoded.
type call struct {
	id, name    string
	state, meta gjson.Result
	times       gjson.Result
}

func callOf(part gjson.Result) call {
	c := call{state: part.Get("state")}
	if c.name = part.Get("tool").Str; c.name != "" {
		c.id, c.meta, c.times = part.Get("callID").Str, c.state.Get("metadata"), c.state.Get("time")
	} else {
		c.id, c.meta, c.times = part.Get("id").Str, c.state.Get("structured"), part.Get("time")
		c.name = cmp.Or(part.Get("name").Str, "unknown")
	}
	return c
}

// callsIn returns the calls in a part or in a row of session_message.
func callsIn(record gjson.Result) (calls []call) {
	for _, part := range append(record.Get("content").Array(), record) {
		if part.Get("type").Str == "tool" {
			calls = append(calls, callOf(part))
		}
	}
	return calls
}

func (c call) subagent() string {
	if tools.ActionOf(c.name) != thread.Spawn {
		return ""
	}
	return cmp.Or(c.meta.Get("sessionId").Str, c.meta.Get("sessionID").Str)
}

func (c call) outputPath() string {
	return cmp.Or(c.meta.Get("outputPath").Str, c.state.Get("outputPaths.0").Str)
}

// outcome returns the result without its text, or nil while the call runs.
func (c call) outcome() *thread.Result {
	status := c.state.Get("status").Str
	if status != "completed" && status != "error" {
		return nil
	}
	result := &thread.Result{Time: kit.FromMillis(cmp.Or(c.times.Get("end").Int(), c.times.Get("completed").Int()))}
	if tools.ActionOf(c.name) == thread.Shell {
		result.ExitCode = int(c.meta.Get("exit").Int())
	}
	result.Error = status == "error" || result.ExitCode != 0
	return result
}

// talk returns the JSON from which a call's shell command and the person's words are taken.
func (c call) talk() []string {
	raw := []string{c.state.Get("error").Raw, c.meta.Get("answers").Raw}
	if tools.ActionOf(c.name) == thread.Shell {
		raw = append(raw, c.state.Get("input").Raw)
	}
	return raw
}

func (c call) output() string {
	pieces := []string{errorText(c.state.Get("error")), c.state.Get("output").Str}
	if pieces[0] != "" && pieces[1] == "" { // what an interrupted command had printed
		pieces[1] = c.meta.Get("output").Str
	}
	content := c.state.Get("content").Array()
	for _, item := range append(content, c.state.Get("attachments").Array()...) {
		if item.Get("type").Str == "text" {
			pieces = append(pieces, item.Get("text").Str)
		} else {
			pieces = append(pieces, attachment(item))
		}
	}
	if len(content) == 0 && c.state.Get("structured").Exists() {
		pieces = append(pieces, structuredText(c.meta))
	}
	return thread.JoinNonEmpty("\n", pieces...)
}

func structuredText(result gjson.Result) string {
	switch content := result.Get("content"); {
	case result.Get("encoding").Str == "base64":
		return attachment(result)
	case content.Type == gjson.String:
		return content.Str
	case len(result.Map()) == 0:
		return ""
	}
	return result.Get("@ugly").Raw
}

func (d *decoder) call(p part) {
	c := callOf(p.doc)
	e := d.add(p, thread.ToolCall, strings.Clone(c.name), "") // an Entry must not hold on to the record
	if started := c.times.Get("start").Int(); started > 0 {
		e.Time = kit.FromMillis(started)
	}
	if d.outline {
		e.Tool = &thread.Tool{Action: tools.ActionOf(c.name), Result: c.outcome()}
		return
	}
	input := c.state.Get("input")
	e.Tool, e.Subagent = tools.New(c.name, c.id, cmp.Or(input.Str, input.Raw)), c.subagent()
	if e.Tool.Result = c.outcome(); e.Tool.Result != nil {
		e.Tool.Result.Text = c.output()
		addUserWords(e.Tool, c)
	}
	adjustFiles(e.Tool, c, d.detail)
	if d.detail&thread.Spilled != 0 && e.Tool.Result != nil {
		if path := spillFile(d.dataDir, c); path != "" {
			if whole, err := jsonl.ReadAll(path); err == nil { // the client deletes old ones
				e.Tool.Result.Text = string(whole)
			}
		}
	}
}

func addUserWords(tool *thread.Tool, c call) {
	failure := strings.TrimPrefix(errorText(c.state.Get("error")), "Error: ")
	if rest, ok := strings.CutPrefix(failure, refused); tool.Result.Error && (ok || strings.HasPrefix(failure, dismissed)) {
		tool.Denied = true
		if feedback, ok := strings.CutPrefix(rest, withFeedback); ok {
			tool.UserWords = strings.TrimSpace(feedback)
		}
	} else if tool.Action == thread.Ask {
		tool.UserWords = strings.TrimSpace(lines(c.meta.Get("answers.@flatten")))
	}
}
