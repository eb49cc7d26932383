package opencode

import (
	"cmp"
	"strconv"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

const (
	// subagentPreface is what the client puts before the task of a subagent.
	subagentPreface = "You are a subagent spawned by another session.\n"
	// shellEcho opens the copy for the model of a command that the person ran.
	shellEcho = "The following shell command was executed by the user"
	// idleTag marks the end of a turn, which as a rule repeats the failure of its last reply.
	idleTag = "idle"
)

// row decodes a row of session_message, the layout of opencode 2. Its parts are rows of session_part.
func (d *decoder) row(kind string, row part, parts []part) {
	switch kind {
	case "user":
		d.typed(row)
		for file := range row.Get("files").Elements() {
			d.attached(row, file)
		}
	case "assistant":
		var content []part
		for item := range row.Get("content").Elements() { // their own ids are counters
			content = append(content, part{item, item.Get("type").Str(), row.envelope, "." + strconv.Itoa(len(content))})
		}
		if len(content) == 0 {
			content = parts
		}
		d.reply(row, content)
	case "compaction":
		d.compaction(row)
	case "shell":
		d.add(row, thread.Notice, thread.NoticeShell, verbatim(row.Get("command")))
		row.suffix = ".output"
		d.add(row, thread.Notice, thread.NoticeShellOutput, verbatim(row.Get("output"), row.Get("output", "output")))
	case "idle":
		d.idle(row)
	case "synthetic":
		d.synthetic(row)
	case "system", "skill", "agent-switched", "model-switched", "location-switched":
		text := cmp.Or(row.Get("text").Str(), row.Get("agent").Str(), modelOf(row.Value), row.Get("location", "directory").Str())
		d.add(row, thread.Extra, kind, kit.Literal(text))
	default:
		d.unknown(row, kind)
	}
}

// isBookkeeping reports whether a type of row is written without anything being said.
func isBookkeeping(kind string) bool { return kind == "idle" || strings.HasSuffix(kind, "-switched") }

// compaction adds a summary only if it replaced the context.
func (d *decoder) compaction(row part) {
	switch failure := row.Get("error"); {
	case failure.Exists():
		d.add(row, thread.Notice, noticeOf(failure), kit.Literal(errorText(failure)))
	case row.Get("status").Is("running") || row.Get("status").Is("failed"):
		d.add(row, thread.Extra, "compaction_request", verbatim(row.Get("summary")))
	default:
		d.add(row, thread.Compaction, "", verbatim(row.Get("summary")))
	}
}

func (d *decoder) idle(row part) {
	outcome := row.Get("outcome").Str()
	kind, name := thread.Extra, idleTag
	switch outcome {
	case "failed":
		kind, name = thread.Notice, thread.NoticeAPIError
	case "interrupted":
		kind, name = thread.Notice, thread.NoticeInterrupt
	}
	d.add(row, kind, name, kit.Literal(cmp.Or(errorText(row.Get("error")), outcome))).Tag = idleTag
}

// hideRepeatedEnds makes an extra of the end of a turn that says what the notice before it did.
func hideRepeatedEnds(items []kit.Item) {
	var previous *kit.Item
	for i := range items {
		item := &items[i]
		if item.Part != kit.IsEvent || item.Kind == thread.Extra {
			continue
		}
		if item.Tag == idleTag && previous != nil && previous.Kind == thread.Notice && previous.Name == item.Name {
			item.Kind, item.Name = thread.Extra, idleTag
		}
		previous = item
	}
}

// synthetic tells the end of background work from the other text that the client injects.
func (d *decoder) synthetic(row part) {
	meta, text := row.Get("metadata"), row.Get("text")
	source, state := meta.Get("source").Str(), meta.Get("state").Str()
	if source != "shell" && source != "subagent" || state == "" || strings.HasPrefix(text.Str(), shellEcho) {
		d.add(row, thread.Extra, "synthetic", verbatim(text))
		return
	}
	d.add(row, thread.Notice, thread.NoticeNotification, func(e *thread.Event) {
		e.Task, e.Status = cmp.Or(meta.Get("shellID").Str(), meta.Get("jobID").Str()), state
		if state == "completed" && commandFailed(meta) {
			e.Status = "failed"
		}
		e.Text = thread.JoinNonEmpty("\n", row.Get("description").Str(), withoutTag(text.Str(), source))
	}).Subagent = meta.Get("childID").Str()
}

// withoutTag returns what lies between a first line that opens a tag and its closing at the end.
func withoutTag(text, tag string) string {
	opening, rest, _ := strings.Cut(text, "\n")
	inside, closed := strings.CutSuffix(strings.TrimSpace(rest), "</"+tag+">")
	if closed && strings.HasPrefix(opening, "<"+tag) {
		text = inside
	}
	return strings.TrimSpace(text)
}
