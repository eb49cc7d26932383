// Package nyzhi reads the sessions of Nyzhi 3.
//
// A session is one JSON document, DATA/nyzhi/sessions/ID.json, that holds "meta" and the messages
// of "thread". It is rewritten on each save, and a compaction discards the earlier messages, so
// refs move when one happens. The client stores no directory, branch, usage, reasoning, subagent
// or time of a message, and marks no result as an error: errors are told from their wording.
//
// The replay logs beside the sessions are not read. Nor are the output and history that the client
// moves into the project's .nyzhi folder; the notes that name them are shown, and give the directory.
package nyzhi

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// New returns the source.
func New() reader.Source {
	return kit.New(kit.Agent{Name: "nyzhi", Roots: roots, Client: client(), Layouts: []kit.Layout{kit.Files{
		Globs:    []string{"sessions/*.json"},
		Own:      func(root string) bool { return filepath.Base(root) == "nyzhi" },
		Identify: identify,
		Records:  kit.Document{List: []string{"thread", "messages"}},
		Format: &kit.Format{
			Header: decodeHeader, Decode: decodeMessage, Tools: &toolNames,
			Describe: describe, HeadOnly: true, Anywhere: []string{".nyzhi"},
		},
	}}})
}

func roots(env reader.Env) []string {
	data := env.DataHome()
	if env.OS == "windows" {
		data = env.ConfigHome() // the roaming folder
	}
	return []string{filepath.Join(data, "nyzhi")}
}

func identify(root kit.Value, s *kit.Session) bool {
	s.ID = root.Get("meta", "id").Str()
	return s.ID != "" && root.Get("thread", "messages").IsArray()
}

func decodeHeader(root kit.Value, out *kit.Out) {
	out.First(func(s *thread.Session) {
		meta := root.Get("meta")
		s.Title, s.Model = meta.Get("title").Str(), meta.Get("model").Str()
		s.Created = kit.ParseTime(cmp.Or(meta.Get("created_at").Str(), root.Get("thread", "created_at").Str()))
		s.LastActivity = kit.ParseTime(meta.Get("updated_at").Str())
	})
}

// describe drops a title that the client made of a wrapper or a summary, or cut from the first prompt.
func describe(_ context.Context, _ *kit.Session, d *kit.Description) error {
	if !d.HasEvents && d.Damaged {
		return errors.New("it is cut or damaged before its first message")
	}
	d.Empty = !d.HasEvents
	start, cut := strings.CutSuffix(d.Title, "...")
	if d.Title == "untitled" || kit.HasAnyPrefix(d.Title, "<", summaryMark) || cut && strings.HasPrefix(d.FirstPrompt, start) {
		d.Title = ""
	}
	return nil
}

func decodeMessage(message kit.Value, out *kit.Out) {
	role := message.Get("role").Str()
	if role != "user" && role != "assistant" && role != "system" && role != "tool" {
		out.Unknown(cmp.Or(role, "message"))
		out.Event(thread.Extra, role, kit.Literal(message.Raw()))
		return
	}
	var texts []string
	flush := func() {
		addText(role, strings.TrimSpace(strings.Join(texts, "\n")), out)
		texts = nil
	}
	for part := range message.Get("content").Elements() {
		switch kind := part.Get("type").Str(); {
		case part.IsString():
			texts = append(texts, part.Str())
		case kind == "text":
			texts = append(texts, part.Get("text").Str())
		case kind == "image":
			texts = append(texts, thread.Placeholder("image"))
		case kind == "tool_use":
			flush()
			id, name := part.Get("id").Str(), part.Get("name").Str()
			out.Call(id, name, toolNames.ActionOf(name), func(e *thread.Event) { e.Tool = newTool(name, id, part.Get("input").JSON()) })
		case kind == "tool_result":
			flush()
			addResult(part, out)
		default:
			kind = cmp.Or(kind, "block")
			out.Unknown(kind)
			texts = append(texts, thread.Placeholder(kind))
		}
	}
	flush()
}

const summaryMark = "[Conversation summary]"

// injected lists how the messages begin that the client writes in the name of the user or the model.
var injected = [...]struct{ prefix, name string }{
	{"[Working state restored after compaction]", "restored_state"},
	{"[Recently accessed files restored after compaction]", "restored_files"},
	{"This session is being continued from a compacted conversation.", "continuation"},
	{"<teammate_message from=", "teammate_message"},
	{"[earlier duplicate — superseded by later access]", "pruned"},
	{"[tool call that produced error — input collapsed]", "pruned"},
}

func addText(role, text string, out *kit.Out) {
	for _, known := range injected {
		if strings.HasPrefix(text, known.prefix) {
			out.Event(thread.Extra, known.name, kit.Literal(text))
			return
		}
	}
	switch summary, isSummary := strings.CutPrefix(text, summaryMark); {
	case text == "":
	case role == "assistant":
		out.Message(thread.Assistant, kit.Literal(text))
	case role != "user":
		out.Event(thread.Extra, role, kit.Literal(text))
	case isSummary:
		out.First(func(s *thread.Session) { s.Project = projectIn(summary) })
		out.Event(thread.Compaction, "", kit.Literal(strings.TrimSpace(summary)))
	default:
		text = cutContext(text, "codebase_context", out)
		text = cutContext(text, "context", out)
		if text != "" {
			out.Message(thread.User, kit.Literal(text))
		}
	}
}

// cutContext turns a wrapper in front of a prompt into an extra, and returns what follows it.
func cutContext(text, tag string, out *kit.Out) string {
	rest, opens := strings.CutPrefix(text, "<"+tag+">")
	if !opens {
		return text
	}
	inside, prompt, closes := strings.Cut(rest+"\n\n", "</"+tag+">\n\n")
	if !closes {
		return text
	}
	out.Event(thread.Extra, tag, kit.Literal(strings.TrimSpace(inside)))
	return strings.TrimSpace(prompt)
}

// addResult names the tool, for where pruning or a compaction has removed the call.
func addResult(part kit.Value, out *kit.Out) {
	content := part.Get("content")
	result := out.Result(part.Get("tool_use_id").Str(), func(e *thread.Event) { setResult(e.Tool, content.Text()) })
	result.Name = part.Get("tool_name").Str()
	out.First(func(s *thread.Session) {
		if text := content.Text(); s.Project == "" && strings.HasPrefix(text, "[") {
			s.Project = projectIn(text)
		}
	})
}

// projectIn returns the session's directory from a note that names a file in its .nyzhi folder.
func projectIn(text string) string {
	for _, opening := range [...]string{"[Output written to ", "[Tool output saved to ", "[Full conversation history saved to "} {
		_, note, _ := strings.Cut(text, opening)
		note, _, _ = strings.Cut(note, "\n")
		if end := strings.Index(strings.ReplaceAll(note, `\`, "/"), "/.nyzhi/context/"); end > 0 && thread.IsAbs(note) {
			return note[:end]
		}
	}
	return ""
}
