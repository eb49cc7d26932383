package cline

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const messagesSuffix = ".messages.json"

var (
	messageList    = kit.Document{List: []string{"messages"}}
	subagentFormat = kit.Format{Decode: decodeMessage, Tools: &toolNames}
)

func sessionFiles() kit.Files {
	return kit.Files{
		Globs: []string{"sessions/*/*" + messagesSuffix, "*/*" + messagesSuffix},
		ID:    sessionID,
		Own:   isOwn,
		Identify: func(root kit.Value, _ *kit.Session) bool {
			return root.Get("agent").Is("lead") && root.Get("sessionId").IsString()
		},
		Records: messageList,
		Format: &kit.Format{
			Header: decodeHeader, Decode: decodeMessage, Fix: placeCompaction, Tools: &toolNames,
			Describe: describeSession, Files: sessionSidecars, Children: subagents,
			Task: func(call *thread.Event) string { return strings.TrimSpace(gjson.GetBytes(call.Tool.Input, "task").Str) },
		},
	}
}

func sessionID(path string) string {
	id, isMessages := strings.CutSuffix(jsonl.PlainBase(path), messagesSuffix)
	if !isMessages || strings.HasPrefix(id, "agent_") {
		return ""
	}
	return id
}

// beside returns the path of the session's file that has another suffix.
func beside(s *kit.Session, suffix string) string {
	return strings.TrimSuffix(jsonl.PlainName(s.Path), messagesSuffix) + suffix
}

func sessionSidecars(s *kit.Session, scope reader.Scope) []string {
	if scope.Sidecars {
		return kit.Existing(beside(s, ".compaction.json"), beside(s, ".json"))
	}
	return kit.Existing(beside(s, ".compaction.json"))
}

func describeSession(ctx context.Context, s *kit.Session, d *kit.Description) error {
	if d.OnlyDamage {
		return errors.New("it is cut or damaged before its first message")
	}
	manifest, _ := kit.Sidecar(beside(s, ".json"), reader.WarnIn(ctx))
	metadata := manifest.Get("metadata")
	d.Project, d.Branch = manifest.Get("cwd").Str, metadata.Get("git.branch").Str
	d.Created = cmp.Or(kit.ParseTime(manifest.Get("started_at").Str), d.Created)
	d.ForkedFrom = cmp.Or(metadata.Get("fork.forkedFromSessionId").Str, metadata.Get("restoredFromSessionId").Str)
	if title := metadata.Get("title").Str; !strings.HasPrefix(d.FirstPrompt, title) {
		d.Title = title
	}
	return nil
}

func subagents(_ context.Context, s *kit.Session, warn reader.Warn) (children []*kit.Session) {
	for _, path := range kit.Glob(filepath.Dir(s.Path), "agent_*"+messagesSuffix, warn) {
		id := strings.TrimSuffix(jsonl.PlainBase(path), messagesSuffix)
		children = append(children, kit.FileSession(id, path, messageList, &subagentFormat))
	}
	return children
}

// compactionTag marks the item that stands for the compaction in the file beside the messages.
const compactionTag = "compaction"

func decodeHeader(root kit.Value, out *kit.Out) {
	out.First(func(s *thread.Session) { s.Version = root.Get("origin", "version").Str() })
	standIn := out.Event(thread.Extra, "", func(e *thread.Event) {
		compaction, _ := kit.Sidecar(beside(out.Session, ".compaction.json"), reader.Ignore)
		e.Text = strings.TrimSpace(summaryIn(compaction).Get("summary").Str)
	})
	standIn.Tag, standIn.Assembled = compactionTag, true
}

func summaryIn(compaction gjson.Result) gjson.Result {
	return compaction.Get(`messages.#(metadata.kind=="compaction_summary").metadata`)
}

// placeCompaction moves the stand-in behind the last message that was summed up, or drops it.
func placeCompaction(sk *kit.Skeleton) error {
	at := slices.IndexFunc(sk.Items, func(item kit.Item) bool { return item.Tag == compactionTag })
	if at < 0 {
		return nil
	}
	warn := func(w thread.Warning) { sk.Warnings = append(sk.Warnings, w) }
	compaction, _ := kit.Sidecar(beside(sk.Session, ".compaction.json"), warn)
	summary, standIn := summaryIn(compaction), sk.Items[at]
	if !summary.Exists() {
		sk.Items[at].Drop()
		return nil
	}
	standIn.Kind, standIn.UnixMilli = thread.Compaction, kit.Millis(kit.FromMillis(summary.Get("generatedAt").Int()))
	sk.Items = slices.Delete(sk.Items, at, at+1)
	last, place := strings.TrimPrefix(compaction.Get("source_last_message_key").Str, "id:"), len(sk.Items)
	for i := range sk.Items {
		if sk.Items[i].Key == last {
			place = i + 1
		}
	}
	sk.Items = slices.Insert(sk.Items, place, standIn)
	return nil
}
