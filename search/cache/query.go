package cache

import (
	"cmp"
	"slices"

	"clew/search"
)

// mostLists is how many of a phrase's rarest trigrams are looked for. More would rule out little.
const mostLists = 16

// A query lists alternatives: a unit can match only if it holds all the trigrams of one of them.
type query [][]trigram

// queryFor returns nil if trigrams rule nothing out.
func queryFor(required search.Required) (q query) {
	c := newCutter(false)
	for _, words := range required {
		for _, word := range words {
			c.add(word)
		}
		all := c.take(nil)
		if len(all) == 0 {
			return nil
		}
		slices.Sort(all)
		q = append(q, all)
	}
	return q
}

// candidates holds, for each class, the units of a segment that may match, in order.
type candidates [len(classes)][]uint32

func (f *file) candidates(s segment, q query, fields search.Fields) (found candidates, err error) {
	d, err := f.directory(s)
	if err != nil {
		return found, err
	}
	for c, class := range classes {
		if class.fields&fields == 0 {
			continue
		}
		for _, all := range q {
			units, err := d.holding(c, all, s.docs/class.docs)
			if err != nil {
				return found, err
			}
			found[c] = append(found[c], units...)
		}
		slices.Sort(found[c])
		found[c] = slices.Compact(found[c])
	}
	return found, nil
}

// holding returns the units of a class that hold all the trigrams, and perhaps others.
func (d *directory) holding(class int, all []trigram, units int) (common []uint32, err error) {
	lists := make([]blob, len(all))
	for i, t := range all {
		lists[i], err = d.find(class, t)
		if err != nil || lists[i].length == 0 {
			return nil, err
		}
	}
	slices.SortFunc(lists, func(a, b blob) int { return cmp.Compare(a.length, b.length) })
	var other []uint32
	for i, at := range lists[:min(len(lists), mostLists)] {
		data, err := d.file.read(at)
		switch {
		case err != nil:
		case i == 0:
			common, err = decodePostings(nil, data, units)
		case len(data) == bitmapSize(units):
			common = slices.DeleteFunc(common, func(unit uint32) bool { return data[unit/8]>>(unit%8)&1 == 0 })
		default:
			other, err = decodePostings(other[:0], data, units)
			common = intersect(common, other)
		}
		if err != nil || len(common) == 0 {
			return nil, err
		}
	}
	return common, nil
}

// intersect keeps in a what is also in b. Both rise.
func intersect(a, b []uint32) []uint32 {
	kept := a[:0]
	for _, unit := range a {
		for len(b) > 0 && b[0] < unit {
			b = b[1:]
		}
		if len(b) > 0 && b[0] == unit {
			kept = append(kept, unit)
		}
	}
	return kept
}

// within returns the candidates among some docs, of which the first begins a block.
func (c *candidates) within(first, docs int) (part candidates) {
	for i, class := range classes {
		from, _ := slices.BinarySearch(c[i], uint32(first/class.docs))
		to, _ := slices.BinarySearch(c[i], uint32((first+wholeBlocks(docs))/class.docs))
		part[i] = c[i][from:to]
	}
	return part
}

// docs counts the events that would have to be tested.
func (c *candidates) docs() (n int) {
	for i, class := range classes {
		n += len(c[i]) * class.docs
	}
	return n
}
