package cache

import (
	"encoding/binary"
	"math/bits"

	"clew/reader/wire"
	"clew/search"
	"clew/thread"
)

const (
	// blockDocs is the alignment of a thread's first doc.
	blockDocs = 16
	pageSize  = 256
	pages     = trigrams / pageSize
)

func wholeBlocks(docs int) int { return (docs + blockDocs - 1) / blockDocs * blockDocs }

// A class is the fields whose text is posted together, by units of so many docs.
type class struct {
	fields search.Fields
	docs   int
}

var classes = [...]class{{search.DefaultFields, 1}, {search.AllFields &^ search.DefaultFields, blockDocs}}

// detail loads all the text that any class has.
const detail = thread.Spilled

func bitmapSize(units int) int { return (units + 7) / 8 }

// appendPostings encodes a rising list of some of a segment's units.
func appendPostings(dst []byte, list []uint32, units int) []byte {
	start, size := len(dst), bitmapSize(units)
	if len(list) < size {
		var next uint32
		for _, unit := range list {
			dst, next = binary.AppendUvarint(dst, uint64(unit-next)), unit+1
		}
		if len(dst)-start < size {
			return dst
		}
	}
	dst = append(dst[:start], make([]byte, size)...)
	for _, unit := range list {
		dst[start+int(unit/8)] |= 1 << (unit % 8)
	}
	return dst
}

// decodePostings appends the units that appendPostings encoded.
func decodePostings(list []uint32, data []byte, units int) ([]uint32, error) {
	if len(data) == bitmapSize(units) {
		for i, b := range data {
			for ; b != 0; b &= b - 1 {
				list = append(list, uint32(8*i+bits.TrailingZeros8(b)))
			}
		}
		return list, nil
	}
	for next := uint64(0); len(data) > 0; next++ {
		gap, size := binary.Uvarint(data)
		next += gap
		if size <= 0 || next >= uint64(units) {
			return nil, errDamaged
		}
		list, data = append(list, uint32(next)), data[size:]
	}
	return list, nil
}

// addSegment writes the postings that lists gives, which it asks for in order of class and trigram.
func (a *appender) addSegment(docs int, lists func(class int, t trigram) []uint32) segment {
	start := a.offset
	var directory, page wire.Writer
	var postings []byte
	for c, class := range classes {
		for p := range pages {
			first := a.offset
			page = page[:0]
			page.Int64(first)
			for i := range pageSize {
				list := lists(c, trigram(p*pageSize+i))
				if len(list) == 0 {
					page.Int(0)
					continue
				}
				postings = appendPostings(postings[:0], list, docs/class.docs)
				page.Int(len(postings))
				page.Sum(a.add(postings).sum)
			}
			if a.offset == first {
				page = page[:0]
			}
			a.add(page).write(&directory)
		}
	}
	at := a.add(directory)
	return segment{docs, a.offset - start, at}
}

// A directory finds the postings of one segment. It is quickest when asked in order.
type directory struct {
	file  *file
	pages [len(classes) * pages]blob
	at    int // the page that lists holds
	lists [pageSize]blob
}

func (f *file) directory(s segment) (*directory, error) {
	data, err := f.read(s.directory)
	d, r := &directory{file: f, at: -1}, wire.Read(data)
	for i := range d.pages {
		d.pages[i] = readBlob(&r)
	}
	return d, damageIn(&r, err)
}

func (d *directory) find(class int, t trigram) (blob, error) {
	at := class*pages + int(t)/pageSize
	if d.pages[at].length == 0 {
		return blob{}, nil
	}
	if at != d.at {
		data, err := d.file.read(d.pages[at])
		r := wire.Read(data)
		offset := r.Int64()
		for i := range d.lists {
			d.lists[i] = (blob{offset: offset, length: r.Int64()})
			if d.lists[i].length > 0 {
				d.lists[i].sum, offset = r.Sum(), d.lists[i].end()
			}
		}
		if err := damageIn(&r, err); err != nil {
			return blob{}, err
		}
		d.at = at
	}
	return d.lists[t%pageSize], nil
}

// damageIn judges a blob that was read with the given error and then decoded.
func damageIn(r *wire.Reader, err error) error {
	if err == nil && r.Err() != nil {
		return errDamaged
	}
	return err
}
