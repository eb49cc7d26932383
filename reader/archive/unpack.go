package archive

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"clew/reader/jsonl"
	"clew/reader/ownfile"
	"clew/reader/sqlite"
	"clew/thread"
)

// A Copy is one archived file of a session.
type Copy struct {
	// Name is the original's path, from the folder above its store's root. For an earlier version it
	// lies below earlier-N.
	Name string
	// Original is where it belongs, or "" for an earlier version.
	Original string

	pieces []piece // several for a log that was begun anew
}

type piece struct {
	dir string
	file
}

func (c Copy) isDatabase() bool { return c.pieces[0].isDatabase() }

// Copies returns the files of an archived session: those of its latest version, and then the others'.
func (a *Archive) Copies(ctx context.Context, hexID string) ([]Copy, error) {
	records, err := a.listed(ctx)
	if err != nil && !isLost(err) {
		return nil, fmt.Errorf("%s: %w", a.indexPath(), err)
	}
	versions, _ := split(slices.Clone(records), func(r *record) bool { return r.HexID == hexID })
	if len(versions) == 0 {
		return nil, notArchived(hexID)
	}
	slices.SortStableFunc(versions, byAge)
	newest, earlier := versions[len(versions)-1], versions[:len(versions)-1]
	copies, err := a.copiesOf(newest, "")
	if err != nil {
		return nil, err
	}
	// The parts of a recreated log make the file that it would have been.
	for len(earlier) > 0 {
		r := earlier[len(earlier)-1]
		if r.State != recreated || r.Transcript != newest.Transcript || r.Files[0].Verbatim || newest.Files[0].Verbatim {
			break
		}
		copies[0].pieces = slices.Insert(copies[0].pieces, 0, piece{a.dirOf(r), r.Files[0]})
		earlier = earlier[:len(earlier)-1]
	}
	folders := 0
	nextFolder := func() string {
		folders++
		return fmt.Sprint("earlier-", folders)
	}
	for _, each := range asidesOf(a.asides(), versions) {
		name := jsonl.PlainBase(each.of) + each.copy.Path[len(jsonl.PlainName(each.copy.Path)):]
		pieces := []piece{{filepath.Join(a.Dir, asideFolder), each.copy}}
		copies = append(copies, Copy{Name: filepath.Join(nextFolder(), name), pieces: pieces})
	}
	for _, r := range earlier {
		own, err := a.copiesOf(r, nextFolder())
		if err != nil {
			return nil, err
		}
		copies = append(copies, own...)
	}
	return copies, nil
}

// copiesOf returns a record's files, named below a folder if they are of an earlier version.
func (a *Archive) copiesOf(r *record, folder string) ([]Copy, error) {
	base := filepath.Dir(r.Transcript)
	inside := slices.Clone(r.Roots)
	for _, f := range r.Files {
		inside = append(inside, f.Path)
	}
	for _, path := range inside {
		for !thread.Within(filepath.Dir(path), base) && base != filepath.Dir(base) {
			base = filepath.Dir(base)
		}
	}
	copies := make([]Copy, len(r.Files))
	for i, f := range r.Files {
		name, err := filepath.Rel(mirror(a.Dir, base), mirror(a.Dir, f.Path))
		if err != nil || !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s: the path %s is not of its session's store", a.indexPath(), f.Path)
		}
		copies[i] = Copy{Name: filepath.Join(folder, name), pieces: []piece{{a.dirOf(r), f}}}
		if folder == "" {
			copies[i].Original = f.Path
		}
	}
	return copies, nil
}

// Paths returns what Unpack writes below dir: the file, and for a database the SQL that merges it into its store.
func (c Copy) Paths(dir string) []string {
	path := filepath.Join(dir, c.Name)
	if c.isDatabase() && c.Original != "" {
		return []string{path, path + ".sql"}
	}
	return []string{path}
}

// Unpack writes the original's bytes below dir, whole or not at all, and gives them the original's time.
func (c Copy) Unpack(ctx context.Context, dir string) error {
	paths := c.Paths(dir)
	if err := c.writeTo(paths[0]); err != nil || len(paths) == 1 {
		return err
	}
	script, err := sqlite.MergeScript(ctx, paths[0])
	if err != nil {
		return err
	}
	return ownfile.Replace(paths[1], func(out *os.File) error {
		_, err := out.WriteString(script)
		return err
	})
}

func (c Copy) writeTo(path string) error {
	return ownfile.Replace(path, func(out *os.File) error {
		for _, p := range c.pieces {
			if err := p.appendTo(out); err != nil {
				return fmt.Errorf("%s: %w", p.in(p.dir), err)
			}
		}
		return os.Chtimes(out.Name(), time.Time{}, time.Unix(0, c.pieces[len(c.pieces)-1].Modified))
	})
}

// appendTo starts on a line of its own.
func (p piece) appendTo(out *os.File) error {
	f, err := examine(p.dir, p.file)
	if err != nil {
		return err
	}
	in, err := os.Open(f.in(p.dir))
	if err != nil {
		return err
	}
	defer in.Close()
	last := []byte{'\n'}
	if size, _ := out.Seek(0, io.SeekCurrent); size > 0 {
		_, _ = out.ReadAt(last, size-1) // a failure shows in the writes that follow
	}
	if last[0] != '\n' {
		if _, err := out.WriteString("\n"); err != nil {
			return err
		}
	}
	return f.decode(out, in)
}
