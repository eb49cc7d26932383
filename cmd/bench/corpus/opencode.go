package corpus

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// OpencodeDatabase is opencode's database, below a home.
const OpencodeDatabase = ".local/share/opencode/opencode.db"

// The tables that hold conversations. The client's log of updates, which neither clew nor its peer
// reads, is left out, so that the database's size is that of what they do read.
const opencodeSchema = `
PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;
CREATE TABLE session(id TEXT PRIMARY KEY, project_id TEXT, parent_id TEXT, slug TEXT, directory TEXT, title TEXT, version TEXT,
  revert TEXT, time_created INTEGER, time_updated INTEGER, time_compacting INTEGER, time_archived INTEGER);
CREATE TABLE message(id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
CREATE TABLE part(id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
CREATE INDEX session_project ON session(project_id);
CREATE INDEX session_parent ON session(parent_id);
CREATE INDEX message_session ON message(session_id, time_created, id);
CREATE INDEX part_session ON part(session_id);
CREATE INDEX part_message ON part(message_id, id);
BEGIN`

// Opencode describes an opencode store. Its first session depends on the seed alone.
type Opencode struct {
	First   Summary
	Needles Needles
}

// A database writes opencode's rows. The first error stops it.
type database struct {
	*Generator
	db   *sql.DB
	err  error
	rows int
	at   time.Time
}

// Opencode writes below home a database of one session, and more until it has the given size.
func (g *Generator) Opencode(home string, size int) (*Opencode, error) {
	path := filepath.Join(home, OpencodeDatabase)
	if err := errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	d := &database{Generator: g, db: db, at: epoch}
	d.exec(opencodeSchema)
	store := &Opencode{First: d.session(30), Needles: g.needles}
	for d.size() < g.scaled(size) && d.err == nil {
		d.session(1 + g.rng.Intn(30))
	}
	d.exec("COMMIT; PRAGMA journal_mode=WAL")
	return store, errors.Join(d.err, db.Close())
}

func (d *database) exec(statement string, args ...any) {
	if d.err == nil {
		_, d.err = d.db.Exec(statement, args...)
	}
}

func (d *database) size() (bytes int) {
	if d.err == nil {
		d.err = d.db.QueryRow("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&bytes)
	}
	return bytes
}

// nextID returns an id that sorts after those before it.
func (d *database) nextID(prefix string) string {
	d.rows++
	return fmt.Sprintf("%s_%012x%014x", prefix, d.rows, d.rng.Int63n(1<<56))
}

func (d *database) session(turns int) Summary {
	s, start, cwd := Summary{ID: d.nextID("ses"), Path: OpencodeDatabase}, d.at, fmt.Sprintf("/home/dev/work/service-%02d", d.rng.Intn(40))
	text := func(n int) string { return `{"type":"text","text":` + quote(d.message(&s, n)) + `}` }
	for range turns {
		prompt := d.add(s.ID, `"role":"user"`, text(1+d.rng.Intn(6)))
		assistant := `"role":"assistant","parentID":"` + prompt + `","modelID":"claude-opus-5","providerID":"anthropic","finish":"stop",` +
			`"cost":0.01,"tokens":{"input":280,"output":40,"reasoning":20,"cache":{"read":1000,"write":0}}`
		for range d.rng.Intn(14) {
			d.add(s.ID, assistant, `{"type":"step-start"}`, d.command(), `{"type":"step-finish","reason":"tool-calls"}`)
			s.Tools++
		}
		d.add(s.ID, assistant, text(3+d.rng.Intn(20)))
	}
	d.exec("INSERT INTO session VALUES (?, 'global', NULL, 'bench', ?, ?, '1.18.33', NULL, ?, ?, NULL, NULL)",
		s.ID, cwd, d.prose(1), start.UnixMilli(), d.at.UnixMilli())
	return s
}

func (d *database) command() string {
	src := d.source()
	output := quote(d.decoy(d.excerpt(src, 60), false))
	return fmt.Sprintf(`{"type":"tool","tool":"bash","callID":%q,"state":{"status":"completed","input":{"command":%s},"output":%s,"metadata":{"output":%[3]s,"exit":0}}}`,
		d.token(24), quote("cat "+src.path), output)
}

// add writes a message with the given fields and parts, and returns its id.
func (d *database) add(sessionID, fields string, parts ...string) string {
	d.at = d.tick(d.at)
	id, at := d.nextID("msg"), d.at.UnixMilli()
	d.exec("INSERT INTO message VALUES (?, ?, ?, ?, ?)", id, sessionID, at, at,
		fmt.Sprintf(`{%s,"agent":"build","time":{"created":%d,"completed":%[2]d}}`, fields, at))
	for _, part := range parts {
		d.exec("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", d.nextID("prt"), id, sessionID, at, at, part)
	}
	return id
}
