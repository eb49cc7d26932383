package codex

import (
	"context"
	"math"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// uncut lies past every record.
var uncut = cut{ordinal: math.MaxInt64, offset: math.MaxInt64}

// keeps reports whether a record lies before the cut. Ordinals decide where there are any, since
// they survive a file's being saved with other spacing or line ends.
func (c cut) keeps(ordinal, offset int64) bool {
	if ordinal == noOrdinal {
		return offset < c.offset
	}
	return ordinal < c.ordinal
}

// A segment is the part that one file has in a thread.
type segment struct {
	*rollout
	head      *head
	inherited bool // the file is another thread's, from which this one was forked
	end       cut  // what follows is no part of the thread
	live      cut  // what follows was rewound
}

// A history is the files that a thread runs through, in recorded order: those that it inherits, up
// to the fork, then all of its own, whole. A rewind therefore only adds to it, and no ref moves.
type history struct {
	segments []segment
	warnings []thread.Warning
}

// history follows the bases of a thread's files. With inherit it includes those of other threads.
func (s *store) history(ctx context.Context, files []*rollout, inherit bool) (*history, error) {
	h := &history{}
	seen := map[string]bool{}
	for _, file := range slices.Backward(files) {
		head, err := file.head(ctx)
		if err != nil {
			if len(h.segments) == 0 {
				return nil, err
			}
			reader.WarnIn(ctx)(reader.Unreadable(file.path, err))
			continue
		}
		h.segments = append(h.segments, segment{rollout: file, head: head, end: uncut})
		seen[file.id] = true
	}
	for inherit {
		base := h.segments[len(h.segments)-1].head.base
		if base == nil || seen[base.rolloutID] || s.rollouts[base.rolloutID] == nil {
			break
		}
		file := s.rollouts[base.rolloutID]
		head, err := file.head(ctx)
		if err != nil {
			reader.WarnIn(ctx)(reader.Unreadable(file.path, err))
			break
		}
		h.segments = append(h.segments, segment{rollout: file, head: head, end: *base, inherited: true})
		seen[file.id] = true
	}
	slices.Reverse(h.segments)
	h.markRewinds(seen)
	h.reportMissing(seen, inherit)
	return h, ctx.Err()
}

// markRewinds walks back from the newest file along the bases. What the walk passes over was rewound.
func (h *history) markRewinds(present map[string]bool) {
	live := uncut
	for i := range slices.Backward(h.segments) {
		seg := &h.segments[i]
		if present[live.rolloutID] && live.rolloutID != seg.id {
			continue
		}
		seg.live = live
		switch base := seg.head.base; {
		case base != nil:
			live = cut{base.rolloutID, min(base.ordinal, live.ordinal), base.offset}
		case seg.head.id != "":
			live = cut{} // rewound to the very start
		default:
			live.rolloutID = "" // a file without a head proves nothing
		}
	}
}

// reportMissing warns of each base that is not among the files.
func (h *history) reportMissing(present map[string]bool, inherit bool) {
	for i, seg := range h.segments {
		base := seg.head.base
		if base == nil || present[base.rolloutID] || !inherit && !seg.isRewind() {
			continue
		}
		// A base whose id is lost is taken to be the file before.
		if base.rolloutID != "" || i == 0 {
			h.warnings = append(h.warnings, thread.Warning{
				Code: thread.WarnMissingHistory, Path: seg.path,
				Message: "the earlier file that it continues cannot be found or read, so refs have moved",
			})
		}
	}
}

func (h *history) paths() []string {
	paths := make([]string, len(h.segments))
	for i, seg := range h.segments {
		paths[i] = seg.path
	}
	return paths
}

// scanLimit returns an offset past which the file holds nothing of the segment, or 0. It spares a
// fork the reading of all that its parent did later.
func (seg *segment) scanLimit(ctx context.Context, f *jsonl.File) (limit int64) {
	if f.Packed() || seg.end.offset <= 0 || seg.end.offset >= f.Size {
		return 0
	}
	_, _ = f.Each(ctx, jsonl.Options{From: seg.end.offset, SkipValues: bulk}, func(r *jsonl.Record) bool {
		if !seg.end.keeps(openEnvelope(r).ordinal, r.Span.Offset) {
			limit = r.Span.Offset
		}
		return false
	})
	return limit
}
