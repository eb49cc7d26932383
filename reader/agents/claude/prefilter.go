package claude

import (
	"context"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

func (s *session) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	if scope.DefaultFieldsOnly {
		filter, scope.DefaultFieldsOnly = defaultFieldsOnly(filter), false
	}
	return kit.ScreenFiles(ctx, filter, s.Files(ctx, scope))
}

// defaultFieldsOnly passes over the lines that hold only reasoning or the traffic of tools. That is where
// most words occur, and a file that has them nowhere else needs no skeleton.
func defaultFieldsOnly(filter reader.Prefilter) reader.Prefilter {
	return jsonl.Narrowed(filter, func(line []byte) bool { return !jsonl.IsRecord(line, lacksDefaultFields) })
}

// lacksDefaultFields is true only of a record whose one block surely holds no message, no shell command
// and no answer or refusal of the person's.
func lacksDefaultFields(r *jsonl.Record) bool {
	var b block
	blocks := r.Get("message", "content").Objects()
	if !blocks.Next() {
		return false
	}
	b.read(blocks.Value())
	if blocks.Next() {
		return false
	}
	switch string(b.blockType) {
	case "thinking":
		return true
	case "tool_use":
		return toolNames.ActionOf(b.name().String()) != thread.Shell
	case "tool_result":
		// Which tool this answers is in another record, but these fields tell that it was no question.
		outcome := r.Get("toolUseResult")
		present := func(key string) bool { return outcome.Get(key).Exists() }
		return !b.failed() && slices.ContainsFunc([]string{"stdout", "file", "filePath", "filenames"}, present)
	}
	return false
}
