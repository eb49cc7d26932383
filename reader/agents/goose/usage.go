package goose

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// fixUsage takes the finest record that covers the session: the ledger, else the totals, else the
// replies, only the newer of which have one.
func (db *database) fixUsage(sk *kit.Skeleton) error {
	read := func(tx *sqlite.Tx) ([]thread.Usage, error) { return db.usage(tx, sk.Session.ID) }
	all, err := sqlite.Read(sk.Context, db.DB, read)
	if len(all) > 0 {
		sk.Items = slices.DeleteFunc(sk.Items, func(item kit.Item) bool { return item.Part == kit.IsUsage })
	}
	for _, usage := range all {
		sk.AddUsage(usage)
	}
	return err
}

// usage returns the ledger, and what the totals have beyond it: that was spent before there was one.
func (db *database) usage(tx *sqlite.Tx, id string) (all []thread.Usage, err error) {
	var sum thread.Usage
	if db.ledger.Has("session_id") {
		columns := db.ledger.Select("created_timestamp", "model", "input_tokens", "output_tokens",
			"cache_read_tokens", "cache_write_tokens", "cost")
		query := "SELECT " + columns + " FROM usage_ledger WHERE session_id = ? ORDER BY rowid"
		err = tx.Each(query, []any{id}, func(r sqlite.Row) error {
			u := usageInRow(r)
			all = append(all, u)
			sum.Input, sum.Output, sum.Cost = sum.Input+u.Input, sum.Output+u.Output, sum.Cost+u.Cost
			sum.CacheRead, sum.CacheWrite = sum.CacheRead+u.CacheRead, sum.CacheWrite+u.CacheWrite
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
	return all, cmp.Or(err, totalErr)
}

func usageInRow(r sqlite.Row) thread.Usage {
	return withoutCached(thread.Usage{
		Time: parseTime(r.Text(0)), Model: r.Text(1),
		Input: r.Int(2), Output: r.Int(3), CacheRead: r.Int(4), CacheWrite: r.Int(5), Cost: r.Float(6),
	})
}

func usageOfReply(metadata kit.Value) thread.Usage {
	u, inference := metadata.Get("usage"), metadata.Get("inference")
	return withoutCached(thread.Usage{
		Model: cmp.Or(inference.Get("resolvedModel").Str(), inference.Get("requestedModel").Str()),
		Input: u.Get("inputTokens").Int(), Output: u.Get("outputTokens").Int(), Cost: u.Get("cost").Float(),
		CacheRead: u.Get("cacheReadTokens").Int(), CacheWrite: u.Get("cacheWriteTokens").Int(),
	})
}

// withoutCached takes the cached tokens out of an input count that is large enough to hold them.
func withoutCached(u thread.Usage) thread.Usage {
	if cached := u.CacheRead + u.CacheWrite; cached <= u.Input {
		u.Input -= cached
	}
	return u
}
