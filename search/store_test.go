package search

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clew/reader/agents/claude"
	"clew/reader/catalog"
	"clew/reader/readertest"
)

// A testStore is a Claude Code home whose sessions are written as lists of steps:
//
//	"user: TEXT", "assistant: TEXT", "thinking: TEXT", "compaction: TEXT", "title: TEXT"
//	"bash: COMMAND => OUTPUT", "read: PATH => CONTENT", "refused: COMMAND => REASON"
//	"rewind: N" goes back over N steps, and "fork: NAME" begins with a copy of that session.
//
// Each session is a day newer than the one before.
type testStore struct {
	t        testing.TB
	home     string
	names    map[string]string // by id
	sessions map[string]*testSession
	records  int
}

type testSession struct {
	lines []string
	tips  []any // the last record after each step
}

func newStore(t testing.TB) *testStore {
	return &testStore{t: t, home: t.TempDir(), names: map[string]string{}, sessions: map[string]*testSession{}}
}

type object = map[string]any

func (s *testStore) add(name string, steps ...string) *testStore {
	id := fmt.Sprintf("%08d-0000-4000-8000-000000000000", len(s.names))
	at := time.Date(2026, 1, 1+len(s.names), 0, 0, 0, 0, time.UTC)
	session := &testSession{tips: []any{nil}}
	s.names[id], s.sessions[name] = name, session
	var parent any
	write := func(record object) {
		line, _ := json.Marshal(record)
		session.lines = append(session.lines, string(line)+"\n")
	}
	chain := func(record object) {
		s.records++
		at = at.Add(time.Second)
		record["parentUuid"], parent = parent, fmt.Sprintf("00000000-0000-4000-8000-%012d", s.records)
		record["uuid"], record["timestamp"], record["sessionId"], record["cwd"], record["isSidechain"] = parent, at, id, "/work/shop", false
		write(record)
	}
	message := func(role string, content any) object {
		return object{"type": role, "message": object{"role": role, "id": fmt.Sprint("msg_", s.records), "content": content}}
	}
	call := func(tool string, input object, result string, failed bool) {
		callID := fmt.Sprint("toolu_", s.records)
		chain(message("assistant", []object{{"type": "tool_use", "id": callID, "name": tool, "input": input}}))
		answer := message("user", []object{{"type": "tool_result", "tool_use_id": callID, "content": result, "is_error": failed}})
		answer["toolUseResult"] = object{"stdout": result}
		chain(answer)
	}
	for _, step := range steps {
		kind, text, _ := strings.Cut(step, ": ")
		input, output, _ := strings.Cut(text, " => ")
		parent = session.tips[len(session.tips)-1]
		switch kind {
		case "user":
			chain(message(kind, text))
		case "picture":
			chain(message("user", []object{{"type": "image", "source": object{"type": "base64", "data": "AAAA"}}, {"type": "text", "text": text}}))
		case "assistant":
			chain(message(kind, []object{{"type": "text", "text": text}}))
		case "thinking":
			chain(message("assistant", []object{{"type": kind, kind: text}}))
		case "bash":
			call("Bash", object{"command": input}, output, false)
		case "read":
			call("Read", object{"file_path": input}, output, false)
		case "refused":
			call("Bash", object{"command": input}, "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\n"+output, true)
		case "compaction":
			last := parent
			parent = nil
			chain(object{"type": "system", "subtype": "compact_boundary", "logicalParentUuid": last})
			summary := message("user", text)
			summary["isCompactSummary"] = true
			chain(summary)
		case "title":
			write(object{"type": "ai-title", "aiTitle": text, "sessionId": id})
		case "rewind":
			parent = session.tips[len(session.tips)-1-int(text[0]-'0')]
		case "fork":
			origin := s.sessions[text]
			session.lines, parent = append(session.lines, origin.lines...), origin.tips[len(origin.tips)-1]
		default:
			s.t.Fatalf("unknown step %q", step)
		}
		session.tips = append(session.tips, parent)
	}
	path := filepath.Join(s.home, ".claude", "projects", "-work-shop", id+".jsonl")
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(strings.Join(session.lines, "")), 0o600)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s *testStore) catalog() *catalog.Catalog { return readertest.Catalog(s.t, claude.New(), s.home) }

func (s *testStore) found(name string) *catalog.Session {
	for _, f := range s.catalog().All(s.t.Context()) {
		if s.names[f.Location.ID] == name {
			return f
		}
	}
	s.t.Fatalf("no session %s", name)
	return nil
}

// run returns the hits of a search, and the search once they have ended.
func (s *testStore) run(text string, how Syntax, options Options) (hits []*Hit, done *Search) {
	query, err := Compile(text, how)
	if err != nil {
		s.t.Fatal(err)
	}
	done = New(s.catalog(), query, options)
	for hit := range done.Hits(s.t.Context()) {
		hits = append(hits, hit)
	}
	return hits, done
}

// brief prints hits as "a#1 (a#2)", with context in brackets.
func (s *testStore) brief(hits []*Hit) string {
	words := make([]string, len(hits))
	for i, hit := range hits {
		words[i] = fmt.Sprintf("%s#%d", s.names[hit.Session.ID], hit.Event.Ref)
		if !hit.Match {
			words[i] = "(" + words[i] + ")"
		}
	}
	return strings.Join(words, " ")
}
