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
	Plan:   []string{"plan_exit"},
	Ask:    []string{"question"},
}

// The client's words for what the person did.
const (
	refused      = "The user rejected permission to use this specific tool call"
	withFeedback = " with the following feedback:"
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
	}
	c.action = ToolNames.ActionOf(c.name)
	return c
}

func (d *decoder) call(p part) {
	c := callOf(p.Value)
	fill := d.begin(p, c.times.Get("start").Int(), func(e *thread.Event) { e.Tool = c.load(d.out) })
	item := d.out.Call(c.id, c.name, c.action, fill)
	result := c.outcome()
	item.MayFail = result == nil || result.Error // one that still runs may have failed by the time it is loaded
	item.Spills = c.outputPath() != ""
	if c.action == thread.Spawn {
		item.Subagent = cmp.Or(c.meta.Get("sessionId").Str(), c.meta.Get("sessionID").Str())
	}
}

func (c call) load(out *kit.Out) *thread.Tool {
	tool := tools.As(c.action, c.name, c.id, c.state.Get("input").Text())
	tool.Result = c.outcome()
	if tool.Result != nil {
		tool.Result.Text = c.output()
		addUserWords(tool, c)
	}
	adjustFiles(tool, c, out.Detail)
	if out.Detail&thread.Spilled == 0 || tool.Result == nil {
		return tool
	}
	if path := spillFile(out.Session, c); path != "" {
		if whole, err := jsonl.ReadAll(path); err == nil { // the client deletes old ones
			tool.Result.Text = string(whole)
		}
	}
	return tool
}

func (c call) outputPath() string {
	return cmp.Or(c.meta.Get("outputPath").Str(), c.state.Get("outputPaths").First().Str())
}

// outcome returns the result without its text, or nil while the call runs.
func (c call) outcome() *thread.Result {
	status := c.state.Get("status")
	if !status.Is("completed") && !status.Is("error") {
		return nil
	}
	result := &thread.Result{Time: kit.FromMillis(cmp.Or(c.times.Get("end").Int(), c.times.Get("completed").Int()))}
	if c.action == thread.Shell {
		result.ExitCode = int(c.meta.Get("exit").Int())
	}
	result.Error = status.Is("error") || result.ExitCode != 0
	return result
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
	failure := strings.TrimPrefix(errorText(c.state.Get("error")), "Error: ")
	switch {
	case tool.Result.Error && kit.HasAnyPrefix(failure, refused, dismissed):
		tool.Denied = true
		if feedback, given := strings.CutPrefix(failure, refused+withFeedback); given {
			tool.UserWords = strings.TrimSpace(feedback)
		}
	case tool.Action == thread.Ask:
		tool.UserWords = strings.TrimSpace(lines(c.meta.Get("answers")))
	}
}
