package archive

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/sqlite"
	"clew/thread"
)

var (
	eventScope = reader.Scope{Subagents: true, Spilled: true}
	fullScope  = reader.Scope{Subagents: true, Spilled: true, Sidecars: true}
)

// A planner works out what to copy for the sessions of a catalog.
type planner struct {
	catalog   *catalog.Catalog
	roots     map[string][]string // by source
	databases databases
	owners    map[string]*catalog.Session // by the path of the transcript
}

func newPlanner(ctx context.Context, c *catalog.Catalog) *planner {
	p := &planner{catalog: c, roots: map[string][]string{}, owners: map[string]*catalog.Session{}}
	for _, place := range c.Places() {
		p.roots[place.Source.Name()] = append(p.roots[place.Source.Name()], place.Root)
	}
	for _, found := range c.All(ctx) {
		p.owners[found.Location.Path] = found
	}
	return p
}

// withEarlierParts adds the sessions that are listed as part of the given ones.
func (p *planner) withEarlierParts(ctx context.Context, sessions []*catalog.Session) (all []*catalog.Session) {
	seen := map[*catalog.Session]bool{nil: true}
	add := func(found *catalog.Session) {
		if !seen[found] {
			if _, err := found.Describe(ctx); err == nil {
				seen[found], all = true, append(all, found)
			}
		}
	}
	for _, found := range sessions {
		add(found)
		if _, continues := found.Handle.(reader.Continuer); continues {
			for _, path := range found.Handle.Files(ctx, reader.Scope{}) {
				add(p.owners[path])
			}
		}
	}
	return all
}

// A plan is a session as it stands. Its record has the sizes of its files, and nothing of their copies.
type plan struct {
	*record
	appendOnly bool
	rows       map[string]ownedRows // by the path of the database
	tasks      []*task              // one for each file

	isNew  bool // the archive had no version of it
	failed bool // its source does not find its copy
}

// ownedRows are a session's rows in one database.
type ownedRows struct {
	db *sqlite.DB
	reader.Rows
}

// plan returns nil for a session that is in a shared file, or in a database without rows of its own.
func (p *planner) plan(ctx context.Context, found *catalog.Session) (*plan, error) {
	session, err := found.Recorded(ctx)
	if err != nil {
		return nil, err
	}
	planned := &plan{record: newRecord(found), appendOnly: found.Source.Client().AppendOnly, rows: map[string]ownedRows{}}
	planned.describe(withPredecessors(ctx, found, session))
	roots := p.roots[planned.Source]
	for i, f := range filesOf(ctx, found) {
		copied := !slices.Contains(found.Source.Client().SharedFiles, jsonl.PlainBase(f.Path))
		if isDatabase(f.Path) {
			rows := p.rowsOf(ctx, found, f.Path)
			copied = len(rows.Tables) > 0
			planned.rows[f.Path], f.Rows, f.Verbatim = rows, unknownRows, true
		} else if info, err := os.Stat(f.Path); err == nil {
			f.Size = info.Size()
		}
		if i == 0 && !copied {
			return nil, nil
		}
		if copied && (f.isDatabase() || !p.isHidden(ctx, f.Path, found)) {
			planned.addFile(f, roots)
		}
	}
	if rootOf(roots, planned.Transcript) == "" && !planned.Files[0].isDatabase() {
		return nil, errors.New("it is in no store; name its store with --root")
	}
	return planned, nil
}

func withPredecessors(ctx context.Context, found *catalog.Session, session thread.Session) thread.Session {
	if continuer, ok := found.Handle.(reader.Continuer); ok {
		session.Continues = continuer.Predecessors(ctx)
	}
	return session
}

// unknownRows marks a database whose checksum has yet to be taken.
const unknownRows = 1

func (p *planner) rowsOf(ctx context.Context, found *catalog.Session, path string) ownedRows {
	owner, ok := found.Handle.(reader.RowOwner)
	if !ok || strings.HasSuffix(path, "-wal") {
		return ownedRows{}
	}
	return ownedRows{p.databases.at(path), owner.OwnedRows(ctx, path)}
}

func newRecord(found *catalog.Session) *record {
	at := found.Location
	return &record{Source: found.Source.Name(), ID: at.ID, Key: at.Key, HexID: found.HexID(), Transcript: at.Path}
}

// addFile also notes which of its source's roots holds the file.
func (r *record) addFile(f file, roots []string) {
	if root := rootOf(roots, f.Path); root != "" && !slices.Contains(r.Roots, root) {
		r.Roots = append(r.Roots, root)
	}
	r.Files = append(r.Files, f)
}

// filesOf returns each file of a session once, the transcript first.
func filesOf(ctx context.Context, found *catalog.Session) (files []file) {
	seen := map[string]bool{}
	for i, paths := range [][]string{{found.Location.Path}, found.Handle.Files(ctx, eventScope), found.Handle.Files(ctx, fullScope)} {
		for _, path := range paths {
			if !seen[path] {
				seen[path], files = true, append(files, file{Path: path, Sidecar: i == 2})
			}
		}
	}
	return files
}

// isDatabase reports whether a file is a database or its log.
func isDatabase(path string) bool {
	return !strings.HasPrefix(filepath.Ext(path), ".json") && sqlite.Is(strings.TrimSuffix(path, "-wal"))
}

// isHidden reports whether a file that a session builds on is the transcript of a hidden one.
func (p *planner) isHidden(ctx context.Context, path string, user *catalog.Session) bool {
	owner := p.owners[path]
	if owner == nil {
		return false
	}
	if _, err := owner.Describe(ctx); !errors.Is(err, catalog.ErrHidden) {
		return false
	}
	p.catalog.Warn(thread.Warning{
		Code: thread.WarnMissingHistory, Path: user.Location.Path,
		Message: "it builds on the hidden session " + owner.HexID() + ", so its copy lacks that history",
	})
	return true
}

// rootOf returns the innermost of the roots that holds a path, or "".
func rootOf(roots []string, path string) (innermost string) {
	for _, root := range roots {
		if len(root) > len(innermost) && thread.Within(path, root) {
			innermost = root
		}
	}
	return innermost
}
