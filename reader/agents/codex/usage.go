package codex

import (
	"fmt"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// tokens is a count as the client records it, in which input includes the cached tokens.
type tokens struct{ input, cacheRead, cacheWrite, output int64 }

func readTokens(count jsonl.Value) tokens {
	return tokens{
		count.Get("input_tokens").Int(), count.Get("cached_input_tokens").Int(),
		count.Get("cache_write_input_tokens").Int(), count.Get("output_tokens").Int(),
	}
}

// since returns what was added to an earlier total, and false if the sum has started again.
func (t tokens) since(earlier tokens) (tokens, bool) {
	added := tokens{
		input: t.input - earlier.input, output: t.output - earlier.output,
		cacheRead: t.cacheRead - earlier.cacheRead, cacheWrite: t.cacheWrite - earlier.cacheWrite,
	}
	return added, min(added.input, added.cacheRead, added.cacheWrite, added.output) >= 0
}

// tokenCounts is the thread's running sum, and the last reply's share of it.
type tokenCounts struct{ total, last tokens }

// A meter turns running sums into the usage of each reply. The client repeats a sum until the next
// reply, carries it into forks and rewinds, and in old versions starts it again on resuming.
type meter struct {
	previous *tokens // the latest sum in this file
	seen     map[tokens]bool
	itemised bool // see itemisesUsage
	usage    []thread.Usage
}

// advance returns the tokens that a count adds.
func (m *meter) advance(counts *tokenCounts) tokens {
	previous, carried := m.previous, m.seen[counts.total]
	m.previous, m.seen[counts.total] = &counts.total, true
	switch {
	case previous == nil && carried, previous != nil && *previous == counts.total, counts.total == tokens{}:
		return tokens{}
	case previous != nil && counts.total != counts.last:
		if added, grew := counts.total.since(*previous); grew {
			return added
		}
	}
	return counts.last
}

// charge notes a request. scope is an id that every copy of it shares.
func (m *meter) charge(used tokens, r *record, scope, model string) {
	m.usage = append(m.usage, kit.WithoutCached(thread.Usage{
		Key:   fmt.Sprintf("%s/%s/%d/%d", scope, r.id, r.tokens.total.input, r.tokens.total.output),
		Model: model, Time: kit.FromMillis(r.millis),
		Input: used.input, Output: used.output, CacheRead: used.cacheRead, CacheWrite: used.cacheWrite,
	}))
}

// itemisesUsage reports whether the turn that items begin with records the usage of each request.
// That is then counted in place of the running sum, which leaves out remote compactions.
func itemisesUsage(items []item) bool {
	for i := range items {
		if kind := items[i].Value.kind; kind == requestUsage || kind == turnStart && i > 0 {
			return kind == requestUsage
		}
	}
	return false
}
