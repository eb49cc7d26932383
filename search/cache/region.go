package cache

import (
	"bytes"

	"clew/reader"
	"clew/reader/wire"
	"clew/thread"
)

// placesPerBlob keeps small what is read and checked for one event.
const placesPerBlob = 64

// A head is what a search needs of a session that has candidates or has changed.
type head struct {
	path      string
	inode     uint64
	size      int64
	edges     uint64 // 0 unless the transcript can be told to have been appended to
	subagents []subagent

	// The rest is there only for a reader.Cacheable.
	sealed   bool
	state    blob
	warnings []thread.Warning
	places   []blob
	entries  blob
}

// A subagent's docs follow those of the thread before it.
type subagent struct {
	id     string
	events int
}

func (h *head) encode() []byte {
	var w wire.Writer
	w.Text(h.path)
	w.Hash(h.inode)
	w.Int64(h.size)
	w.Hash(h.edges)
	w.Int(len(h.subagents))
	for _, s := range h.subagents {
		w.Text(s.id)
		w.Int(s.events)
	}
	w.Bool(h.sealed)
	h.state.write(&w)
	w.Int(len(h.warnings))
	for _, warning := range h.warnings {
		w.Text(warning.Code)
		w.Text(warning.Path)
		w.Text(warning.Message)
		w.Int(warning.Count)
	}
	w.Int(len(h.places))
	for _, places := range h.places {
		places.write(&w)
	}
	h.entries.write(&w)
	return w
}

func (f *file) head(s *row) (*head, error) {
	data, err := f.readIn(s, s.head)
	r := wire.Read(data)
	h := &head{path: r.Text(), inode: r.Hash(), size: r.Int64(), edges: r.Hash()}
	for range r.Count() {
		h.subagents = append(h.subagents, subagent{r.Text(), r.Int()})
	}
	h.sealed, h.state = r.Bool(), readBlob(&r)
	for range r.Count() {
		h.warnings = append(h.warnings, thread.Warning{Code: r.Text(), Path: r.Text(), Message: r.Text(), Count: r.Int()})
	}
	h.places = make([]blob, r.Count())
	for i := range h.places {
		h.places[i] = readBlob(&r)
	}
	h.entries = readBlob(&r)
	return h, damageIn(&r, err)
}

// A region gathers the blobs of one session.
type region struct {
	appender
	bytes.Buffer
}

func newRegion() *region {
	r := &region{}
	r.to = &r.Buffer
	return r
}

// addSkeleton adds what opens a main thread again.
func (r *region) addSkeleton(h *head, t *thread.Thread, skeleton reader.Skeleton) {
	var places wire.Writer
	var place []byte
	for ref := 1; ref <= t.Len(); ref++ {
		place = skeleton.Place(place[:0], ref)
		if places.Bytes(place); ref%placesPerBlob == 0 || ref == t.Len() {
			h.places, places = append(h.places, r.add(places)), places[:0]
		}
	}
	h.sealed, h.warnings = skeleton.Sealed, t.Warnings
	h.state, h.entries = r.add(skeleton.State), r.add(encodeEntries(t.Entries))
}

// encodeEntries writes the few entries that differ in more than their time, and then for each
// event which of those it is and when it was.
func encodeEntries(entries []thread.Entry) []byte {
	var shapes, events wire.Writer
	indexes := map[thread.Entry]int{}
	var before int64
	for _, e := range entries {
		shape := e
		shape.UnixMilli = 0
		index, known := indexes[shape]
		if !known {
			index = len(indexes)
			indexes[shape] = index
			shapes.Text(e.Name)
			for _, n := range [...]int{int(e.Kind), int(e.Role), int(e.Action)} {
				shapes.Int(n)
			}
			for _, holds := range [...]bool{e.Abandoned, e.SideBranch, e.Gap, e.MayFail} {
				shapes.Bool(holds)
			}
		}
		events.Int(index)
		events.Int64(e.UnixMilli - before)
		before = e.UnixMilli
	}
	var w wire.Writer
	w.Int(len(indexes))
	return append(append(w, shapes...), events...)
}

// entries returns those of a main thread, all CannotMatch.
func (f *file) entries(s *row, h *head) ([]thread.Entry, error) {
	data, err := f.readIn(s, h.entries)
	r := wire.Read(data)
	shapes := make([]thread.Entry, r.Count())
	for i := range shapes {
		shapes[i] = thread.Entry{
			Name: r.Text(), Kind: thread.Kind(r.Int()), Role: thread.Role(r.Int()), Action: thread.Action(r.Int()),
			Abandoned: r.Bool(), SideBranch: r.Bool(), Gap: r.Bool(), MayFail: r.Bool(), CannotMatch: true,
		}
	}
	if err != nil || len(shapes) == 0 {
		return nil, damageIn(&r, err)
	}
	entries := make([]thread.Entry, s.events)
	var unixMilli int64
	for i := range entries {
		entries[i] = shapes[r.Below(len(shapes))]
		unixMilli += r.Int64()
		entries[i].UnixMilli = unixMilli
	}
	return entries, damageIn(&r, nil)
}

// place returns what the reader wrote for one event.
func (f *file) place(s *row, h *head, ref int) (place []byte, err error) {
	if ref < 1 || ref > len(h.places)*placesPerBlob {
		return nil, errDamaged
	}
	data, err := f.readIn(s, h.places[(ref-1)/placesPerBlob])
	r := wire.Read(data)
	for range (ref-1)%placesPerBlob + 1 {
		place = r.Bytes()
	}
	return place, damageIn(&r, err)
}
