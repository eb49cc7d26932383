package kit

import (
	"context"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// Records says how a session's records are stored: as Lines, a Document, Rows or a Replay.
type Records interface {
	open(ctx context.Context, s *Session) (recordReader, error)
	files(s *Session) []string
	mayMatch(ctx context.Context, s *Session, filter reader.Prefilter) (bool, error)
}

// A recordReader reads the records of one session.
type recordReader interface {
	// scan returns the items of all records.
	scan(ctx context.Context, options reader.Options) ([]Item, []thread.Warning, error)
	// head visits records from the first until visit returns false, and reports whether it met damage.
	head(ctx context.Context, visit func(record) bool) (damaged bool, err error)
	// tail visits them from the last.
	tail(ctx context.Context, visit func(record) bool) error
	// fetch reads one again, into memory that is never reused.
	fetch(at jsonl.Span) (record, error)
	Close() error
}

// A record is one JSON object, and where it is. What a Span means depends on the recordReader.
type record struct {
	value    jsonl.Value
	at       jsonl.Span
	origin   thread.Origin // set by fetch
	screened bool
}

// headerSpan is the place of a Document's root.
var headerSpan = jsonl.Span{Length: -1}

func (r record) isHeader() bool { return r.at == headerSpan }

// A collector scans records one after another.
type collector struct {
	out    Out
	filter reader.Prefilter
	items  []Item
}

func newCollector(s *Session, options reader.Options) *collector {
	return &collector{out: Out{Session: s, purpose: scanPurpose(options)}, filter: options.Filter}
}

func scanPurpose(options reader.Options) purpose {
	if options.Usage {
		return scanningWithUsage
	}
	return scanning
}

func (c *collector) add(r record) bool {
	r.screened = c.filter != nil && !r.isHeader() && c.filter.Index(r.value.Written()) < 0
	c.out.decode(r)
	c.items = append(c.items, c.out.items...)
	return true
}

// damagedIn counts the records that a decoder has rejected, and gives the line of the first.
func damagedIn(items []Item) (count, firstLine int) {
	for i := len(items) - 1; i >= 0; i-- {
		if items[i].Part == isDamage {
			count, firstLine = count+1, int(items[i].place.record.Line)
		}
	}
	return count, firstLine
}
