package kit

import (
	"cmp"
	"strings"

	"clew/thread"
)

// Words returns content that is a string or a list of blocks, with a line break between its texts and
// a placeholder for each block that is no text.
func Words(content Value) string {
	var texts []string
	for block := range content.Elements() {
		switch text := block.Get("text"); {
		case block.IsString():
			texts = append(texts, block.Str())
		case text.IsString():
			texts = append(texts, text.Str())
		case block.IsObject():
			texts = append(texts, thread.Placeholder(cmp.Or(block.Get("type").Str(), "attachment")))
		}
	}
	return strings.Join(texts, "\n")
}

// Said adds the message of a role, unless its text is blank.
func (out *Out) Said(role thread.Role, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		out.Message(role, Literal(text))
	}
}

// Reply adds the text or the reasoning in a block of a model's reply, and counts a block of any other type as unknown.
func (out *Out) Reply(block Value) {
	switch kind := block.Get("type").Str(); {
	case block.IsString():
		out.Text(thread.Entry{Kind: thread.Message, Role: thread.Assistant}, block)
	case kind == "text":
		out.Text(thread.Entry{Kind: thread.Message, Role: thread.Assistant}, block.Get("text"))
	case kind == "thinking":
		out.Text(thread.Entry{Kind: thread.Thinking}, block.Get("thinking"))
	case kind != "redacted_thinking":
		out.Unknown(cmp.Or(kind, "block"))
	}
}

// Notice adds a notice, unless its text is blank.
func (out *Out) Notice(name string, text Value) {
	out.Text(thread.Entry{Kind: thread.Notice, Name: name}, text)
}

// Extra adds an extra that shows a value as it is written.
func (out *Out) Extra(name string, value Value) {
	out.Event(thread.Extra, name, func(e *thread.Event) { e.Text = value.Text() })
}
