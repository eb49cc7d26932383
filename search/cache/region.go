package cache

import (
	"bytes"

	"clew/reader"
	"clew/reader/wire"
)

// placesPerBlob keeps small what is read and checked for one event.
const placesPerBlob = 64

// A head is what is read of a session that is opened, or has changed.
type head struct {
	path      string
	inode     uint64
	size      int64
	edges     uint64 // 0 unless the transcript can be told to have been appended to
	main      summary
	subagents []subagent

	// The rest is there only for a reader.Cacheable.
	sealed bool
	state  blob
	places []blob
}

// A subagent's docs follow those of the thread before it.
type subagent struct {
	id string
	summary
}

func (h *head) encode() []byte {
	var w wire.Writer
	w.Text(h.path)
	w.Hash(h.inode)
	w.Int64(h.size)
	w.Hash(h.edges)
	h.main.write(&w)
	w.Int(len(h.subagents))
	for _, s := range h.subagents {
		w.Text(s.id)
		s.write(&w)
	}
	w.Bool(h.sealed)
	h.state.write(&w)
	w.Int(len(h.places))
	for _, places := range h.places {
		places.write(&w)
	}
	return w
}

func (f *file) head(s *row) (*head, error) {
	data, err := f.readIn(s, s.head)
	r := wire.Read(data)
	h := &head{path: r.Text(), inode: r.Hash(), size: r.Int64(), edges: r.Hash(), main: readSummary(&r)}
	for range r.Count() {
		h.subagents = append(h.subagents, subagent{r.Text(), readSummary(&r)})
	}
	h.sealed, h.state = r.Bool(), readBlob(&r)
	h.places = make([]blob, r.Count())
	for i := range h.places {
		h.places[i] = readBlob(&r)
	}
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

// addSkeleton adds what finds the events of a main thread again.
func (r *region) addSkeleton(h *head, events int, skeleton reader.Skeleton) {
	var places wire.Writer
	var place []byte
	for ref := 1; ref <= events && skeleton.Place != nil; ref++ {
		place = skeleton.Place(place[:0], ref)
		places.Bytes(place)
		if ref%placesPerBlob == 0 || ref == events {
			h.places, places = append(h.places, r.add(places)), places[:0]
		}
	}
	h.sealed, h.state = skeleton.Sealed, r.add(skeleton.State)
}

// A placeReader returns what the reader wrote for each event. It keeps the blob that it read last.
type placeReader struct {
	file   *file
	row    *row
	blobs  []blob
	held   int // the index of the blob, plus 1
	places [placesPerBlob][]byte
}

func (p *placeReader) at(ref int) ([]byte, error) {
	if ref < 1 || ref > min(p.row.events, len(p.blobs)*placesPerBlob) {
		return nil, errDamaged
	}
	index := (ref - 1) / placesPerBlob
	if p.held != index+1 {
		data, err := p.file.readIn(p.row, p.blobs[index])
		r := wire.Read(data)
		p.held = 0
		for i := range min(placesPerBlob, p.row.events-index*placesPerBlob) {
			p.places[i] = r.Bytes()
		}
		if err := damageIn(&r, err); err != nil {
			return nil, err
		}
		p.held = index + 1
	}
	return p.places[(ref-1)%placesPerBlob], nil
}
