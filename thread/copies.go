package thread

import "math/bits"

// An idTable finds nodes by id, with open addressing. A slot holds an index plus one.
type idTable []int32

func newIDTable(capacity int) idTable { return make(idTable, 2<<bits.Len(uint(capacity))) }

// find returns the node with an id, or none and the slot in which it belongs. Id 0 is never found.
func (t idTable) find(id uint64, nodes []node) (slot int, index int32) {
	if id == 0 {
		return none, none
	}
	mask := len(t) - 1
	for slot = int(id & uint64(mask)); t[slot] != 0 && nodes[t[slot]-1].id != id; {
		slot = (slot + 1) & mask
	}
	return slot, t[slot] - 1
}

// set enters the last of nodes at the slot that find gave for it.
func (t *idTable) set(slot int, nodes []node) {
	if slot != none {
		(*t)[slot] = int32(len(nodes))
	}
	if 2*len(nodes) <= len(*t) {
		return
	}
	*t = newIDTable(len(nodes))
	for i := range nodes {
		if slot, _ := t.find(nodes[i].id, nodes); slot != none {
			(*t)[slot] = int32(i + 1)
		}
	}
}

// rewrites recognises history that was written again under new ids and its old times. Such a copy
// begins with a root that repeats an earlier root, and lasts while its records repeat earlier ones.
type rewrites struct {
	roots   map[stamp]bool
	stamps  map[stamp]int32 // of the first stamped nodes; filled only once a copy begins
	stamped int
	aliases map[uint64]int32 // id of a copy -> its original
	copying bool
}

type stamp struct {
	unixMilli int64
	typ       uint8
}

// original returns the node that link is a copy of, or none.
func (r *rewrites) original(link Link, nodes []node) int32 {
	own := stamp{link.UnixMilli, link.Type}
	if link.isRoot() && link.UnixMilli != 0 {
		if r.roots == nil {
			r.roots, r.stamps, r.aliases = map[stamp]bool{}, map[stamp]int32{}, map[uint64]int32{}
		}
		r.copying = r.copying || r.roots[own]
		r.roots[own] = true
	}
	if !r.copying {
		return none
	}
	for ; r.stamped < len(nodes); r.stamped++ {
		r.stamps[stamp{nodes[r.stamped].unixMilli, nodes[r.stamped].typ}] = int32(r.stamped)
	}
	index, repeats := r.stamps[own]
	if r.copying = repeats && link.UnixMilli != 0; !r.copying {
		return none
	}
	r.aliases[link.ID] = index
	return index
}
