package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

// An injection is text that the client sends in the person's name: how it opens, and the name of
// the extra that it becomes.
type injection struct{ opening, name string }

var injections = [...]injection{
	{"# AGENTS.md instructions", "instructions"},
	{"<user_instructions>", "instructions"},
	{"<environment_context>", "environment_context"},
	{"<skill>", "skill"},
	{"<turn_aborted>", "turn_aborted"},
	{"<user_action>", "user_action"},
	{"<codex_internal_context", "internal_context"},
	{"<recommended_plugins>", "recommended_plugins"},
	{"<agent_message_board_notification>", "message_board"},
	{summaryOpening, "summary"},
}

func (d *decoder) message() {
	content, id := d.payload.Get("content"), d.payload.Get("id").Piece()
	switch role := d.payload.Get("role").Bytes(); string(role) {
	case "user":
		d.userMessage(content, id)
	case "assistant":
		// The summary that the model wrote for a compaction is in the compacted record too.
		if pieces := contentPieces(content); len(pieces) > 0 && !d.metadata.Get("compaction_output").IsTrue() {
			d.emit(record{event: thread.Message, role: thread.Assistant, uuid: id, pieces: pieces})
		}
	default:
		d.emit(record{name: cmp.Or(string(role), "message"), pieces: contentPieces(content)})
	}
}

// userMessage judges each part on its own, since the client sends its context in the same role.
func (d *decoder) userMessage(content jsonl.Value, id jsonl.Piece) {
	labels := d.payload.Get("internal_chat_message_metadata_passthrough", "content_item_kinds").Peek().Array()
	message := record{event: thread.Message, role: thread.User, uuid: id, needsEcho: true}
	addText := func(text jsonl.Value, label string) {
		if typed := d.userText(text, label); typed != nil {
			message.pieces, message.digest = append(message.pieces, typed...), digestOf(text)
		}
	}
	if content.IsString() {
		addText(content, "")
	}
	for i, parts := 0, content.Objects(); parts.Next(); i++ {
		var label gjson.Result
		if i < len(labels) {
			label = labels[i]
		}
		if text := parts.Value().Get("text"); text.IsString() {
			addText(text, label.Str)
		} else if !labelsInjection(label.Str) {
			message.pieces = append(message.pieces, partPiece(parts.Value(), promptText))
		}
	}
	if len(message.pieces) > 0 {
		d.emit(message)
	}
}

// userText returns the piece of a text that the person typed, and emits the events of any other.
func (d *decoder) userText(text jsonl.Value, label string) []piece {
	start := strings.TrimSpace(opening(text))
	known := slices.IndexFunc(injections[:], func(i injection) bool { return strings.HasPrefix(start, i.opening) })
	switch {
	case isImageTag(start):
	case strings.HasPrefix(label, "user."):
		return pieceOf(text, promptText)
	case strings.HasPrefix(start, "<user_shell_command>"):
		d.notice(thread.NoticeShell, text, shellCommandText)
		d.notice(thread.NoticeShellOutput, text, shellOutputText)
	case strings.HasPrefix(start, "<subagent_notification>"):
		d.notice(thread.NoticeHandback, text, notificationText)
	case known >= 0:
		extra := record{name: injections[known].name, pieces: pieceOf(text, plainText)}
		if before, _, found := strings.Cut(start, "</cwd>"); found && extra.name == "environment_context" {
			extra.settings = &turnSettings{cwd: between(before, "<cwd>", "</cwd>")}
		}
		d.emit(extra)
	case labelsInjection(label):
		d.emit(record{name: strings.Clone(label), pieces: pieceOf(text, plainText)})
	default:
		return pieceOf(text, promptText)
	}
	return nil
}

func labelsInjection(label string) bool {
	return label != "" && label != "unknown" && !strings.HasPrefix(label, "user.")
}

// isImageTag reports whether text is one of the tags that the client puts around an image.
func isImageTag(text string) bool {
	return text == "<image>" || text == "</image>" ||
		strings.HasPrefix(text, "<image name=") && strings.IndexByte(text, '>') == len(text)-1
}

func (d *decoder) notice(name string, text jsonl.Value, form form) {
	d.emit(record{event: thread.Notice, name: name, pieces: pieceOf(text, form)})
}

// mail decodes a message between second-generation agents. A task is its recipient's prompt.
func (d *decoder) mail() {
	content := d.payload.Get("content")
	mail := record{
		event: thread.Notice, name: thread.NoticeHandback,
		uuid: d.payload.Get("id").Piece(), link: d.payload.Get("author").String(),
	}
	for parts := content.Objects(); parts.Next(); {
		mail.pieces = append(mail.pieces, partPiece(parts.Value(), mailText))
	}
	start := opening(firstText(content))
	if strings.HasPrefix(start, "Message Type: NEW_TASK") {
		mail.event, mail.role, mail.name, mail.link = thread.Message, thread.User, "", ""
		if strings.HasSuffix(strings.TrimSpace(start), payloadHeading) {
			mail.event, mail.role, mail.name = thread.Extra, thread.NoRole, "encrypted_task"
		}
	}
	d.emit(mail)
}
