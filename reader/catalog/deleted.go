package catalog

import (
	"context"
	"slices"

	"clew/reader"
	"clew/reader/parallel"
)

// HasDeleted reports whether Deleted would add a session.
func (c *Catalog) HasDeleted(ctx context.Context) bool {
	remnants := c.remnants(ctx, reader.Ignore)
	if len(remnants) == 0 {
		return false
	}
	known := map[string]bool{}
	for _, f := range c.All(ctx) {
		known[f.key()] = true
	}
	return slices.ContainsFunc(remnants, func(f *Session) bool { return !known[f.key()] })
}

func (c *Catalog) remnants(ctx context.Context, warn reader.Warn) (remnants []*Session) {
	for _, place := range c.Places() {
		if list := place.Source.Client().DeletedSessions; list != nil {
			remnants = append(remnants, c.Adopt(place.Source, list(ctx, place.Root, warn))...)
		}
	}
	return withoutCopies(ctx, remnants)
}

// withRemnants adds what the clients remember of the sessions that are gone or empty.
func (c *Catalog) withRemnants(ctx context.Context, found []*Session) []*Session {
	remnants := c.remnants(ctx, c.Warn)
	at := make(map[[2]string]int, len(found))
	for i, f := range found {
		at[[2]string{f.Source.Name(), f.key()}] = i
	}
	parallel.Each(len(remnants), func(i int) {
		if j, exists := at[[2]string{remnants[i].Source.Name(), remnants[i].key()}]; exists {
			if _, err := found[j].Recorded(ctx); err != nil {
				found[j] = remnants[i]
			}
			remnants[i] = nil
		}
	})
	return append(found, slices.DeleteFunc(remnants, func(f *Session) bool { return f == nil })...)
}
