package secrets

import (
	"encoding/json"
	"slices"
	"strings"

	"clew/thread"
)

// MaskThread returns a thread whose events are masked as they are loaded, so before anything
// shortens them. Closing either thread closes both.
func MaskThread(t *thread.Thread) *thread.Thread {
	masked := *t
	masked.Loader = maskingLoader{t.Loader}
	return &masked
}

type maskingLoader struct{ thread.Loader }

func (l maskingLoader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	event, err := l.Loader.Load(ref, detail)
	return MaskEvent(event), err
}

func maskAll(texts ...*string) {
	for _, text := range texts {
		*text = Mask(*text)
	}
}

// MaskEvent returns a copy of an event with every text masked.
func MaskEvent(e thread.Event) thread.Event {
	maskAll(&e.Text)
	if e.Workflow != nil {
		e.Workflow = new(*e.Workflow)
		maskAll(&e.Workflow.Name, &e.Workflow.Summary)
	}
	if e.Tool == nil {
		return e
	}
	tool := *e.Tool
	e.Tool, tool.Input = &tool, maskJSON(tool.Input)
	maskAll(&tool.Subject, &tool.Command, &tool.Plan, &tool.UserWords)
	for _, result := range []**thread.Result{&tool.Result, &tool.Late} {
		if *result != nil {
			*result = new(**result)
			maskAll(&(*result).Text)
		}
	}
	tool.Todos, tool.Files = slices.Clone(tool.Todos), slices.Clone(tool.Files)
	if tool.TodoChange != nil {
		tool.TodoChange = new(*tool.TodoChange)
		maskAll(&tool.TodoChange.Text)
	}
	for i := range tool.Todos {
		maskAll(&tool.Todos[i].Text)
	}
	for i := range tool.Files {
		tool.Files[i] = tool.Files[i].Rewritten(Mask)
	}
	return e
}

// maskJSON masks every string, and the whole of one whose key names a credential.
func maskJSON(value json.RawMessage) json.RawMessage {
	if len(value) == 0 {
		return value
	}
	return thread.RewriteMembers(value, new(memberMasker).mask)
}

// A memberMasker masks the strings of one JSON value, which it must be given in order.
type memberMasker struct {
	previous string // the string before, which may be a flag as in ["--token", "…"]
	named    string // the last "name" or "key", which a "value" may follow
}

func (m *memberMasker) mask(key, text string) string {
	label := key
	switch {
	case key == "" && strings.HasPrefix(m.previous, "--") && !strings.Contains(m.previous, "=") && !strings.HasPrefix(text, "-"):
		label = m.previous
	case strings.EqualFold(key, "name"), strings.EqualFold(key, "key"):
		m.named = text
	case strings.EqualFold(key, "value"):
		label, m.named = m.named, ""
	}
	m.previous = text
	return maskMember(label, text)
}

func maskMember(key, text string) string {
	n := nameOf(key)
	if n.secrecy >= header {
		return strings.TrimPrefix(Mask(n.text+": "+text), n.text+": ")
	}
	if n.secrecy != public && n.holds(text, certain) {
		return Redacted
	}
	return Mask(text)
}

// MaskWithin returns Mask for the texts of one event. It also knows the values in a call's input
// that are secret only by their keys.
func MaskWithin(e *thread.Event) func(string) string {
	if e.Tool == nil {
		return Mask
	}
	return func(text string) string {
		alone := Mask(text)
		masked := alone
		var members memberMasker
		thread.RewriteMembers(e.Tool.Input, func(key, value string) string {
			if member := members.mask(key, value); value == text && member != alone {
				masked = member
			}
			return ""
		})
		return masked
	}
}

// MaskRuns masks workflow runs in place.
func MaskRuns(runs []thread.Run) {
	for i := range runs {
		run := &runs[i]
		maskAll(&run.Name, &run.Summary, &run.Error)
		if json.Valid(run.Result) {
			run.Result = maskJSON(run.Result)
		}
		for _, phase := range run.Phases {
			for j := range phase.Agents {
				maskAll(&phase.Agents[j].Label, &phase.Agents[j].Result)
			}
		}
	}
}
