package cache

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"clew/reader/ownfile"
)

// errBusy says that another process is writing the cache.
var errBusy = errors.New("another clew is writing it")

// lock takes the writer's lock, and removes what a killed writer left. It waits for at most
// patience, if that is not 0, so that a stopped writer holds up no search.
func lock(ctx context.Context, path string, patience time.Duration) (io.Closer, error) {
	if patience > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, patience, errBusy)
		defer cancel()
	}
	type result struct {
		held io.Closer
		err  error
	}
	taken := make(chan result)
	go func() {
		held, err := ownfile.Lock(path)
		select {
		case taken <- result{held, err}:
		case <-ctx.Done():
			if err == nil {
				_ = held.Close()
			}
		}
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case r := <-taken:
		if r.err == nil {
			left, _ := fs.Glob(os.DirFS(filepath.Dir(path)), ownfile.TempPattern)
			for _, name := range left {
				_ = os.Remove(filepath.Join(filepath.Dir(path), name))
			}
		}
		return r.held, r.err
	}
}

// A writer adds to a file. Its user holds the lock.
type writer struct {
	appender
	root
	disk      *os.File
	buffer    *bufio.Writer
	rulesID   uint64
	committed int64
}

// newWriter writes from an offset on, which is past all that is live.
func (c *Cache) newWriter(disk *os.File, offset int64) *writer {
	var to io.Writer = io.NewOffsetWriter(disk, offset)
	if c.throughDisk != nil {
		to = c.throughDisk(to)
	}
	w := &writer{disk: disk, buffer: bufio.NewWriterSize(to, 256<<10), rulesID: c.rulesID(), committed: offset}
	w.to, w.offset = w.buffer, offset
	return w
}

// addBatch writes sessions as one segment, in place of their earlier rows.
func (w *writer) addBatch(batch []*indexed) {
	names, docs := make(map[uint64]bool, len(batch)), 0
	for _, s := range batch {
		names[s.name] = true
	}
	w.rows = slices.DeleteFunc(w.rows, func(s row) bool { return names[s.name] })
	for _, s := range batch {
		s.segment, s.first, s.row.region, s.regionSize = len(w.segments), docs, w.add(s.region).offset, int64(len(s.region))
		w.rows, docs = append(w.rows, s.row), docs+s.docs
	}
	w.segments = append(w.segments, w.addSegment(docs, (&inversion{batch: batch}).list))
}

// commit puts in force all that was added. If that fails, the room that it took is given back.
func (w *writer) commit() error {
	at := w.add(w.encode())
	if w.err == nil {
		w.err = w.buffer.Flush()
	}
	if w.err != nil {
		_ = w.disk.Truncate(w.committed)
		return w.err
	}
	w.committed = at.end()
	_, w.err = w.disk.WriteAt(encodeHeader(w.rulesID, at), 0)
	return w.err
}

// replace makes a new file with the live parts of old, or with nil an empty one.
func (c *Cache) replace(ctx context.Context, old *file) error {
	return ownfile.Replace(c.Path, func(disk *os.File) error {
		w := c.newWriter(disk, int64(headerSize))
		if old != nil {
			defer old.close() // Windows cannot replace a file that is mapped
			if err := w.copyLive(ctx, old); err != nil {
				return err
			}
		}
		return w.commit()
	})
}

// copyLive writes the rows of a file with all their postings in one segment. It reads no store.
func (w *writer) copyLive(ctx context.Context, old *file) error {
	// moved holds for each block of each segment its new first doc, plus 1 so that 0 is a dead block.
	moved, directories := make([][]uint32, len(old.segments)), make([]*directory, len(old.segments))
	for i, s := range old.segments {
		var err error
		directories[i], err = old.directory(s)
		if err != nil {
			return err
		}
		moved[i] = make([]uint32, s.docs/blockDocs)
	}
	w.built = old.built
	docs := 0
	for _, s := range old.rows { // which are in order of segment and doc
		for doc := 0; doc < s.docs; doc += blockDocs {
			moved[s.segment][(s.first+doc)/blockDocs] = uint32(docs + doc + 1)
		}
		region, err := old.copy(s.region, s.regionSize)
		if err != nil {
			return err
		}
		s.segment, s.first, s.region = 0, docs, w.add(region).offset
		w.rows, docs = append(w.rows, s), docs+s.docs
	}
	var merged, list []uint32
	var err error
	w.segments = []segment{w.addSegment(docs, func(c int, t trigram) []uint32 {
		merged = merged[:0]
		size := uint32(classes[c].docs)
		for i := 0; i < len(directories) && err == nil; i++ {
			list, err = directories[i].units(list[:0], c, t, old.segments[i].docs/int(size))
			for _, unit := range list {
				if first := moved[i][unit*size/blockDocs]; first > 0 {
					merged = append(merged, (first-1+unit*size%blockDocs)/size)
				}
			}
		}
		return merged
	})}
	return cmp.Or(err, ctx.Err())
}

func (d *directory) units(list []uint32, class int, t trigram, units int) ([]uint32, error) {
	at, err := d.find(class, t)
	if err != nil || at.length == 0 {
		return list, err
	}
	data, err := d.file.read(at)
	if err != nil {
		return nil, err
	}
	return decodePostings(list, data, units)
}
