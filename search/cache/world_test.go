package cache

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/agents/claude"
	"clew/reader/agents/goose"
	"clew/reader/catalog"
	"clew/reader/sqlite/sqlitetest"
	"clew/search"
	"clew/thread"
)

// A world is a home with a Claude Code store and a goose database, which change at random.
type world struct {
	testing.TB
	*rand.Rand
	home   string
	logs   []*transcript
	serial int
	said   []string // every word so far
	hidden hiddenIDs

	mutex    sync.Mutex
	troubles []string // with the cache
}

type transcript struct {
	id, path string
	last     string   // the uuid of its last record
	turns    []string // the parent of each prompt
	waiting  string   // a call that has no result yet
}

type hiddenIDs []string

func (h hiddenIDs) Apply(s *thread.Session) bool { return !slices.Contains(h, s.ID) }

// newWorld has one session that is long enough to be extended, and some short ones.
func newWorld(t testing.TB, seed uint64) *world {
	w := &world{TB: t, Rand: rand.New(rand.NewPCG(seed, 4)), home: t.TempDir()}
	w.addSession(230)
	for range 4 {
		w.addSession(3 + w.IntN(30))
	}
	w.sql(`CREATE TABLE sessions (id TEXT PRIMARY KEY, working_dir TEXT DEFAULT '/srv/shop', description TEXT,
			created_at TIMESTAMP DEFAULT '2026-01-02 03:04:05', updated_at TIMESTAMP DEFAULT '2026-01-02 04:00:00');
		CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content_json TEXT, created_timestamp INTEGER DEFAULT 1767323045);
		INSERT INTO sessions (id) VALUES ('20260102_0'), ('20260102_1')`)
	for i := range 4 {
		w.sql(fmt.Sprintf("INSERT INTO messages (session_id, role, content_json) VALUES ('20260102_%d', 'user', %s)", i%2, w.gooseText()))
	}
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) sql(script string) {
	sqlitetest.Build(w, filepath.Join(w.home, ".local/share/goose/sessions/sessions.db"), script)
}

func (w *world) gooseText() string {
	return sqlitetest.Quote(`[{"type":"text","text":` + w.text() + `}]`)
}

// word makes a rare word, in one of several scripts.
func (w *world) word() string {
	letters := []rune([]string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ019", "éÉàñßſKkσςΣжЖ", "重试预算缓存索引会话"}[max(w.IntN(7)-3, 0)])
	word := make([]rune, 4+w.IntN(4))
	for i := range word {
		word[i] = letters[w.IntN(len(letters))]
	}
	w.said = append(w.said, string(word))
	return string(word)
}

// text returns a JSON string.
func (w *world) text() string {
	text, _ := json.Marshal("the " + w.word() + []string{" ", "\n", `"/`, "<"}[w.IntN(4)] + w.word())
	return string(text)
}

func (w *world) uuid() string {
	w.serial++
	return fmt.Sprintf("%08x-0000-4000-8000-%012x", w.Uint32(), w.serial)
}

func (w *world) addSession(turns int) *transcript {
	s := &transcript{id: w.uuid()}
	s.path = filepath.Join(w.home, ".claude/projects/-srv-shop", s.id+".jsonl")
	var lines strings.Builder
	for range turns {
		lines.WriteString(w.turn(s))
	}
	w.add(s.path, lines.String())
	w.logs = append(w.logs, s)
	return s
}

// add appends to a file, or creates it.
func (w *world) add(path, text string) {
	w.check(os.MkdirAll(filepath.Dir(path), 0o700))
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	w.check(err)
	_, err = f.WriteString(text)
	w.check(err)
	w.check(f.Close())
}

func (w *world) record(s *transcript, body string) string {
	parent := "null"
	if s.last != "" {
		parent = `"` + s.last + `"`
	}
	s.last = w.uuid()
	at := time.Date(2026, 1, 1, 0, 0, w.serial, 0, time.UTC).Format(time.RFC3339)
	return fmt.Sprintf(`{"parentUuid":%s,%s,"uuid":%q,"timestamp":%q,"cwd":"/srv/shop","sessionId":%q}`+"\n", parent, body, s.last, at, s.id)
}

func (w *world) message(s *transcript, role, content string) string {
	return w.record(s, fmt.Sprintf(`"type":%q,"message":{"role":%[1]q,"content":%s}`, role, content))
}

func (w *world) call(s *transcript) string {
	s.waiting = w.uuid()
	return w.message(s, "assistant", fmt.Sprintf(`[{"type":"thinking","thinking":%s},{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%s}}]`, w.text(), s.waiting, w.text()))
}

func (w *world) result(s *transcript, content string) string {
	return w.message(s, "user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}]`, s.waiting, content, w.IntN(4) == 0))
}

func (w *world) turn(s *transcript) string {
	s.turns = append(s.turns, s.last)
	return w.message(s, "user", w.text()) + w.call(s) + w.result(s, w.text()) + w.message(s, "assistant", `[{"type":"text","text":`+w.text()+`}]`)
}

// appends are the changes that a client makes.
var appends = map[string]func(w *world, s *transcript){
	"append": func(w *world, s *transcript) { w.add(s.path, w.turn(s)) },
	"call":   func(w *world, s *transcript) { w.add(s.path, w.call(s)) },
	"answer": func(w *world, s *transcript) { w.add(s.path, w.result(s, w.text())) },
	"rewind": func(w *world, s *transcript) {
		s.last = s.turns[max(len(s.turns)-1-w.IntN(6), 0)]
		w.add(s.path, w.turn(s))
	},
	"compact": func(w *world, s *transcript) {
		before := s.last
		s.last = ""
		w.add(s.path, w.record(s, `"type":"system","subtype":"compact_boundary","logicalParentUuid":"`+before+`"`)+
			w.record(s, `"type":"user","isCompactSummary":true,"message":{"role":"user","content":`+w.text()+`}`))
	},
	"enqueue": func(w *world, s *transcript) {
		w.add(s.path, `{"type":"queue-operation","operation":"enqueue","content":`+w.text()+"}\n")
	},
	"take from the queue": func(w *world, s *transcript) {
		w.add(s.path, `{"type":"queue-operation","operation":"remove"}`+"\n")
	},
	"spill": func(w *world, s *transcript) {
		w.add(filepath.Join(s.folder(), "tool-results", "out.txt"), w.text())
	},
	"name the spill": func(w *world, s *transcript) {
		w.add(s.path, w.call(s)+w.result(s, `"<persisted-output>\nsaved to: /x/out.txt\n"`))
	},
	"subagent": func(w *world, s *transcript) {
		w.add(filepath.Join(s.folder(), "subagents", fmt.Sprintf("agent-a%d.jsonl", w.IntN(3))), w.turn(&transcript{id: s.id}))
	},
	"half a line": func(w *world, s *transcript) {
		line := w.message(s, "user", w.text())
		w.add(s.path, line[:len(line)/2])
		if w.IntN(3) > 0 {
			w.build()
			w.add(s.path, line[len(line)/2:])
		}
	},
	"continue": func(w *world, s *transcript) {
		next := &transcript{id: w.uuid(), last: s.last}
		next.path = filepath.Join(filepath.Dir(s.path), next.id+".jsonl")
		w.add(next.path, w.turn(next))
		if w.IntN(2) == 0 {
			w.build()
		}
		w.add(s.path, `{"type":"continued-in","continuedInSessionId":"`+next.id+`"}`+"\n")
		w.logs[slices.Index(w.logs, s)] = next
		w.logs = append(w.logs, s)
	},
}

// edits are the others.
var edits = map[string]func(w *world, s *transcript){
	"new session": func(w *world, _ *transcript) { w.addSession(2) },
	"truncate": func(w *world, s *transcript) {
		content := w.content(s)
		w.check(os.Truncate(s.path, int64(len(content)-w.IntN(min(len(content)+1, 3000)))))
	},
	"rewrite at the same size and time": func(w *world, s *transcript) {
		info, err := os.Stat(s.path)
		w.check(err)
		content, word := w.content(s), fmt.Sprintf("q%dz", w.IntN(10))
		if at := len(content) / 2; bytes.Contains(content[at:], []byte(`"the `)) {
			copy(content[at+bytes.Index(content[at:], []byte(`"the `))+1:], word)
			w.said = append(w.said, word)
		}
		w.check(os.WriteFile(s.path, content, 0o600))
		w.check(os.Chtimes(s.path, info.ModTime(), info.ModTime()))
		w.agrees(everywhere(word), asItIs, nil)
		w.build() // an append that follows is the one change that may be missed
	},
	"replace with a longer one": func(w *world, s *transcript) {
		w.check(os.WriteFile(s.path, append([]byte(w.turn(&transcript{id: s.id})), w.content(s)...), 0o600))
	},
	"rename": func(w *world, s *transcript) {
		moved := filepath.Join(filepath.Dir(s.path), w.uuid()+".jsonl")
		w.check(os.Rename(s.path, moved))
		s.path = moved
	},
	"delete": func(w *world, s *transcript) { w.remove(s) },
	"pack": func(w *world, s *transcript) {
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		_, _ = z.Write(w.content(s))
		w.check(z.Close())
		w.add(s.path+".gz", packed.String())
		w.remove(s)
	},
	"update a row": func(w *world, _ *transcript) {
		w.sql(fmt.Sprintf("UPDATE messages SET content_json = %s WHERE id = %d", w.gooseText(), 1+w.IntN(4)))
	},
}

func (s *transcript) folder() string { return strings.TrimSuffix(s.path, ".jsonl") }

func (w *world) content(s *transcript) []byte {
	content, err := os.ReadFile(s.path)
	w.check(err)
	return content
}

func (w *world) remove(s *transcript) {
	w.check(os.Remove(s.path))
	w.logs = slices.DeleteFunc(w.logs, func(other *transcript) bool { return other == s })
	w.addSession(2)
}

func (w *world) path() string { return filepath.Join(w.home, "cache", "trigrams") }

func (w *world) cache(warn reader.Warn) *Cache {
	return &Cache{
		Path: w.path(), extendsShort: true,
		Catalog: &catalog.Catalog{Sources: []reader.Source{claude.New(), goose.New()}, Env: reader.Env{Home: w.home, OS: "linux"}, Labels: w.hidden, Warn: warn},
		Warn: func(err error) {
			w.mutex.Lock()
			defer w.mutex.Unlock()
			w.troubles = append(w.troubles, err.Error())
		},
	}
}

func (w *world) build() {
	w.Helper()
	w.check(w.cache(reader.Ignore).Build(w.Context()))
}

func (w *world) status() Status {
	status, err := w.cache(reader.Ignore).Status(w.Context())
	w.check(err)
	return status
}

// An ask is a search.
type ask struct {
	text    string
	syntax  search.Syntax
	options search.Options
}

// everywhere looks for a word in all that there is.
func everywhere(word string) ask {
	scope := search.Scope{In: search.AllFields, Subagents: true, Selection: thread.Selection{Abandoned: true}}
	return ask{text: word, options: search.Options{Scope: scope}}
}

// An answer is all that the output of a search is made from.
type answer struct {
	Hits     []search.Hit
	Warnings map[thread.Warning]bool
}

// search uses the cache if given a function, which may first change it.
func (w *world) search(a ask, prepare func(*Cache), observe func(*Index) search.CandidateSource) answer {
	got := answer{Warnings: map[thread.Warning]bool{}}
	var mutex sync.Mutex
	c := w.cache(func(warning thread.Warning) {
		mutex.Lock()
		defer mutex.Unlock()
		got.Warnings[warning] = true
	})
	if prepare != nil {
		prepare(c)
		index := c.Open(w.Context())
		defer index.Close(w.Context())
		a.options.Candidates = index
		if observe != nil {
			a.options.Candidates = observe(index)
		}
	}
	query, err := search.Compile(a.text, a.syntax)
	w.check(err)
	for hit := range search.New(c.Catalog, query, a.options).Hits(w.Context()) {
		hit.Owner = nil
		got.Hits = append(got.Hits, *hit)
	}
	return got
}

func asItIs(*Cache) {}

// agrees fails unless the cache gives the answer that the stores do, and returns the number of hits.
func (w *world) agrees(a ask, prepare func(*Cache), observe func(*Index) search.CandidateSource) int {
	w.Helper()
	want := w.search(a, nil, nil)
	if diff := cmp.Diff(want, w.search(a, prepare, observe), cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		w.Errorf("%q %+v %+v (-raw +cached):\n%s", a.text, a.syntax, a.options, diff)
	}
	return len(want.Hits)
}
