// Package archive keeps copies of sessions, so that every event that was ever archived stays
// readable and searchable until the user removes it.
//
// The layout is:
//
//	index.json                     a record of each version of each session: its description and files
//	files/PATH.zst                 the latest copy of the file at the absolute path PATH
//	sessions/HEXID.SOURCE/N/PATH   an earlier version of a session, or one that is rows of a database,
//	                               with its record in record.json
//	aside/PATH.*                   single files that release 1 set aside; they are read, and no longer written
//
// Below files/ and each N a store looks as it does in place, so its own source reads it. A session is
// read as its versions in order and then its original, with each event once (history.go, merge.go).
//
// Unless a copy only grows, the session's files are first linked into an earlier version, and the
// index says so. That version is dropped once the new one is seen to hold all of its events
// (settle.go). So no interruption loses anything. The index can be made again from the files.
package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/ownfile"
)

const (
	indexName      = "index.json"
	recordName     = "record.json"
	filesFolder    = "files"
	sessionsFolder = "sessions"
	asideFolder    = "aside"
)

// An Archive is a folder of copies, which need not exist yet. It is safe for concurrent use.
type Archive struct {
	Dir string
	// Sources are all that may have copies, whichever of them a command reads. With Env they serve
	// to make a lost index again.
	Sources []reader.Source
	Env     reader.Env

	once    sync.Once
	records []*record
	err     error // with a lostIndex, records are those that the files gave
}

// A record is one version of a session, as it stood at one path. All of its paths are those of the originals.
type record struct {
	Source     string   `json:"source"`
	ID         string   `json:"id"`
	Key        string   `json:"key,omitempty"`
	HexID      string   `json:"hexId"`
	Transcript string   `json:"transcript"`
	Roots      []string `json:"roots"`
	description
	Continues []predecessor `json:"continues,omitempty"`
	Files     []file        `json:"files"`

	Folder int   `json:"folder,omitempty"` // its N below sessions/, or 0 for files/
	Order  int   `json:"order,omitempty"`  // among the versions of the session
	State  state `json:"state,omitempty"`
}

// A state says how a version stands to the next of the same transcript.
type state string

const (
	latest    state = ""          // there is no next
	unsettled state = "unsettled" // the two have yet to be compared
	rewritten state = "rewritten" // the next lacks some of its events
	recreated state = "recreated" // the next is a log that began anew where this one ended
)

// A file is an original, as it was when it was copied.
type file struct {
	Path string `json:"path"`
	stamp
	Stored   int64 `json:"stored"`             // the size of the copy
	Verbatim bool  `json:"verbatim,omitempty"` // the copy is not packed: the original was, or is UTF-16 or a database
	Sidecar  bool  `json:"sidecar,omitempty"`  // no event is read from it
	Refused  stamp `json:"refused,omitzero"`   // a later state of it that holds less than the copy

	// These checksums are 0 where they are not known.
	Sum  uint32 `json:"sum,omitempty"`  // of the copy
	Ends uint32 `json:"ends,omitempty"` // of both ends of the original
	Rows uint32 `json:"rows,omitempty"` // of the session's rows; not 0 exactly if the original is a database
}

// A stamp tells one state of a file from another.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // in nanoseconds since 1970
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

func (f file) isDatabase() bool { return f.Rows != 0 }

// present returns the stamp that the original has now. A database's includes its log.
func (f file) present() (stamp, error) {
	info, err := os.Stat(f.Path)
	if err != nil {
		return stamp{}, err
	}
	now := stampOf(info)
	if !f.isDatabase() {
		return now, nil
	}
	if log, err := os.Stat(f.Path + "-wal"); err == nil {
		now = stamp{now.Size + log.Size(), max(now.Modified, log.ModTime().UnixNano())}
	}
	return now, nil
}

// An identity is what the records of one session share.
type identity struct{ source, hexID string }

func (r *record) identity() identity { return identity{r.Source, r.HexID} }

func identityOf(s *catalog.Session) identity { return identity{s.Source.Name(), s.HexID()} }

// byAge orders the versions of one session. Release 1 recorded no order.
func byAge(a, b *record) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), a.LastActivity.Compare(b.LastActivity), cmp.Compare(a.Size, b.Size))
}

// versionsOf returns the records of each session, oldest first.
func versionsOf(records []*record) map[identity][]*record {
	versions := make(map[identity][]*record, len(records))
	for _, r := range records {
		versions[r.identity()] = append(versions[r.identity()], r)
	}
	for _, own := range versions {
		slices.SortStableFunc(own, byAge)
	}
	return versions
}

// samePath reports whether two paths name one file, packed or not.
func samePath(a, b string) bool { return jsonl.PlainName(a) == jsonl.PlainName(b) }

func (a *Archive) indexPath() string { return filepath.Join(a.Dir, indexName) }

// sessionDir holds all the numbered folders of a session.
func (a *Archive) sessionDir(id identity) string {
	return filepath.Join(a.Dir, sessionsFolder, id.hexID+"."+id.source)
}

// dirOf returns the folder in which a record's copies mirror their originals.
func (a *Archive) dirOf(r *record) string {
	if r.Folder == 0 {
		return filepath.Join(a.Dir, filesFolder)
	}
	return filepath.Join(a.sessionDir(r.identity()), fmt.Sprint(r.Folder))
}

// mirror returns the place that stands for an absolute path in a folder.
func mirror(dir, path string) string {
	volume := filepath.VolumeName(path)
	return filepath.Join(dir, strings.TrimSuffix(volume, ":"), filepath.Clean("/"+path[len(volume):]))
}

// mirrored is the inverse of mirror.
func mirrored(dir, place string) string {
	path := strings.TrimPrefix(place, dir)
	switch {
	case runtime.GOOS != "windows":
		return filepath.Clean("/" + path)
	case len(path) == 2 || len(path) > 2 && path[2] == '\\':
		return filepath.Clean(path[1:2] + `:\` + path[2:])
	}
	return `\` + path
}

// in returns the path of the file's copy in a folder.
func (f file) in(dir string) string {
	if f.Verbatim {
		return mirror(dir, f.Path)
	}
	return mirror(dir, f.Path) + ".zst"
}

// transcriptOf returns the path of the copy of a record's transcript.
func (a *Archive) transcriptOf(r *record) string { return r.Files[0].in(a.dirOf(r)) }

// listed returns the records as they stood when it was first called.
func (a *Archive) listed(ctx context.Context) ([]*record, error) {
	a.once.Do(func() {
		a.records, a.err = a.readIndex()
		if isLost(a.err) {
			a.records = a.adopt(context.WithoutCancel(ctx), nil, reader.Ignore)
		}
	})
	return a.records, a.err
}

// edit runs change on the records as they now stand, while no other process changes the archive.
// A lost index is written again first, and warn is told.
func (a *Archive) edit(ctx context.Context, warn reader.Warn, change func([]*record) error) error {
	lock, err := ownfile.Lock(a.indexPath())
	if err != nil {
		return err
	}
	defer lock.Close()
	a.removeTemporaryFiles()
	records, err := a.readIndex()
	if lost, ok := errors.AsType[lostIndex](err); ok {
		records = a.adopt(ctx, nil, warn)
		if err := ctx.Err(); err != nil {
			return err
		}
		warn(lost.warning(a.indexPath(), "it has been made again from the archive's files"))
		err = a.writeIndex(records)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", a.indexPath(), err)
	}
	return change(records)
}

// removeTemporaryFiles removes what a killed run left behind, which only takes room.
func (a *Archive) removeTemporaryFiles() {
	for _, path := range filesBelow(a.Dir) {
		if isTemporary(path) {
			_ = os.Remove(path)
		}
	}
}

func isTemporary(path string) bool {
	matches, _ := filepath.Match(ownfile.TempPattern, filepath.Base(path))
	return matches && jsonl.PlainName(path) == path
}

// filesBelow passes over what cannot be listed.
func filesBelow(dir string) (paths []string) {
	// The separator makes it follow a link to the folder.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
