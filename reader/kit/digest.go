package kit

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"clew/reader"
	"clew/reader/wire"
)

// Digest implements reader.Digester for a session whose records, and those of its subagents, are Rows.
func (s *Session) Digest(ctx context.Context) uint64 {
	sum := xxhash.New()
	for _, member := range s.family(ctx, reader.Ignore) {
		if !member.addToDigest(ctx, sum) {
			return 0
		}
	}
	return sum.Sum64() | 1
}

// addToDigest hashes the rows, and the events that Fix makes of them with what else it reads.
func (s *Session) addToDigest(ctx context.Context, sum *xxhash.Digest) bool {
	rows, isRows := s.Records.(*Rows)
	if !isRows {
		return false
	}
	sk, err := s.scanWith(ctx, &rowReader{Rows: rows, ctx: ctx, session: s, digest: sum}, reader.Options{}, nil)
	if err != nil {
		return false
	}
	t, err := sk.thread("", reader.Options{})
	if err != nil {
		return false
	}
	defer t.Close()
	var w wire.Writer
	w.Text(s.subagentID())
	for ref := 1; ref <= t.Len(); ref++ {
		w = sk.loader.appendStep(w, ref)
	}
	for _, path := range s.otherFiles(reader.Scope{Spilled: true}) {
		stamp, _ := reader.StampOf(path) // that of a missing file is zero
		w.Text(path)
		w.Int64(stamp.Size)
		w.Int64(stamp.Changed)
	}
	_, _ = sum.Write(w)
	return len(t.Warnings) == 0
}
