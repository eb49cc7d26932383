package goose

import (
	"cmp"

	"github.com/tidwall/gjson"

	"clew/reader/sqlite"
	"clew/thread"
)

// usage takes the finest record that covers the session: the ledger, else the totals, else the
// replies, only the newer of which have one. What the totals have beyond the ledger was spent
// before there was a ledger.
func (db *database) usage(tx *sqlite.Tx, id string, replies []thread.Usage) (all []thread.Usage, err error) {
	var sum thread.Usage
	if db.ledger.Has("session_id") {
		columns := db.ledger.Select("created_timestamp", "model", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost")
		err = tx.Each("SELECT "+columns+" FROM usage_ledger WHERE session_id = ? ORDER BY rowid", []any{id}, func(r sqlite.Row) error {
			u := usageInRow(r)
			all = append(all, u)
			sum = thread.Usage{Input: sum.Input + u.Input, Output: sum.Output + u.Output, CacheRead: sum.CacheRead + u.CacheRead, CacheWrite: sum.CacheWrite + u.CacheWrite, Cost: sum.Cost + u.Cost}
			return nil
		})
	}
	columns := db.sessions.Select("created_at", "model_config_json", "accumulated_input_tokens", "accumulated_output_tokens",
		"accumulated_cache_read_tokens", "accumulated_cache_write_tokens", "accumulated_cost")
	rows, totalErr := tx.Rows("SELECT "+columns+" FROM sessions WHERE id = ?", id)
	for _, r := range rows {
		rest := usageInRow(r)
		rest.Model = gjson.Get(rest.Model, "model_name").Str
		rest.CacheRead, rest.CacheWrite = max(rest.CacheRead-sum.CacheRead, 0), max(rest.CacheWrite-sum.CacheWrite, 0)
		rest.Input = max(r.Int(2)-sum.Input-sum.CacheRead-sum.CacheWrite-rest.CacheRead-rest.CacheWrite, 0)
		rest.Output, rest.Cost = rest.Output-sum.Output, max(rest.Cost-sum.Cost, 0)
		if rest.Output > 0 {
			all = append(all, rest)
		}
	}
	if len(all) == 0 {
		all = replies
	}
	return all, cmp.Or(err, totalErr)
}

func usageInRow(r sqlite.Row) thread.Usage {
	return withoutCached(thread.Usage{Time: parseTime(r.Text(0)), Model: r.Text(1), Input: r.Int(2), Output: r.Int(3), CacheRead: r.Int(4), CacheWrite: r.Int(5), Cost: r.Float(6)})
}

func usageOf(m *message) thread.Usage {
	u := m.metadata.Get("usage")
	return withoutCached(thread.Usage{
		Time: m.time, Model: m.model(), Input: u.Get("inputTokens").Int(), Output: u.Get("outputTokens").Int(),
		CacheRead: u.Get("cacheReadTokens").Int(), CacheWrite: u.Get("cacheWriteTokens").Int(), Cost: u.Get("cost").Float(),
	})
}

// withoutCached takes the cached tokens out of an input count that is large enough to hold them.
func withoutCached(u thread.Usage) thread.Usage {
	if cached := u.CacheRead + u.CacheWrite; cached <= u.Input {
		u.Input -= cached
	}
	return u
}
