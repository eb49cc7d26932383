package catalog

import (
	"cmp"
	"slices"
	"strings"

	"clew/thread"
)

// ByActivity orders sessions newest first, and by Hex ID where they tie.
func ByActivity(a, b *thread.Session) int {
	return cmp.Or(b.LastActivity.Compare(a.LastActivity), cmp.Compare(a.HexID, b.HexID))
}

// SessionOrder returns the order named activity, start, size or title, or else nil.
func SessionOrder(name string) func(a, b *thread.Session) int {
	switch name {
	case "activity":
		return ByActivity
	case "start":
		return func(a, b *thread.Session) int { return b.Created.Compare(a.Created) }
	case "size":
		return func(a, b *thread.Session) int { return cmp.Compare(b.Size, a.Size) }
	case "title":
		return func(a, b *thread.Session) int { return cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)) }
	}
	return nil
}

func byModified(a, b *Session) int {
	if order := b.Location.Modified.Compare(a.Location.Modified); order != 0 {
		return order
	}
	return cmp.Compare(a.Location.ID, b.Location.ID)
}

// sortByModified is a stable sort by byModified. Every command waits for it, and sorting small keys
// is several times faster than the library's stable sort of the sessions themselves.
func sortByModified(found []*Session) {
	type key struct {
		micros int64
		index  int
	}
	keys, given := make([]key, len(found)), slices.Clone(found)
	for i, f := range found {
		keys[i] = key{f.Location.Modified.UnixMicro(), i}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.micros != b.micros {
			return cmp.Compare(b.micros, a.micros)
		}
		return cmp.Or(byModified(given[a.index], given[b.index]), a.index-b.index)
	})
	for i, k := range keys {
		found[i] = given[k.index]
	}
}
