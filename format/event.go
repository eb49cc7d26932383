package format

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"clew/outline"
	"clew/thread"
)

// A Shown is an event as it is to be printed.
type Shown struct {
	Event *thread.Event
	Dirs  outline.Dirs
	// InFull gives a call its input and result in text, in place of one line. JSON always has them.
	InFull bool
	// Excerpt, if not nil, replaces the event's body, and Next is the command that prints its Rest.
	Excerpt *outline.Excerpt
	Next    string
}

// EventJSON is an event.
type EventJSON struct {
	Ref  int     `json:"ref"`
	Kind string  `json:"kind"`
	Role string  `json:"role,omitempty"`
	Name string  `json:"name,omitempty"`
	Text *string `json:"text,omitempty"`
	*CallJSON
	*RecordJSON
	Subagent   string `json:"subagent,omitempty"`
	Workflow   string `json:"workflow,omitempty"`
	Abandoned  bool   `json:"abandoned,omitempty"`
	SideBranch bool   `json:"sideBranch,omitempty"`
	Gap        bool   `json:"gap,omitempty"`
	Truncated  bool   `json:"truncated,omitempty"`
	Next       string `json:"next,omitempty"`
}

// CallJSON is the fields that only a call has.
type CallJSON struct {
	*CallFacts
	Input  json.RawMessage `json:"input"`
	Result *resultJSON     `json:"result"`
	Denied bool            `json:"denied,omitempty"`
}

// CallFacts describes a call beyond its input and result. The smallest budgets leave it out.
type CallFacts struct {
	Preview   string   `json:"preview"`
	CallID    Nullable `json:"callId"`
	Action    string   `json:"action"`
	UserWords string   `json:"userWords,omitempty"`
}

type resultJSON struct {
	Text     string `json:"text"`
	Error    bool   `json:"error"`
	ExitCode int    `json:"exitCode,omitempty"`
}

// RecordJSON says where and when an event was recorded. The smallest budgets leave it out.
type RecordJSON struct {
	UUID      Nullable   `json:"uuid"`
	Timestamp Time       `json:"timestamp"`
	Origin    originJSON `json:"origin"`
}

type originJSON struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// EventJSON returns the JSON form of an event.
func (p *Printer) EventJSON(s Shown) EventJSON {
	e := s.Event
	out := EventJSON{
		Ref: e.Ref, Kind: e.Kind.String(), Role: e.Role.String(), Name: e.Name, Subagent: e.Subagent,
		Abandoned: e.Abandoned, SideBranch: e.SideBranch, Gap: e.Gap, Next: s.Next,
	}
	if e.Workflow != nil {
		out.Workflow = e.Workflow.RunID
	}
	if p.Room != Bare {
		out.RecordJSON = &RecordJSON{Nullable(e.UUID), Time(e.Time), originJSON(e.Origin)}
	}
	text := s.text()
	out.Truncated = s.Excerpt != nil && (s.Excerpt.InputCut || s.Excerpt.TextCut)
	tool := e.Tool
	if tool == nil {
		out.Text = &text
		return out
	}
	call := &CallJSON{Denied: tool.Denied, CallFacts: &CallFacts{outline.Preview(e, s.Dirs), Nullable(tool.CallID), tool.Action.String(), thread.Shown(tool.UserWords)}}
	if out.Truncated {
		call.Preview, call.UserWords = thread.OneLine(call.Preview, leanTitleLength), thread.OneLine(call.UserWords, leanTitleLength)
	}
	if p.Room == Bare {
		call.CallFacts = nil
	}
	if s.Excerpt != nil && s.Excerpt.InputCut {
		call.Input = json.RawMessage(Compact(s.Excerpt.Input))
	} else {
		call.Input = thread.PlainInput(tool.Input)
	}
	if tool.Result != nil {
		call.Result = &resultJSON{Text: text, Error: tool.Result.Error, ExitCode: tool.Result.ExitCode}
	}
	out.CallJSON = call
	return out
}

// text returns the event's text, or its result's.
func (s Shown) text() string {
	switch e := s.Event; {
	case s.Excerpt != nil:
		return s.Excerpt.Text
	case e.Tool != nil && e.Tool.Result != nil:
		return thread.Shown(e.Tool.Result.Text)
	default:
		return thread.Shown(e.Text)
	}
}

// EventText returns an event between its tags, ending in a newline.
func (p *Printer) EventText(s Shown) string {
	e := s.Event
	tag := e.Kind.String()
	if e.Kind == thread.Message {
		tag = e.Role.String()
	}
	var body string
	switch {
	case e.Tool == nil:
		body = "\n" + Framed(s.text()) + "\n"
	case !s.InFull:
		width := 6 * DefaultWidth
		if p.Room == Bare {
			width = leanTitleLength
		}
		row := outline.RowOf(e, s.Dirs)
		body = Framed(RowText(outline.Row{Preview: row.Preview, Mark: row.Mark, Outcome: row.Outcome, ExitCode: row.ExitCode}, width))
	default:
		var input string
		if s.Excerpt != nil {
			input = s.Excerpt.Input
		} else {
			input = thread.InputText(e.Tool.Input)
		}
		result := "(no result recorded)"
		if e.Tool.Result != nil {
			result = cmp.Or(strings.TrimSuffix(Framed(s.text()), "\n"), "(empty)")
		}
		body = "\n<input>\n" + Framed(input) + "\n</input>\n<result>\n" + result + "\n</result>\n"
	}
	text := "<" + tag + p.attributes(s) + ">" + body + "</" + tag + ">\n"
	if s.Next != "" {
		text += continueLine(s.Next)
	}
	return text
}

var attributeEscapes = strings.NewReplacer("&", "&amp;", `"`, "&quot;", "<", "&lt;", ">", "&gt;")

func (p *Printer) attributes(s Shown) string {
	var out strings.Builder
	add := func(name, value string, present bool) {
		if present && value != "" {
			out.WriteString(" " + name + `="` + attributeEscapes.Replace(Squeeze(value, DefaultWidth)) + `"`)
		}
	}
	e, roomy := s.Event, p.Room != Bare
	add("entry", strconv.Itoa(e.Ref), true)
	add("time", Timestamp(e.Time), roomy)
	add("name", e.Name, true)
	if e.Tool != nil {
		add("callId", e.Tool.CallID, s.InFull && roomy)
	}
	add("subagent", e.Subagent, true)
	if e.Workflow != nil {
		add("workflow", e.Workflow.RunID, true)
	}
	add("error", "true", e.Failed())
	add("denied", "true", e.Tool != nil && e.Tool.Denied)
	add("abandoned", "true", e.Abandoned)
	add("side_branch", "true", e.SideBranch)
	add("gap", "true", e.Gap)
	return out.String()
}
