package cache

import (
	"context"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/wire"
)

// A stamp tells whether a file has changed.
type stamp reader.Stamp

// stampOf returns zero for a file that is missing or out of reach, which reading it then reports.
func stampOf(path string) stamp {
	s, _ := reader.StampOf(path)
	if isLog(path) { // run as root, SQLite sets a log's owner whenever it opens it, even to read
		s.Changed = s.Modified
	}
	return stamp(s)
}

// isLog reports whether path is the write-ahead log of a database.
func isLog(path string) bool { return strings.HasSuffix(path, "-wal") }

func (s stamp) hash() uint64 {
	w := make(wire.Writer, 0, 32)
	for _, n := range [...]uint64{s.Inode, uint64(s.Size), uint64(s.Modified), uint64(s.Changed)} {
		w.Hash(n)
	}
	return xxhash.Sum64(w)
}

// A file system's clock moves in ticks, and a second change within one leaves the same stamp.
const (
	fineTick   = 20 * time.Millisecond
	coarseTick = 2 * time.Second
)

// settledBy reports whether any change after a moment is sure to give the file another stamp.
func (s stamp) settledBy(moment time.Time, path string) bool {
	age, tick := moment.Sub(time.Unix(0, s.Changed)), fineTick
	if s.Changed%int64(time.Second) == 0 {
		tick = coarseTick
	}
	// A database writes to its log first, and commits a moment later in shared memory.
	if isLog(path) && moment.Sub(time.Unix(0, s.Modified)).Abs() < coarseTick {
		return false
	}
	// Times far ahead are those of another machine's clock, which would never settle.
	return age >= tick || time.Until(time.Unix(0, s.Changed)) > coarseTick
}

// nameOf tells a session from all others, in any store, and from itself as another manifest reads it.
func nameOf(f *catalog.Session) uint64 {
	var d xxhash.Digest
	d.Reset()
	for _, part := range [...]string{f.Source.Name(), f.Location.ID, f.Location.Key, f.Location.Path} {
		_, _ = d.WriteString(part)
		_, _ = d.WriteString("\x00")
	}
	if defined, ok := f.Source.(reader.Defined); ok {
		_, _ = d.Write(defined.Definition())
	}
	return d.Sum64()
}

// A scope says which of a session's files a search depends on, beside those of its main thread.
type scope uint8

const (
	withSpilled scope = 1 << iota
	withSubagents
	scopes = 4
)

// files has the sidecars wherever it has the subagents, since they say which those are.
func (s scope) files() reader.Scope {
	return reader.Scope{Spilled: s&withSpilled != 0, Subagents: s&withSubagents != 0, Sidecars: s&withSubagents != 0}
}

// stampOthers hashes the list of a session's files, and the stamps of all but its transcript.
func stampOthers(ctx context.Context, f *catalog.Session, s scope, stamp func(path string) stamp) uint64 {
	w := make(wire.Writer, 0, 256)
	for _, path := range f.Handle.Files(ctx, s.files()) {
		w.Text(path)
		if path != f.Location.Path {
			w.Hash(stamp(path).hash())
		}
	}
	return xxhash.Sum64(w)
}

// edgeSize is how much of each end of a transcript must be as it was for it to count as appended to.
const edgeSize = 16 << 10

// hashEdges hashes both ends of the first size bytes. It returns 0 if no line could follow them.
func hashEdges(f *jsonl.File, size int64) uint64 {
	if !f.EndsLineAt(size) {
		return 0
	}
	n := min(size, edgeSize)
	edges := make([]byte, 2*n)
	head, _ := f.ReadAt(edges[:n], 0)
	tail, _ := f.ReadAt(edges[n:], size-n)
	return xxhash.Sum64(edges[:head+tail]) | 1
}
