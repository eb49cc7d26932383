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
	catalog *catalog.Catalog
	places  []catalog.Place
	owners  map[string]*catalog.Session // by the path of the transcript
}

func newPlanner(ctx context.Context, c *catalog.Catalog) *planner {
	p := &planner{catalog: c, places: c.Places(), owners: map[string]*catalog.Session{}}
	for _, found := range c.All(ctx) {
		p.owners[found.Location.Path] = found
	}
	return p
}

// withPredecessors adds the sessions that are listed as part of the given ones.
func (p *planner) withPredecessors(ctx context.Context, sessions []*catalog.Session) (all []*catalog.Session) {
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

// plan returns the record of a session as it stands, with the sizes of its files. It is nil for a
// session that has no files of its own.
func (p *planner) plan(ctx context.Context, found *catalog.Session) (*record, error) {
	session, err := found.Recorded(ctx)
	if err != nil {
		return nil, err
	}
	if isShared(found.Source, found.Location.Path) {
		return nil, nil
	}
	r := &record{Source: found.Source.Name(), ID: found.Location.ID, HexID: found.HexID(), Transcript: found.Location.Path}
	r.describe(session)
	if p.rootOf(r.Source, r.Transcript) == "" {
		return nil, errors.New("it is in no store; name its store with --root")
	}
	for _, f := range filesOf(ctx, found) {
		if isShared(found.Source, f.Path) || p.isHidden(ctx, f.Path, found) {
			continue
		}
		if info, err := os.Stat(f.Path); err == nil {
			f.Size = info.Size()
		}
		if root := p.rootOf(r.Source, f.Path); root != "" && !slices.Contains(r.Roots, root) {
			r.Roots = append(r.Roots, root)
		}
		r.Files = append(r.Files, f)
	}
	return r, nil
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

// isShared reports whether a file is a database, or else holds something of every session.
func isShared(source reader.Source, path string) bool {
	if slices.Contains(source.Client().SharedFiles, jsonl.PlainBase(path)) {
		return true
	}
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

// rootOf returns the innermost of a source's roots that holds a path, or "".
func (p *planner) rootOf(source, path string) (root string) {
	for _, place := range p.places {
		if place.Source.Name() == source && len(place.Root) > len(root) && thread.Within(path, place.Root) {
			root = place.Root
		}
	}
	return root
}
