package kit

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"clew/reader"
	"clew/reader/sqlite"
	"clew/reader/wire"
)

// Digest implements reader.Digester for a session that is in a database, as are all its subagents.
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
	if !sqlite.Is(s.Path) {
		return false
	}
	records, err := s.Records.open(ctx, s)
	if err != nil {
		return false
	}
	if rows, isRows := records.(*rowReader); isRows {
		rows.digest = sum
	}
	sk, err := s.scanWith(ctx, records, reader.Options{}, nil)
	if err != nil {
		return false
	}
	t, err := sk.thread("", reader.Options{})
	if err != nil {
		return false
	}
	defer t.Close()
	if held, isHeld := records.(*heldReader); isHeld {
		for _, r := range held.records {
			_, _ = sum.Write(r.value.Written())
		}
	}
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
	for _, warning := range t.Warnings {
		w.Text(warning.Message)
	}
	_, _ = sum.Write(w)
	return true
}
