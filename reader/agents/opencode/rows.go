package opencode

import (
	"cmp"
	"strconv"

	"clew/reader/kit"
	"clew/thread"
)

// row decodes a row of session_message, the layout of opencode 2.
func (d *decoder) row(kind string, row part) {
	switch kind {
	case "user":
		d.typed(row)
		for file := range row.Get("files").Elements() {
			d.attached(row, file)
		}
	case "assistant":
		var parts []part
		for item := range row.Get("content").Elements() { // their own ids are counters
			parts = append(parts, part{item, item.Get("type").Str(), row.envelope, "." + strconv.Itoa(len(parts))})
		}
		d.reply(row, parts)
	case "compaction":
		d.add(row, thread.Compaction, "", verbatim(row.Get("summary")))
	case "shell":
		d.add(row, thread.Notice, thread.NoticeShell, verbatim(row.Get("command")))
		row.suffix = ".output"
		d.add(row, thread.Notice, thread.NoticeShellOutput, verbatim(row.Get("output"), row.Get("output", "output")))
	case "synthetic", "system", "agent-switched", "model-switched":
		d.add(row, thread.Extra, kind, kit.Literal(cmp.Or(row.Get("text").Str(), row.Get("agent").Str(), modelOf(row.Value))))
	default:
		d.unknown(row, kind)
	}
}
