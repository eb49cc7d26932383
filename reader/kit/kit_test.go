package kit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/readertest"
	"clew/thread"
)

// decode reads a made-up format that uses most of the kit.
func decode(record kit.Value, out *kit.Out) {
	out.Time, out.Key = kit.FromMillis(record.Get("at").Int()), record.Get("id").Str()
	text := record.Get("text")
	switch kind := record.Get("type").Str(); kind {
	case "user":
		out.Message(thread.User, kit.Trimmed(text))
	case "reply":
		out.Message(thread.Assistant, kit.Trimmed(text))
		out.Latest(func(s *thread.Session) { s.Model = record.Get("model").Str() })
	case "more":
		out.Message(thread.Assistant, func(e *thread.Event) { e.Text += " " + text.Str() }).Tag = kind
	case "call":
		out.ToolCall(out.Key, "bash", record.Get("input"))
	case "result":
		out.Result(out.Key, func(e *thread.Event) { e.Tool.Result.Text = text.Str() })
	case "undo":
		out.Mark(kind)
	case "title":
		out.Latest(func(s *thread.Session) { s.Title = text.Str() })
	default:
		out.Unknown(kind)
	}
}

// fix joins "more" to the reply before it, and drops the event before an "undo".
func fix(sk *kit.Skeleton) error {
	var last *kit.Item
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Tag == "more" && last != nil && last.Role == thread.Assistant:
			last.Join(item)
		case item.Tag == "undo" && last != nil:
			last.Drop()
			last = nil
		case item.Part == kit.IsEvent:
			last = item
		}
	}
	return nil
}

func agent(records kit.Records, format kit.Format) reader.Source {
	format.Decode, format.Fix = decode, fix
	format.Header = func(root kit.Value, out *kit.Out) {
		out.First(func(s *thread.Session) { s.Project, s.Branch = root.Get("cwd").Str(), root.Get("branch").Str() })
	}
	return kit.New(kit.Agent{
		Name:    "wren",
		Roots:   func(env reader.Env) []string { return []string{env.InHome(".wren")} },
		Layouts: []kit.Layout{kit.Files{Globs: []string{"chats/*.wren"}, Records: records, Format: &format}},
	})
}

const chat = ".wren/chats/s.wren"

func line(kind, id, text string) string {
	return fmt.Sprintf(`{"type":%q,"id":%q,"text":%q,"input":{"command":%q}}`+"\n", kind, id, text, text)
}

func TestPairing(t *testing.T) {
	log := line("call", "a", "ls") + line("call", "b", "pwd") + line("result", "b", "one") + line("result", "b", "two") + line("result", "c", "three")
	home := readertest.WriteHome(t, map[string]string{chat: log})
	for _, c := range []struct {
		format kit.Format
		want   string
	}{
		{kit.Format{}, "bash `ls` | bash `pwd` -> ok: one | unknown -> ok: two | unknown -> ok: three"},
		{kit.Format{Orphans: kit.OrphanIsDropped}, "bash `ls` | bash `pwd` -> ok: one"},
		{kit.Format{Pairing: kit.InOrder, Orphans: kit.OrphanIsExtra}, "bash `ls` -> ok: one | bash `pwd` -> ok: two | extra: three"},
	} {
		source := agent(kit.Lines{}, c.format)
		readertest.Expect(t, readertest.OpenThread(t, source, home, "s", ""), c.want)
		readertest.Conform(t, source, home)
	}
}

func TestAReplayReportsWhatItSkips(t *testing.T) {
	read := func(_ context.Context, _ *kit.Session, add func(string, thread.Origin) bool) ([]thread.Warning, error) {
		for _, record := range []string{line("user", "", "Hi"), `{"type":"re`, line("reply", "", "Hello")} {
			add(record, thread.Origin{})
		}
		return nil, nil
	}
	source, home := agent(kit.Replay{Read: read}, kit.Format{Assembled: true}), readertest.WriteHome(t, map[string]string{chat: "-"})
	readertest.Expect(t, readertest.OpenThread(t, source, home, "s", ""), "user: Hi | assistant: Hello | !damaged")
	readertest.Conform(t, source, home)
}

func TestTitleFarFromBothEnds(t *testing.T) {
	log := line("user", "", "Hi") + line("title", "", "Old") + line("title", "", "New") + line("reply", "", "Hello")
	home := readertest.WriteHome(t, map[string]string{chat: log})
	source := agent(kit.Lines{}, kit.Format{Anywhere: []string{`"title"`}})
	readertest.Same(t, readertest.Listed(t, source, home)["s"].Title, "New")
}

// A listing reads only the ends of a large document: the middle of this one is not JSON.
func TestDocumentIsDescribedByItsEnds(t *testing.T) {
	filler := strings.Repeat(`  {"type": "reply", "at": 5, "model": "old", "text": "a \"}]\" and \\"},`+"\n", 2000)
	document := "{\n" + `"cwd": "/srv/app", "chat": {"list": [` + "\n" + `{"type": "user", "at": 1, "text": "First?"},` + filler + "%s" + filler +
		`{"type": "reply", "at": 9, "model": "new", "text": "Last."}, {"type": "undo"}], "tags": [{"type": "reply", "at": 99}]}, "branch": "main"}` + "\n"
	source := agent(kit.Document{List: []string{"chat", "list"}}, kit.Format{})
	for _, middle := range []string{"", "]]] damage {{{"} {
		home := readertest.WriteHome(t, map[string]string{chat: strings.Replace(document, "%s", middle, 1)})
		s := readertest.Listed(t, source, home)["s"]
		readertest.Same(t, []any{s.Project, s.Branch, s.FirstPrompt, s.Model, s.Created.UnixMilli(), s.LastActivity.UnixMilli()},
			[]any{"/srv/app", "main", "First?", "new", int64(1), int64(9)})
	}
}

func TestValuesOutliveTheScan(t *testing.T) {
	var log strings.Builder
	var want, got []string
	for i := range 20000 {
		text := fmt.Sprint("word", i)
		log.WriteString(`{"a":"` + text + `","b":{"c":"` + text + `"}}` + "\n")
		want = append(want, text, text, `"`+text+`"`)
	}
	home := readertest.WriteHome(t, map[string]string{chat: log.String()})
	readertest.Must(t, kit.EachLine(t.Context(), filepath.Join(home, chat), func(v kit.Value) bool {
		got = append(got, v.Get("a").Str(), v.Get("b").JSON().Get("c").Str, v.Get("a").Raw())
		return true
	}))
	readertest.Same(t, slices.Equal(got, want), true)
}

func TestElements(t *testing.T) {
	var got []string
	for element := range kit.Parse("[ \"a,]\\\"\" ,\n1.5,{\"b\":[2]},\tnull, [3],\"\",true ]").Elements() {
		got = append(got, element.Text())
	}
	readertest.Same(t, got, []string{`a,]"`, "1.5", `{"b":[2]}`, "", "[3]", "", "true"})
}

type wordFilter string

func (w wordFilter) Index(raw []byte) int { return bytes.Index(raw, []byte(w)) }

// Whatever is appended, an extended snapshot gives the thread of a whole scan, and calls an event
// unchanged only if it is.
func TestExtend(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func(n int, word string) (text string) {
		kinds := []string{"user", "reply", "more", "call", "result", "undo", "odd"}
		for range n {
			text += line(kinds[random.IntN(len(kinds))], fmt.Sprint(random.IntN(4)), fmt.Sprint(word, random.IntN(1000)))
		}
		return text
	}
	source := agent(kit.Lines{}, kit.Format{})
	for range 10 {
		old := lines(900, "old")
		home := readertest.WriteHome(t, map[string]string{chat: old})
		handle := source.Find(t.Context(), filepath.Join(home, ".wren"), reader.Ignore)[0]
		kept, skeleton, err := handle.(reader.Cacheable).Keep(t.Context())
		readertest.Must(t, err)
		before := readertest.Events(t, kept)
		readertest.Must(t, kept.Close())
		if skeleton.State == nil || bytes.Contains(skeleton.State, []byte("old")) {
			t.Fatal("the state is missing, or holds text")
		}

		readertest.Must(t, os.WriteFile(filepath.Join(home, chat), []byte(old+lines(5, "new")+`{"cut`), 0o600))
		extended, err := handle.(reader.Cacheable).Extend(t.Context(), skeleton.State, reader.Options{Filter: wordFilter("new")})
		readertest.Must(t, err)
		whole, err := handle.Open(t.Context(), reader.Options{})
		readertest.Must(t, err)
		events := readertest.Events(t, extended)
		readertest.Same(t, events, readertest.Events(t, whole))
		readertest.Same(t, []any{extended.Warnings, extended.Unknown}, []any{whole.Warnings, whole.Unknown})
		unchanged := 0
		for i, entry := range extended.Entries {
			if entry.CannotMatch {
				readertest.Same(t, events[i], before[i])
				unchanged++
			}
		}
		if unchanged < len(before)-5 {
			t.Errorf("only %d of %d events are known to be unchanged", unchanged, len(before))
		}
		readertest.Must(t, errors.Join(extended.Close(), whole.Close()))
	}
}
