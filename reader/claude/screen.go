package claude

import (
	"bytes"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/tools"
	"clew/thread"
)

func (s *session) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	if scope.OnlyTalk {
		filter, scope.OnlyTalk = talkFilter{filter}, false
	}
	return reader.ScreenFiles(ctx, filter, s.Files(ctx, scope))
}

// A talkFilter passes over the lines that hold only reasoning or the traffic of tools. That is where
// most words occur, and a file that has them nowhere else needs no skeleton.
type talkFilter struct{ reader.Prefilter }

func (f talkFilter) Index(raw []byte) int {
	for from := 0; from < len(raw); {
		at := f.Prefilter.Index(raw[from:])
		if at < 0 {
			break
		}
		at += from
		start := from + bytes.LastIndexByte(raw[from:at], '\n') + 1
		rest, _, _ := bytes.Cut(raw[at:], []byte("\n"))
		if from = at + len(rest); !holdsNoTalk(raw[start:from]) {
			return at
		}
	}
	return -1
}

// holdsNoTalk is true only of one sound record whose blocks surely hold no message, no shell
// command and no answer or refusal of the person's.
func holdsNoTalk(line []byte) bool {
	const longest = 1 << 20 // that is worth copying
	if len(line) > longest {
		return false
	}
	record := gjson.ParseBytes(line)
	content := record.Get("message.content")
	mayTalk := func(block gjson.Result) bool {
		switch block.Get("type").Str {
		case "thinking":
			return false
		case "tool_use":
			return tools.ActionOf(block.Get("name").Str) == thread.Shell
		case "tool_result":
			// Which tool this answers is in another record, but these fields tell that it was no question.
			outcome := record.Get("toolUseResult")
			known := func(key string) bool { return outcome.Get(key).Exists() }
			return block.Get("is_error").Bool() || !slices.ContainsFunc([]string{"stdout", "file", "filePath", "filenames"}, known)
		}
		return true
	}
	blocks := content.Array()
	return content.IsArray() && len(blocks) == 1 && !mayTalk(blocks[0]) && jsonl.Valid(record.Raw)
}
