// Package readertest holds the checks that every source passes.
package readertest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/thread"
)

// Events loads every event of a thread, in full.
func Events(t testing.TB, th *thread.Thread) []thread.Event {
	t.Helper()
	events := make([]thread.Event, th.Len())
	for i := range events {
		var err error
		events[i], err = th.Load(i+1, thread.Spilled|thread.FileContent)
		Must(t, err)
	}
	return events
}

// Conform holds a source to the contracts of packages reader and thread, on every session in a
// home. The home must hold at least one.
func Conform(t *testing.T, source reader.Source, home string) {
	t.Helper()
	before := snapshot(t, home)
	catalog := Catalog(t, source, home)
	listed := 0
	for _, found := range catalog.All(t.Context()) {
		session, err := found.Describe(t.Context())
		if errors.Is(err, reader.ErrNoSession) {
			continue
		}
		Must(t, err)
		listed++
		t.Run(session.ID, func(t *testing.T) {
			if session.ID != found.Location.ID {
				t.Errorf("described as %q, found as %q", session.ID, found.Location.ID)
			}
			for _, path := range found.Handle.Files(t.Context(), reader.Scope{Subagents: true, Spilled: true, Sidecars: true}) {
				if _, err := os.Stat(path); err != nil {
					t.Errorf("Files: %v", err)
				}
			}
			conformThread(t, found, nil)
			for _, agent := range found.Subagents(t.Context()) {
				if agent.ID == "" {
					t.Errorf("a subagent has no id: %+v", agent)
				}
				conformThread(t, found, &agent)
			}
		})
	}
	if listed == 0 {
		t.Errorf("no session in %s", home)
	}
	conformToStrangers(t, source)
	if diff := cmp.Diff(before, snapshot(t, home)); diff != "" {
		t.Errorf("reading changed the store:\n%s", diff)
	}
}

func conformThread(t *testing.T, found *catalog.Session, agent *thread.Subagent) {
	open := func(options reader.Options) *catalog.Thread {
		conversation, err := found.Open(t.Context(), agent, options)
		Must(t, err)
		t.Cleanup(func() { Must(t, conversation.Close()) })
		return conversation
	}
	conversation := open(reader.Options{})
	events := Events(t, conversation.Thread)
	for i := range events {
		conformEvent(t, &events[i], *conversation.Entry(i + 1))
	}

	tuned := open(reader.Options{Usage: true, Tuning: jsonl.Tuning{Workers: 3, BufferSize: 100, PartSize: 300, Portable: true}})
	if tuned.Len() != len(events) {
		t.Fatalf("%d events with tiny buffers, %d without", tuned.Len(), len(events))
	}
	for ref := len(events); ref > 0; ref-- {
		event, err := tuned.Load(ref, thread.Spilled|thread.FileContent)
		Must(t, err)
		if diff := cmp.Diff(events[ref-1], event); diff != "" {
			t.Errorf("#%d differs when read backwards with tiny buffers:\n%s", ref, diff)
		}
	}

	conformTexts(t, conversation.Thread, events)
	conformTexts(t, open(reader.Options{DefaultFieldsOnly: true}).Thread, events)

	for _, event := range events {
		all, byDefault := sampleWords(&event)
		for _, word := range all {
			scope := reader.Scope{Subagents: agent != nil, Spilled: true}
			conformPrefilter(t, found.Handle, word, scope)
			if open(reader.Options{Filter: wordFilter(word), Spilled: true}).Entry(event.Ref).CannotMatch {
				t.Errorf("#%d holds %q, but is screened", event.Ref, word)
			}
		}
		for _, word := range byDefault {
			if open(reader.Options{Filter: wordFilter(word), DefaultFieldsOnly: true}).Entry(event.Ref).CannotMatch {
				t.Errorf("#%d holds %q in a default field, but is screened", event.Ref, word)
			}
			conformPrefilter(t, found.Handle, word, reader.Scope{Subagents: agent != nil, DefaultFieldsOnly: true})
		}
	}
	if cacheable, ok := found.Handle.(reader.Cacheable); ok && agent == nil {
		conformSnapshot(t, cacheable, events)
	}
}

// conformTexts checks that thread.TextOnly gives the searched texts that a whole Load does.
func conformTexts(t *testing.T, th *thread.Thread, events []thread.Event) {
	searched := func(e *thread.Event) []any {
		parts := []any{e.Kind, e.Role, e.Name, e.UUID, e.Birth, e.Time.UnixMilli(), e.Text}
		if e.Tool != nil {
			parts = append(parts, e.Tool.Action, e.Tool.CallID, e.Tool.Command)
		}
		return parts
	}
	for i := range events {
		event, err := th.Load(i+1, thread.TextOnly)
		Must(t, err)
		if diff := cmp.Diff(searched(&events[i]), searched(&event)); diff != "" {
			t.Errorf("#%d differs when only its text is loaded:\n%s", i+1, diff)
		}
	}
}

func conformPrefilter(t *testing.T, handle reader.Handle, word string, scope reader.Scope) {
	prefilterer, ok := handle.(reader.Prefilterer)
	if !ok {
		return
	}
	may, err := prefilterer.MayMatch(t.Context(), wordFilter(word), scope)
	Must(t, err)
	if !may {
		t.Errorf("an event holds %q, but MayMatch denies it in the scope %+v", word, scope)
	}
}

// conformSnapshot checks that a thread that is reopened from its skeleton has the same events.
func conformSnapshot(t *testing.T, handle reader.Cacheable, events []thread.Event) {
	kept, skeleton, err := handle.Keep(t.Context())
	Must(t, err)
	defer kept.Close()
	var loader thread.Loader
	if reopener, ok := handle.(reader.Reopener); ok {
		loader, err = reopener.Reopen(t.Context(), func(ref int) ([]byte, error) { return skeleton.Place(nil, ref), nil })
	} else if skeleton.State != nil {
		loader, err = handle.Extend(t.Context(), skeleton.State, reader.Options{})
	} else {
		return
	}
	Must(t, err)
	defer loader.Close()
	if diff := cmp.Diff(events, Events(t, &thread.Thread{Entries: kept.Entries, Loader: loader})); diff != "" {
		t.Errorf("the thread differs when it is reopened from its skeleton:\n%s", diff)
	}
}

func conformEvent(t *testing.T, event *thread.Event, entry thread.Entry) {
	want := thread.EntryOf(event)
	want.MayFail = want.MayFail || entry.MayFail
	if entry.Name == "" && event.Kind == thread.Extra {
		want.Name = ""
	}
	if entry != want {
		t.Errorf("#%d: entry %+v, but the event is %+v", event.Ref, entry, want)
	}
	tool := event.Tool
	isRequest := event.Kind == thread.Notice && event.Role == thread.User
	for fault, holds := range map[string]bool{
		"has a Tool and is no call, or the reverse":    (tool != nil) != (event.Kind == thread.ToolCall),
		"has a role and is no message, or the reverse": (event.Role != thread.NoRole) != (event.Kind == thread.Message || isRequest),
		"has no origin":                 event.Origin.Path == "",
		"is a notice or call unnamed":   event.Name == "" && (tool != nil || event.Kind == thread.Notice),
		"has an input that is not JSON": tool != nil && !json.Valid(tool.Input),
		"is denied but no error":        tool != nil && tool.Denied && !event.Failed(),
		"holds the user's words where its entry says that it cannot": tool != nil && tool.UserWords != "" && !entry.MaySpeak(),
	} {
		if holds {
			t.Errorf("#%d %s: %+v", event.Ref, fault, event)
		}
	}
}

// sampleWords returns a word of each searchable part of an event, and of those that a default search reads.
func sampleWords(event *thread.Event) (all, byDefault []string) {
	switch tool := event.Tool; {
	case event.Kind == thread.Message:
		byDefault = longestWords(event.Text)
	case tool != nil:
		byDefault = longestWords(tool.Command, tool.UserWords)
		if tool.Result != nil {
			all = longestWords(tool.Result.Text)
		}
	case event.Kind != thread.Extra:
		all = longestWords(event.Text)
	}
	return append(all, byDefault...), byDefault
}

// longestWords returns the longest word of ASCII letters in each text that has one.
func longestWords(texts ...string) (words []string) {
	notLetter := func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }
	for _, text := range texts {
		all := strings.FieldsFunc(strings.Join(thread.Recorded(text), " "), notLetter)
		if len(all) > 0 {
			words = append(words, slices.MaxFunc(all, func(a, b string) int { return len(a) - len(b) }))
		}
	}
	return words
}

type wordFilter string

func (w wordFilter) Index(raw []byte) int { return bytes.Index(raw, []byte(w)) }

// conformToStrangers checks that a source claims nothing in a folder of other programs' files.
func conformToStrangers(t *testing.T, source reader.Source) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"notes.txt": "Buy milk.\n", "empty.jsonl": "", "package.json": `{"name":"shop","version":"1.0.0"}`,
		"metrics.jsonl": `{"type":"gauge","timestamp":"2026-01-02T03:04:05Z","value":3}` + "\n",
	} {
		path := filepath.Join(dir, name)
		Must(t, os.WriteFile(path, []byte(content), 0o600))
		if handles, _ := source.Detect(t.Context(), path); len(handles) > 0 {
			t.Errorf("Detect claims %s", name)
		}
	}
	stores := Catalog(t, source, dir)
	stores.Roots = []string{dir}
	for _, session := range stores.Sessions(t.Context(), catalog.Filter{}) {
		t.Errorf("lists %s", session.Transcript)
	}
}

func snapshot(t testing.TB, home string) map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	Must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		sums[path] = sha256.Sum256(content)
		return err
	}))
	return sums
}
