// Package cache keeps the file of trigrams and skeletons that makes repeated commands fast. It is a
// search.CandidateSource and a catalog.Cache, so it changes only the time taken: every use compares
// it with the stores, and what has changed, or cannot be vouched for, is scanned raw.
//
// # The file
//
//	header    "clew-cache\n\x00", version (4 bytes), rules (8), root (8+8+4), CRC of these (4)
//	blobs     in the order in which they were written
//
// A blob is known by its offset, length and CRC-32, which whatever points to it holds. So a search
// checks the few blobs that it touches and no others. Regions are read with system calls, and the
// rest through the mapping. Numbers are those of package wire.
//
//	root       the segments, then a row for each session
//	segment    its number of docs, its bytes, its directory
//	directory  for each of the two classes of text, 256 pages
//	page       an offset, then for each of 256 trigrams the length and CRC of its postings,
//	           which follow each other from that offset
//	postings   the units that hold a trigram: a bitmap, or if shorter the gaps between them
//	row        the hash of the session's name, stamps of its files, its docs, its region and head
//	region     one session's blobs, at offsets from its start, so that it can be moved unread:
//	  places     the reader's account of where each of 64 events lies
//	  state      the reader's skeleton, from which a long thread is extended
//	  entries    of one thread, and likewise its usage
//	  head       the transcript's path and edges, each thread's warnings, and the above
//
// A doc is an event. A session's threads take consecutive docs in one segment, each beginning at a
// multiple of 16. Messages and commands are posted by doc, and the rest of --in all, which is most
// of it, by blocks of 16 docs. There is no transcript text, only trigrams, numbers, hashes, ids, paths and the
// names of tools, models and record types.
//
// # Changes
//
// A writer holds the lock, adds blobs past the root, adds a new root, and rewrites the header. It
// changes no other byte, so readers need no lock, and a kill leaves the last root in force. What a
// session had before it changed stays as garbage, until the live parts are copied to a new file
// that takes the name. A file of another version, or made under other rules, is replaced, since what
// an event is depends on the readers.
package cache

import (
	"bytes"
	"errors"
	"hash/crc32"

	"clew/reader/wire"
)

const (
	magic      = "clew-cache\n\x00"
	version    = 3
	headerSize = len(magic) + 4 + 8 + 20 + 4
)

var (
	errDamaged  = errors.New("it is damaged")
	errOutdated = errors.New("another version of clew made it")
)

// A blob is the place and checksum of some bytes of the file.
type blob struct {
	offset, length int64
	sum            uint32
}

func (b blob) end() int64 { return b.offset + b.length }

func (b blob) write(w *wire.Writer) {
	w.Int64(b.length)
	if b.length > 0 {
		w.Int64(b.offset)
		w.Sum(b.sum)
	}
}

func readBlob(r *wire.Reader) (b blob) {
	b.length = r.Int64()
	if b.length > 0 {
		b.offset, b.sum = r.Int64(), r.Sum()
	}
	return b
}

func encodeHeader(rulesID uint64, root blob) []byte {
	w := wire.Writer(magic)
	w.Sum(version)
	w.Hash(rulesID)
	w.Hash(uint64(root.offset))
	w.Hash(uint64(root.length))
	w.Sum(root.sum)
	w.Sum(crc32.ChecksumIEEE(w))
	return w
}

func decodeHeader(header []byte, rulesID uint64) (root blob, err error) {
	rest, ours := bytes.CutPrefix(header, []byte(magic))
	r := wire.Read(rest)
	if r.Sum() != version && ours && r.Err() == nil {
		return blob{}, errOutdated
	}
	maker := r.Hash()
	root = blob{int64(r.Hash()), int64(r.Hash()), r.Sum()}
	switch {
	case !bytes.Equal(header, encodeHeader(maker, root)):
		return blob{}, errDamaged
	case maker != rulesID:
		return blob{}, errOutdated
	}
	return root, nil
}

// A root is all that is live in the file.
type root struct {
	built    bool // a build has begun, so it holds more than what reading commands have added
	segments []segment
	rows     []row
}

// A segment is the postings of the sessions that were indexed together.
type segment struct {
	docs      int
	size      int64
	directory blob
}

// A row is one session.
type row struct {
	name       uint64
	transcript uint64         // the hash of its stamp
	others     [scopes]uint64 // the hash of the list of files, and of the others' stamps
	digest     uint64         // see reader.Digester
	memo       []byte

	segment, first int
	events, docs   int // of the main thread, and of all threads

	region, regionSize int64
	head               blob
}

func (t *root) encode() []byte {
	var w wire.Writer
	w.Bool(t.built)
	w.Int(len(t.segments))
	for _, s := range t.segments {
		w.Int(s.docs)
		w.Int64(s.size)
		s.directory.write(&w)
	}
	w.Int(len(t.rows))
	for i := range t.rows {
		s := &t.rows[i]
		w.Hash(s.name)
		w.Hash(s.transcript)
		w.Hash(s.digest)
		for _, digest := range s.others {
			w.Hash(digest)
		}
		w.Bytes(s.memo)
		for _, n := range [...]int{s.segment, s.first, s.events, s.docs} {
			w.Int(n)
		}
		w.Int64(s.region)
		w.Int64(s.regionSize)
		s.head.write(&w)
	}
	return w
}

func decodeRoot(data []byte) (t root, err error) {
	r := wire.Read(data)
	t.built = r.Bool()
	t.segments = make([]segment, r.Count())
	for i := range t.segments {
		t.segments[i] = segment{r.Int(), r.Int64(), readBlob(&r)}
	}
	t.rows = make([]row, r.Count())
	for i := range t.rows {
		s := &t.rows[i]
		s.name, s.transcript, s.digest = r.Hash(), r.Hash(), r.Hash()
		for scope := range s.others {
			s.others[scope] = r.Hash()
		}
		s.memo, s.segment, s.first, s.events, s.docs = r.Bytes(), r.Below(len(t.segments)), r.Int(), r.Int(), r.Int()
		s.region, s.regionSize, s.head = r.Int64(), r.Int64(), readBlob(&r)
		if r.Err() != nil || s.first < 0 || s.events < 0 || s.events > s.docs || s.first+s.docs > t.segments[s.segment].docs {
			return root{}, errDamaged
		}
	}
	if r.Err() != nil {
		return root{}, errDamaged
	}
	return t, nil
}

// liveSize estimates the bytes that a copy of the live parts would take.
func (t *root) liveSize() (size int64) {
	for i := range t.rows {
		s := &t.rows[i]
		size += s.regionSize + t.segments[s.segment].size*int64(s.docs)/int64(max(t.segments[s.segment].docs, 1))
	}
	return size
}
