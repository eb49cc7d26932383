package search

import (
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/thread"
)

// Fields is a set of the parts of a thread that can be searched.
type Fields uint8

// The fields.
const (
	Messages Fields = 1 << iota // with the person's answers and reasons for refusing
	Commands                    // the shell commands that the agent or the person ran
	Tools                       // the values of a call's input, and its result with spilled output
	Thinking
	Compactions
	Notices
	Extras // searched only where the selection asks for that kind

	DefaultFields = Messages | Commands
	AllFields     = Extras - 1
)

// FieldNames are the values of --in, in the order of the fields.
var FieldNames = []string{"messages", "commands", "tools", "thinking", "compactions", "notices", "all"}

// FieldsNamed returns the fields that one of FieldNames stands for, and none for any other name.
func FieldsNamed(name string) Fields {
	switch i := slices.Index(FieldNames, name); {
	case name == "all":
		return AllFields
	case i >= 0:
		return 1 << i
	}
	return 0
}

// fieldsFor returns the fields that a search with a selection and no --in means.
func fieldsFor(s *thread.Selection) (fields Fields) {
	for _, kind := range s.Kinds {
		fields |= [...]Fields{
			thread.Extra: Extras, thread.Message: Messages, thread.ToolCall: Tools,
			thread.Compaction: Compactions, thread.Notice: Notices, thread.Thinking: Thinking,
		}[kind]
	}
	switch {
	case fields != 0:
		return fields
	case len(s.Tools) > 0 || s.Errors:
		return Tools | Notices
	}
	return DefaultFields
}

// A target is the text that a search covers: some fields of the events that a selection picks.
type target struct {
	fields    Fields
	selection thread.Selection
}

func newTarget(fields Fields, selection thread.Selection) target {
	if fields == 0 {
		fields = fieldsFor(&selection)
	}
	if selection.Thinking {
		fields |= Thinking
	}
	if selection.Extra || slices.Contains(selection.Kinds, thread.Extra) {
		fields |= Extras
	}
	selection.Thinking, selection.Extra = true, true
	return target{fields, selection}
}

// Of returns those of the fields in which an event may have text.
func (f Fields) Of(e *thread.Entry) Fields {
	var has Fields
	switch e.Kind {
	case thread.Message:
		has = Messages
	case thread.Thinking:
		has = Thinking
	case thread.Compaction:
		has = Compactions
	case thread.Extra:
		has = Extras
	case thread.Notice:
		has = Notices
		if e.Name == thread.NoticeShell {
			has |= Commands
		}
		if e.IsPrompt() {
			has |= Messages
		}
	case thread.ToolCall:
		has = Tools
		if e.Action == thread.Shell {
			has |= Commands
		}
		if e.MaySpeak() {
			has |= Messages
		}
	}
	return f & has
}

// Covers reports whether an event has to be loaded to know that it has no text to search.
func (t *target) Covers(e *thread.Entry) bool {
	if t.fields.Of(e) == 0 {
		return false
	}
	admitted, sure := t.selection.Check(e)
	return admitted || !sure
}

// Detail returns what an event has to be loaded with.
func (t *target) Detail() thread.Detail {
	if t.fields&Tools != 0 {
		return thread.Spilled
	}
	return thread.Plain
}

// Texts yields what is searched of a covered event, each text with whether the person wrote it.
func (t *target) Texts(e *thread.Event) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		if t.selection.Admits(e) {
			t.fields.Texts(e, t.selection.Role)(yield)
		}
	}
}

// Texts yields the stretches of recorded text that the fields have in an event, each with whether
// the person wrote it. A match lies within one of them. A role keeps only its own part of a call.
func (f Fields) Texts(e *thread.Event, role thread.Role) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		give := func(text string, byUser bool) bool {
			for more := true; more; {
				var part string
				part, text, more = thread.CutPlaceholder(text)
				if part != "" && !yield(part, byUser) {
					return false
				}
			}
			return true
		}
		entry, tool := thread.EntryOf(e), e.Tool
		switch fields := f.Of(&entry); {
		case fields == 0:
		case tool == nil:
			give(e.Text, e.Role == thread.User)
		case role != thread.Assistant && fields&(Messages|Tools) != 0 && !give(tool.UserWords, true), role == thread.User:
		case fields&Tools == 0:
			_ = fields&Commands != 0 && give(tool.Command, false)
		default:
			input := func(value string) bool { return value == tool.Command || give(value, false) }
			_ = give(tool.Command, false) && eachValue(tool.Input, input) && tool.Result != nil && give(tool.Result.Text, false)
		}
	}
}

// eachValue visits the strings and numbers of valid JSON, but not its keys, until visit returns
// false. It takes one pass however deep they lie.
func eachValue(json []byte, visit func(string) bool) bool {
	text := string(json)
	for {
		start := strings.IndexAny(text, `"-0123456789`)
		if start < 0 {
			return true
		}
		value := gjson.Parse(text[start:])
		text = strings.TrimLeft(text[start+max(len(value.Raw), 1):], " \t\r\n")
		if value.Type == gjson.Number {
			value.Str = value.Raw
		}
		if !strings.HasPrefix(text, ":") && !visit(value.Str) {
			return false
		}
	}
}
