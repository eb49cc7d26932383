package claude

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"clew/reader/jsonl"
	"clew/thread"
)

// A form is what a record, or one block of it, is to the thread. It is decided once, by the scan,
// and tells both which entry to make and how to decode the event.
type form uint8

const (
	silent form = iota // only a link of the chain, or blank

	prompt
	channelMessage // from the person, through a chat channel
	relayedPrompt  // to a subagent from its parent
	forkDirective
	workflowTask
	reply
	thinking
	call
	boundary
	summary
	notification
	handback
	command
	request // a command whose arguments say what the person wants
	commandOutput
	shellLine
	shellOutput
	interrupt
	apiError
	injected     // user text that nobody typed
	hookFeedback // the same, unless the record says that the person typed it
	attachment
	systemNote
	unknownBlock
	unknownType
	result // an event only if no call claims it

	// The rest are no events.
	continuation
	emptyQueueRow
)

var entryOfForm = [...]thread.Entry{
	prompt:         {Kind: thread.Message, Role: thread.User},
	channelMessage: {Kind: thread.Message, Role: thread.User},
	relayedPrompt:  {Kind: thread.Message, Role: thread.User},
	forkDirective:  {Kind: thread.Message, Role: thread.User},
	workflowTask:   {Kind: thread.Message, Role: thread.User},
	reply:          {Kind: thread.Message, Role: thread.Assistant},
	thinking:       {Kind: thread.Thinking},
	call:           {Kind: thread.ToolCall},
	boundary:       {Kind: thread.Compaction},
	summary:        {Kind: thread.Compaction},
	notification:   {Kind: thread.Notice, Name: thread.NoticeNotification},
	handback:       {Kind: thread.Notice, Name: thread.NoticeHandback},
	command:        {Kind: thread.Notice, Name: thread.NoticeCommand},
	request:        {Kind: thread.Notice, Name: thread.NoticeCommand, Role: thread.User},
	commandOutput:  {Kind: thread.Notice, Name: thread.NoticeCommand},
	shellLine:      {Kind: thread.Notice, Name: thread.NoticeShell},
	shellOutput:    {Kind: thread.Notice, Name: thread.NoticeShellOutput},
	interrupt:      {Kind: thread.Notice, Name: thread.NoticeInterrupt},
	apiError:       {Kind: thread.Notice, Name: thread.NoticeAPIError},
	result:         {Kind: thread.Extra, Name: "tool_result"},
}

const handbackOpening = "Another Claude session sent a message"

// openings tell apart the texts that the client records as the user's.
var openings = [...]struct {
	prefix string
	form   form
}{
	{"<task-notification>", notification},
	{"<command-name>", command},
	{"<command-message>", command},
	{"<local-command-stdout>", commandOutput},
	{"<local-command-stderr>", commandOutput},
	{"<bash-input>", shellLine},
	{"<bash-stdout>", shellOutput},
	{"<bash-stderr>", shellOutput},
	{"[Request interrupted by user", interrupt},
	{"<fork-boilerplate>", forkDirective},
	{"[Workflow harness — computed task]", workflowTask},
	{"[Workflow harness — ", injected},
	{"<teammate-message", handback},
	{"<agent-message", handback},
	{"<cross-session-message", handback},
	{"<channel source=", channelMessage},
	{"<local-command-caveat>", injected},
	{"<session-start-hook>", injected},
	{"<user-prompt-submit-hook>", injected},
	{"<tick>", injected},
	{"<goal>", injected},
}

func formOfText(text string) form {
	said := withoutContext(text)
	if said == "" {
		if strings.TrimSpace(text) == "" {
			return silent
		}
		return injected
	}
	if isHookFeedback([]byte(said[:min(len(said), hookFeedbackReach)])) {
		return hookFeedback
	}
	for _, known := range openings {
		if !strings.HasPrefix(said, known.prefix) {
			continue
		}
		if (known.form == command || known.form == shellLine) && !strings.Contains(said, "</"+known.prefix[1:]) {
			return prompt // the person is asking about the tag
		}
		if (known.form == commandOutput || known.form == shellOutput) && outputOf(said) == "" {
			return injected
		}
		if known.form == command && isRequest(said) {
			return request
		}
		return known.form
	}
	return prompt
}

// requestCommands are the built-in commands whose argument is for the model, and no setting.
var requestCommands = []string{"goal", "plan", "btw", "background", "loop"}

// isRequest reports whether a command has arguments that are the person's request. The record of a
// skill or a custom command opens with its message, and that of a built-in one with its name.
func isRequest(command string) bool {
	name := strings.TrimPrefix(inTag(command, "command-name"), "/")
	isCustom := strings.HasPrefix(command, "<command-message>")
	return hasArguments(command) && (isCustom || slices.Contains(requestCommands, name))
}

func hasArguments(command string) bool { return inOuterTag(command, "command-args") != "" }

// hookFeedbackReach is more than the length of a hook's name and the words after it.
const hookFeedbackReach = 48

// isHookFeedback reports whether text opens as "Stop hook feedback:" does, for any hook.
func isHookFeedback(text []byte) bool {
	name, rest, _ := bytes.Cut(text[:min(len(text), hookFeedbackReach)], []byte(" "))
	if len(name) == 0 || !bytes.HasPrefix(rest, []byte("hook feedback:")) {
		return false
	}
	return string(name) == "Stop" || bytes.ContainsFunc(name[1:], unicode.IsUpper) // as in SubagentStop
}

// formOfString is formOfText, but decodes only a string that may be other than a plain prompt.
func formOfString(v jsonl.Value) form {
	if raw := v.Escaped(); len(raw) > 0 && strings.IndexByte(`<[\ `, raw[0]) < 0 && !isHookFeedback(raw) {
		return prompt
	}
	return formOfText(v.Peek().Str)
}

// opensWith reports whether a string has a prefix of plain ASCII, however it is escaped.
func opensWith(v jsonl.Value, prefix string) bool {
	if initial := v.Initial(); initial != prefix[0] && initial != '\\' {
		return false
	}
	raw := v.Escaped()
	for i := range min(len(raw), len(prefix)) {
		if raw[i] != prefix[i] {
			return bytes.HasPrefix(raw[i:], []byte(`\u00`)) && strings.HasPrefix(v.Peek().Str, prefix)
		}
	}
	return len(raw) >= len(prefix)
}

// userText is what the text of a user's record comes to.
type userText struct {
	form form
	text jsonl.Value // the string that decided it
}

// addText takes the next text of a record. The first that is not injected decides.
func (s *userText) addText(text jsonl.Value) {
	if s.text.Exists() && s.form != silent && s.form != injected {
		return
	}
	switch f := formOfString(text); {
	case f != silent && f != injected, f == injected && s.form == silent:
		s.form, s.text = f, text
	}
}

// addBlock takes a block of a record other than a tool's result. A picture alone is a prompt.
func (s *userText) addBlock(b *block) {
	if string(b.blockType) == "text" {
		s.addText(b.text())
	} else if s.form == silent || s.form == injected {
		s.form, s.text = prompt, jsonl.Value{}
	}
}

// userTextOf judges content that holds no tool's result: a string, or a list of blocks.
func userTextOf(content jsonl.Value) (s userText) {
	if content.IsString() {
		s.addText(content)
	}
	for blocks := content.Objects(); blocks.Next(); {
		var b block
		b.read(blocks.Value())
		s.addBlock(&b)
	}
	return s
}

// from corrects the form by what the record says of its author. Only the origins "human" and
// "channel" are the person's, and no origin proves nothing.
func (s *userText) from(origin []byte, meta bool) {
	isHuman := string(origin) == "human"
	isForeign := len(origin) > 0 && !isHuman
	switch {
	case s.form == silent:
	case string(origin) == "task-notification":
		s.form = notification
	case string(origin) == "peer", !isHuman && opensWith(s.text, handbackOpening):
		s.form = handback
	case string(origin) == "coordinator":
		s.form = relayedPrompt
	case string(origin) == "channel", s.form == channelMessage && len(origin) == 0:
		s.form = channelMessage
	case meta && s.form != notification && s.form != forkDirective && s.form != workflowTask:
		s.form = injected
	case isForeign && s.form == request:
		s.form = command
	case isForeign && (s.form == prompt || s.form == channelMessage), !isHuman && s.form == hookFeedback:
		s.form = injected
	case isHuman && (s.form == notification || s.form == handback || s.form == channelMessage || s.form == hookFeedback):
		s.form = prompt
	case isHuman && s.form == command && hasArguments(s.text.Peek().Str):
		s.form = request
	}
}
