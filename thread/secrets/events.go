package secrets

import (
	"encoding/json"
	"slices"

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
	if tool.Result != nil {
		tool.Result = new(*tool.Result)
		maskAll(&tool.Result.Text)
	}
	tool.Todos, tool.Files = slices.Clone(tool.Todos), slices.Clone(tool.Files)
	for i := range tool.Todos {
		maskAll(&tool.Todos[i].Text)
	}
	for i := range tool.Files {
		maskFileOp(&tool.Files[i])
	}
	return e
}

func maskFileOp(op *thread.FileOp) {
	maskAll(&op.Hunks)
	for _, content := range []**string{&op.Before, &op.Content} {
		if *content != nil {
			*content = new(Mask(**content))
		}
	}
	op.Replacements = slices.Clone(op.Replacements)
	for i := range op.Replacements {
		maskAll(&op.Replacements[i].Old, &op.Replacements[i].New)
	}
}

// maskJSON masks every string, and the whole of one whose key names a credential.
func maskJSON(value json.RawMessage) json.RawMessage {
	if len(value) == 0 {
		return value
	}
	return thread.RewriteMembers(value, maskMember)
}

func maskMember(key, text string) string {
	member := assignment{name: key, value: text, quoted: true}
	if kind := secrecyOf(key); kind == header {
		return Mask("Authorization: " + text)[len("Authorization: "):]
	} else if kind != public && member.isSecret(kind) {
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
		masked := Mask(text)
		thread.RewriteMembers(e.Tool.Input, func(key, value string) string {
			if value == text && maskMember(key, value) != Mask(value) {
				masked = maskMember(key, value)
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
		if maskAll(&run.Name, &run.Summary, &run.Error); json.Valid(run.Result) {
			run.Result = maskJSON(run.Result)
		}
		for _, phase := range run.Phases {
			for j := range phase.Agents {
				maskAll(&phase.Agents[j].Label, &phase.Agents[j].Result)
			}
		}
	}
}
