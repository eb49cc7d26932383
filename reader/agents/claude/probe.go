package claude

import (
	"bytes"
	"context"
	"sync"
	"time"

	"clew/reader/jsonl"
)

const (
	// probeSize is how much is read of each end of such a file.
	probeSize = 4 << 10
	// In a store of up to this many sessions, file times are not used to spare a look.
	smallStore = 64
	// mostSearches is how many sessions look for their own predecessor before all are linked.
	mostSearches = 64
	// clockSlack allows for a file system whose clock is not the client's.
	clockSlack = time.Hour
)

// A probe is what the two ends of a file say of its place in a line of sessions.
type probe struct {
	successor  string // the id in the continued-in record that ends it
	background bool   // it was written in the background, as the copy that opens a continuation is
}

var probeBuffers = sync.Pool{New: func() any { return new([2 * probeSize]byte) }}

// probe looks at both ends of the file, once. What is found is kept, so it must not depend on one
// caller's patience.
func (s *session) probe(ctx context.Context) probe {
	s.endOnce.Do(func() {
		s.headOnce.Do(func() { s.probed = s.probeEnds(ctx, true, s.lineage.assumed == nil) })
	})
	s.headOnce.Do(func() { s.probed.background = probeFile(ctx, s.path, true, false).background })
	return s.probed
}

// probeEnds is probeFile, with a short cut for the usual file: one that is plain and not continued.
func (s *session) probeEnds(ctx context.Context, withHead, withEnd bool) probe {
	buffer := probeBuffers.Get().(*[2 * probeSize]byte)
	defer probeBuffers.Put(buffer)
	head, tail := buffer[:0], buffer[probeSize:]
	if withHead {
		head = buffer[:probeSize]
	}
	if withEnd && jsonl.ReadEnds(s.path, s.stamp.Size, head, tail) && endsInChain(tail) {
		return probe{background: opensInBackground(head)}
	}
	return probeFile(context.WithoutCancel(ctx), s.path, withHead, withEnd)
}

func has(text []byte, part string) bool { return bytes.Contains(text, []byte(part)) }

func opensInBackground(head []byte) bool { return has(head, `Kind":"bg"`) || has(head, `Kind": "bg"`) }

// endsInChain is true of nearly every file: it ends in a record of the chain and a few side records.
func endsInChain(tail []byte) bool {
	return !has(tail, `InSessionId"`) && (has(tail, `Branch"`) || has(tail, `uuid"`))
}

// probeFile leaves it to Describe and Open to report a file that cannot be read.
func probeFile(ctx context.Context, path string, withHead, withEnd bool) (p probe) {
	f, err := jsonl.Open(path)
	if err != nil {
		return p
	}
	defer f.Close()
	pooled := probeBuffers.Get().(*[2 * probeSize]byte)
	defer probeBuffers.Put(pooled)
	buffer := pooled[:probeSize]
	if withHead {
		n, _ := f.ReadAt(buffer, 0)
		p.background = opensInBackground(buffer[:n])
	}
	if !withEnd {
		return p
	}
	if !f.Packed() {
		n, _ := f.ReadAt(buffer, max(f.Size-probeSize, 0))
		if endsInChain(buffer[:n]) || f.Size <= probeSize && !has(buffer[:n], `InSessionId"`) {
			return p
		}
	}
	if tail, _, err := readTail(ctx, f, 0, func(*facts) bool { return false }); err == nil {
		p.successor = tail.successor
	}
	return p
}
