// Package wren reads the sessions of Wren, an agent made up for this example.
//
// A session is ~/.wren/PROJECT/ID.jsonl: a "start" record, and then one record for each prompt, reply,
// result and undo. Dropped: the "ping" records.
package wren

import (
	"clew/reader"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// New returns the source "wren".
func New() reader.Source {
	return kit.New(kit.Agent{
		Name:  "wren",
		Roots: func(env reader.Env) []string { return []string{env.Dir("WREN_HOME", ".wren")} },
		Client: reader.Client{
			Launches: []reader.Launch{{Program: "wren", Resume: []string{"wren", "--session", "{id}"}}},
		},
		Layouts: []kit.Layout{kit.Files{
			Globs:    []string{"*/*.jsonl"},
			Own:      func(root string) bool { return thread.Base(root) == ".wren" },
			Identify: func(record kit.Value, _ *kit.Session) bool { return record.Get("wrenVersion").Exists() },
			Records:  kit.Lines{},
			Format:   &kit.Format{Decode: decode, Fix: applyUndos, Tools: &toolNames},
		}},
	})
}

var toolNames = tools.Table{Read: []string{"peek"}, Shell: []string{"run"}}

func decode(record kit.Value, out *kit.Out) {
	out.Time, out.UUID = record.Get("at").Time(), record.Get("id")
	switch kind := record.Get("type").Str(); kind {
	case "start":
		out.First(func(s *thread.Session) { s.Project = record.Get("cwd").Str() })
	case "prompt":
		out.Message(thread.User, kit.Trimmed(record.Get("text")))
	case "reply":
		addReply(record, out)
	case "result":
		exitCode := int(record.Get("exit").Int())
		result := out.Result(record.Get("call").Str(), func(e *thread.Event) {
			e.Tool.Result.Text = record.Get("output").Str()
			e.Tool.Result.ExitCode, e.Tool.Result.Error = exitCode, exitCode != 0
		})
		result.MayFail = exitCode != 0
	case "undo":
		out.Mark(kind)
	case "ping":
	default:
		out.Unknown(kind)
	}
}

func addReply(reply kit.Value, out *kit.Out) {
	model := reply.Get("model").Str()
	out.Latest(func(s *thread.Session) { s.Model = model })
	out.Usage(func() thread.Usage {
		return thread.Usage{Model: model, Input: reply.Get("tokensIn").Int(), Output: reply.Get("tokensOut").Int()}
	})
	if text := reply.Get("text"); !text.IsBlank() {
		out.Message(thread.Assistant, kit.Trimmed(text))
	}
	for call := range reply.Get("calls").Objects() {
		out.ToolCall(call.Get("id").Str(), call.Get("name").Str(), call.Get("input"))
	}
}

// applyUndos abandons the latest turn that still stands at each undo.
func applyUndos(sk *kit.Skeleton) error {
	var turns []int // where each begins
	for i, item := range sk.Items {
		switch {
		case item.IsPrompt():
			turns = append(turns, i)
		case item.Tag == "undo" && len(turns) > 0:
			for undone := turns[len(turns)-1]; undone < i; undone++ {
				sk.Items[undone].Abandoned = true
			}
			turns = turns[:len(turns)-1]
		}
	}
	return nil
}
