package archive_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"clew/reader"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

// A client keeps one session, whose prompts are numbers, in the way of some agent.
type client struct {
	path string // below the home
	// record returns what a log gains by a prompt, given the one before it or 0. Else save writes all anew.
	record func(prompt, previous int) string
	save   func(t *testing.T, path string, prompts []int)
}

func wordOf(prompt int) string { return fmt.Sprintf("word%04d", prompt) }

const gooseSchema = `CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, working_dir TEXT, created_at TIMESTAMP, updated_at TIMESTAMP);
	CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content_json TEXT, created_timestamp INTEGER);`

// gooseSession returns the SQL that writes all of a session's rows anew, as a compaction does.
func gooseSession(id string, prompts ...int) string {
	script := fmt.Sprintf(`INSERT OR IGNORE INTO sessions VALUES ('%s', '/work', '2026-01-02 03:04:05', '2026-01-03 00:00:00');
		DELETE FROM messages WHERE session_id = '%[1]s';`, id)
	for _, prompt := range prompts {
		script += fmt.Sprintf(`INSERT INTO messages VALUES (NULL, '%s', 'user', '[{"type":"text","text":"%s"}]', %d);`,
			id, wordOf(prompt), 1767323045+prompt)
	}
	return gooseSchema + script
}

const gooseDatabase = ".local/share/goose/sessions/sessions.db"

var clients = map[string]client{
	"a log": {path: folder + first + ".jsonl", record: func(prompt, previous int) string {
		parent := "null"
		if previous != 0 {
			parent = `"` + wordOf(previous) + `"`
		}
		return fmt.Sprintf(`{"parentUuid":%s,"type":"user","message":{"role":"user","content":"%s"},"uuid":"%[2]s","timestamp":"%s","cwd":"/work"}`+"\n",
			parent, wordOf(prompt), time.Unix(int64(1767323045+prompt), 0).UTC().Format(time.RFC3339))
	}},
	"a document": {
		path: ".config/Code/User/workspaceStorage/abc/chatSessions/" + first + ".json",
		save: func(t *testing.T, path string, prompts []int) {
			var requests []string
			for _, prompt := range prompts {
				requests = append(requests, fmt.Sprintf(`{"requestId":"r%d","timestamp":%d000,"message":{"text":"%s"},"response":[]}`,
					prompt, 1767323045+prompt, wordOf(prompt)))
			}
			chat := `{"version":3,"creationDate":1767323045000,"sessionId":"` + first + `","requests":[` + strings.Join(requests, ",") + `]}`
			readertest.Must(t, os.WriteFile(path, []byte(chat), 0o600))
		},
	},
	"a database": {path: gooseDatabase, save: func(t *testing.T, path string, prompts []int) {
		sqlitetest.Build(t, path, gooseSession("20260102_1", prompts...))
	}},
}

// A model plays a client and its user, and knows what the archive owes them.
type model struct {
	*world
	client
	random   *rand.Rand
	prompts  []int          // those that the client has in mind
	last     int            // prompt made
	clock    time.Time      // gives each state of the file another time
	archived map[string]int // the ref of each word that a finished run has seen
}

func (m *model) file() string { return filepath.Join(m.home, m.client.path) }

func (m *model) rewrite() {
	readertest.Must(m, os.MkdirAll(filepath.Dir(m.file()), 0o700))
	if m.record == nil {
		m.client.save(m.T, m.file(), m.prompts)
		return
	}
	log, previous := "", 0
	for _, prompt := range m.prompts {
		log, previous = log+m.record(prompt, previous), prompt
	}
	readertest.Must(m, os.WriteFile(m.file(), []byte(log), 0o600))
}

func (m *model) prompt() {
	m.last++
	previous := slices.Max(append([]int{0}, m.prompts...))
	m.prompts = append(m.prompts, m.last)
	if m.record == nil {
		m.rewrite()
		return
	}
	readertest.Must(m, os.MkdirAll(filepath.Dir(m.file()), 0o700))
	log, _ := os.ReadFile(m.file()) // after a sweep, it begins anew
	if len(log) > 0 && !bytes.HasSuffix(log, []byte("\n")) {
		log = append(log, '\n')
	}
	readertest.Must(m, os.WriteFile(m.file(), append(log, m.record(m.last, previous)...), 0o600))
}

// harm changes the bytes of the original, unless that is gone or a database.
func (m *model) harm(change func(content []byte, at int) []byte) {
	if content, _ := os.ReadFile(m.file()); len(content) > 0 && m.client.path != gooseDatabase {
		readertest.Must(m, os.WriteFile(m.file(), change(content, m.random.IntN(len(content))), 0o600))
	}
}

// killedRun leaves the archive as it stood on disk at some moment of a run.
func (m *model) killedRun() {
	var mutex sync.Mutex
	image, moment := filepath.Join(m.TempDir(), "archive"), m.random.IntN(2)
	step := func() {
		mutex.Lock()
		defer mutex.Unlock()
		moment--
		if moment == -1 && os.CopyFS(image, os.DirFS(m.dir)) != nil {
			readertest.Must(m, os.RemoveAll(image)) // there is no archive yet
		}
	}
	c := m.originals()
	c.All(m.Context())
	c.Warn = func(thread.Warning) { step() } // versions are being settled
	_, err := m.saveFrom(c, step)
	readertest.Must(m, err)
	if _, err := os.Stat(image); err == nil {
		m.dir = image
	}
}

func (m *model) run() {
	words := m.read(false)
	m.world.save()
	refs := m.read(true)
	for word := range words {
		m.archived[word] = cmp.Or(m.archived[word], refs[word], -1)
	}
}

// read returns the ref of each word of the session, which must be there once, and be found by a search.
func (m *model) read(withArchive bool) map[string]int {
	c := m.originals()
	if withArchive {
		c = m.catalog()
	}
	refs := map[string]int{}
	for _, found := range c.All(m.Context()) {
		open, err := found.Open(m.Context(), nil, reader.Options{})
		if err != nil {
			continue
		}
		for _, event := range readertest.Events(m, open.Thread) {
			if !strings.HasPrefix(event.Text, "word") {
				continue
			}
			if refs[event.Text] != 0 {
				m.Errorf("%s is there twice", event.Text)
			}
			refs[event.Text] = event.Ref
			if prefilterer, ok := found.Handle.(reader.Prefilterer); ok && m.random.IntN(4) == 0 {
				if may, err := prefilterer.MayMatch(m.Context(), literal(event.Text), reader.Scope{}); !may && err == nil {
					m.Errorf("a search would pass over %s", event.Text)
				}
			}
		}
		readertest.Must(m, open.Close())
	}
	return refs
}

type literal string

func (l literal) Index(raw []byte) int { return bytes.Index(raw, []byte(l)) }

func (m *model) step() (name string) {
	before, _ := os.ReadFile(m.file())
	switch n := m.random.IntN(20); {
	case n < 6:
		name = "prompt"
		m.prompt()
	case n < 8:
		name = "rewrite"
		m.prompts = slices.DeleteFunc(m.prompts, func(int) bool { return m.random.IntN(2) == 0 })
		m.rewrite()
	case n < 9:
		name = "cut"
		m.harm(func(content []byte, at int) []byte { return content[:at] })
	case n < 10:
		name = "zero"
		m.harm(func(content []byte, at int) []byte {
			clear(content[at:min(at+40, len(content))])
			return content
		})
	case n < 12:
		name = "sweep"
		readertest.Must(m, os.RemoveAll(m.file()))
		m.prompts = m.prompts[max(len(m.prompts)-1, 0):]
	case n < 14:
		name = "kill"
		m.killedRun()
	case n < 15:
		name = "lose the index"
		_ = os.Remove(filepath.Join(m.dir, "index.json")) // there may be none yet
	default:
		name = "archive"
		m.run()
	}
	if after, err := os.ReadFile(m.file()); err == nil && (name == "rewrite" || !bytes.Equal(before, after)) {
		m.clock = m.clock.Add(time.Minute)
		readertest.Must(m, os.Chtimes(m.file(), time.Time{}, m.clock))
	}
	return name
}

func TestEveryArchivedEventStaysWithItsRef(t *testing.T) {
	seeds := 6
	if os.Getenv("CLEW_LONG_TESTS") != "" {
		seeds = 200
	}
	for kind, c := range clients {
		for seed := range seeds {
			t.Run(fmt.Sprint(kind, "/", seed), func(t *testing.T) {
				m := &model{
					world: newWorld(t, t.TempDir()), client: c, random: rand.New(rand.NewPCG(uint64(seed), 1)),
					clock: time.Unix(1767400000, 0), archived: map[string]int{},
				}
				m.prompt()
				m.run()
				var steps []string
				for len(steps) < 40 && !t.Failed() {
					steps = append(steps, m.step())
					refs := m.read(true)
					for word, ref := range m.archived {
						if refs[word] != ref {
							t.Errorf("%s was archived as #%d, and is #%d", word, ref, refs[word])
						}
					}
				}
				if verdict := m.verify(); t.Failed() || len(m.archived) == 0 || len(verdict.Damaged) > 0 {
					t.Errorf("after %q: %+v", steps, verdict)
				}
			})
		}
	}
}
