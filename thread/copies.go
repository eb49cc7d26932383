package thread

import "math/bits"

// An idTable finds nodes by id, with open addressing. Its length is a power of two. The low bits of
// a slot hold an index plus one, and the rest are bits of the id, which spare most looks at a node.
type idTable []uint32

// rebuilt returns the table of nodes, with room for so many in all. It uses the memory of t if it can.
func (t idTable) rebuilt(nodes []node, capacity int) idTable {
	t = append(t[:0], make(idTable, 2<<bits.Len(uint(capacity*3/4)))...)
	for i := range nodes {
		slot, _ := t.find(nodes[i].id, nodes)
		t.put(slot, nodes[i].id, i)
	}
	return t
}

// find returns the node with an id, or none and the slot in which it belongs. Id 0 is never found.
func (t idTable) find(id uint64, nodes []node) (slot int, index int32) {
	if id == 0 {
		return none, none
	}
	mask := uint32(len(t) - 1)
	for at := uint32(id) & mask; ; at = (at + 1) & mask {
		if held := t[at]; held == 0 || (held^uint32(id>>32))&^mask == 0 && nodes[held&mask-1].id == id {
			return int(at), int32(held&mask) - 1
		}
	}
}

func (t idTable) put(slot int, id uint64, index int) {
	if slot != none {
		t[slot] = uint32(id>>32)&^uint32(len(t)-1) | uint32(index+1)
	}
}

// set enters the last of nodes at the slot that find gave for it.
func (t *idTable) set(slot int, nodes []node) {
	t.put(slot, nodes[len(nodes)-1].id, len(nodes)-1)
	if 4*len(nodes) >= 3*len(*t) {
		*t = t.rebuilt(nodes, 2*len(nodes))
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
	r.copying = repeats && link.UnixMilli != 0
	if !r.copying {
		return none
	}
	r.aliases[link.ID] = index
	return index
}
