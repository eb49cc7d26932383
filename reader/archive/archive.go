// Package archive keeps packed copies of file-based sessions, so that they outlive their originals.
//
// Version 1 of the layout is:
//
//	index.json        the sessions, each with its store's roots, its description and its files
//	files/PATH.zst    the copy of the file at the absolute path PATH, with its modification time
//	aside/PATH.*      versions of that file which are not read, and which its copy does not include
//
// So below files/ a store looks as it does in place, and its own source reads it as one more root.
// Only sessions in the index are listed. A copy is written, read back and renamed into place before
// the index names it, and is compared by content before it is replaced, so no interruption loses anything.
package archive

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"clew/reader/jsonl"
	"clew/reader/ownfile"
)

const (
	version     = 1
	indexName   = "index.json"
	filesFolder = "files"
	asideFolder = "aside"
)

// An Archive is a folder of copies, which need not exist yet. It is safe for concurrent use.
type Archive struct {
	Dir string

	once    sync.Once
	records []*record
	err     error
}

// A record is one session, as it stood at one path. All of its paths are those of the originals.
type record struct {
	Source     string   `json:"source"`
	ID         string   `json:"id"`
	HexID      string   `json:"hexId"`
	Transcript string   `json:"transcript"`
	Roots      []string `json:"roots"`
	description
	Continues []predecessor `json:"continues,omitempty"`
	Files     []file        `json:"files"`
}

// A file is an original, as it was when it was copied.
type file struct {
	Path string `json:"path"`
	stamp
	Stored   int64 `json:"stored"`             // the size of the copy
	Verbatim bool  `json:"verbatim,omitempty"` // it was packed or UTF-16 already, and is copied as it is
	Sidecar  bool  `json:"sidecar,omitempty"`  // no event is read from it
	Refused  stamp `json:"refused,omitzero"`   // a later state of it that is worse than the copy
}

// A stamp tells one state of a file from another.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // in nanoseconds since 1970
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// An identity is what the records of one session share.
type identity struct{ source, hexID string }

func (r *record) identity() identity { return identity{r.Source, r.HexID} }

// fuller orders two records of one session, the better one last.
func fuller(a, b *record) int {
	return cmp.Or(a.LastActivity.Compare(b.LastActivity), cmp.Compare(a.Size, b.Size), cmp.Compare(len(a.Files), len(b.Files)))
}

// bestOf returns the record that is read for each session.
func bestOf(records []*record) map[identity]*record {
	best := make(map[identity]*record, len(records))
	for _, r := range records {
		if rival := best[r.identity()]; rival == nil || fuller(r, rival) >= 0 {
			best[r.identity()] = r
		}
	}
	return best
}

// samePath reports whether two paths name one file, packed or not.
func samePath(a, b string) bool { return jsonl.PlainName(a) == jsonl.PlainName(b) }

func (a *Archive) indexPath() string { return filepath.Join(a.Dir, indexName) }

// mirror returns the place that stands for an absolute path in one of the archive's folders.
func (a *Archive) mirror(folder, path string) string {
	volume := filepath.VolumeName(path)
	return filepath.Join(a.Dir, folder, strings.TrimSuffix(volume, ":"), filepath.Clean("/"+path[len(volume):]))
}

func (a *Archive) copyOf(f file) string { return a.mirror(filesFolder, f.Path) + f.suffix() }

func (f file) suffix() string {
	if f.Verbatim {
		return ""
	}
	return ".zst"
}

// listed returns the records as they stood when it was first called.
func (a *Archive) listed() ([]*record, error) {
	a.once.Do(func() { a.records, a.err = a.readIndex() })
	return a.records, a.err
}

// edit runs change on the records as they now stand, while no other process changes the archive.
func (a *Archive) edit(change func([]*record) error) error {
	lock, err := ownfile.Lock(a.indexPath())
	if err != nil {
		return err
	}
	defer lock.Close()
	records, err := a.readIndex()
	if err != nil {
		return fmt.Errorf("%s: %w", a.indexPath(), err)
	}
	_ = filepath.WalkDir(a.Dir, func(path string, entry fs.DirEntry, err error) error {
		if left, _ := filepath.Match(ownfile.TempPattern, filepath.Base(path)); left && err == nil && !entry.IsDir() && jsonl.PlainName(path) == path {
			_ = os.Remove(path) // what a killed run left behind only takes room
		}
		return nil
	})
	return change(records)
}
