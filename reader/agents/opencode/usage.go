package opencode

import (
	"cmp"
	"fmt"

	"clew/reader/kit"
	"clew/thread"
)

func modelOf(message kit.Value) string {
	model := message.Get("model")
	return cmp.Or(message.Get("modelID").Str(), model.Get("modelID").Str(), model.Get("id").Str())
}

func (d *decoder) addUsage(message part, parts []part) {
	item := d.out.Usage(func() thread.Usage { return d.usageOf(message, parts) })
	if item.Usage != nil && item.Usage.Key == "" {
		item.Drop()
	}
}

// usageOf prefers a message's steps to the message itself, whose tokens are only those of its last
// step, and whose cost in Kilo includes that of subagents. What used nothing gets no key.
func (d *decoder) usageOf(message part, parts []part) (usage thread.Usage) {
	var steps []part
	for _, p := range parts {
		if p.kind == "step-finish" && p.Get("tokens").Exists() {
			steps = append(steps, p)
		}
	}
	if len(steps) == 0 {
		steps = append(steps, message)
	}
	for _, step := range steps {
		tokens := step.Get("tokens")
		usage.Input += tokens.Get("input").Int()
		usage.Output += tokens.Get("output").Int() + tokens.Get("reasoning").Int()
		usage.CacheRead += tokens.Get("cache", "read").Int()
		usage.CacheWrite += tokens.Get("cache", "write").Int()
		usage.Cost += step.Get("cost").Float()
	}
	if usage == (thread.Usage{}) {
		return usage
	}
	times := message.Get("time")
	created := cmp.Or(times.Get("created").Int(), d.created)
	usage.Model, usage.Time = modelOf(message.Value), kit.FromMillis(created)
	// A fork's copy has a new id, but the same times and counts.
	usage.Key = fmt.Sprint("opencode ", created, times.Get("completed").Int(), usage.Input, usage.Output, usage.CacheRead)
	return usage
}

// addUnlistedUsage adds what the totals of a session of opencode 2 hold beyond its rows, which is as
// a rule the request for its title. A fork's totals may be copies.
func addUnlistedUsage(sk *kit.Skeleton) error {
	s := sk.Session
	db, isDatabase := placementOf(s).store.(*database)
	if !sk.WithUsage || !isDatabase || placementOf(s).table != "session_v2" || s.Known.ForkedFrom != "" {
		return nil
	}
	totals, err := db.sessionRow(sk.Context, s,
		"tokens_input", "tokens_output", "tokens_reasoning", "tokens_cache_read", "tokens_cache_write", "cost")
	rest := thread.Usage{
		Time: s.Known.Created, Input: totals.Int(0), Output: totals.Int(1) + totals.Int(2),
		CacheRead: totals.Int(3), CacheWrite: totals.Int(4), Cost: totals.Float(5),
	}
	for i := range sk.Items {
		if used := sk.Items[i].Usage; sk.Items[i].Part == kit.IsUsage {
			rest.Input, rest.Output, rest.Cost = rest.Input-used.Input, rest.Output-used.Output, max(rest.Cost-used.Cost, 0)
			rest.CacheRead, rest.CacheWrite = rest.CacheRead-used.CacheRead, rest.CacheWrite-used.CacheWrite
		}
	}
	if rest.Input+rest.Output > 0 && min(rest.Input, rest.Output, rest.CacheRead, rest.CacheWrite) >= 0 {
		sk.AddUsage(rest)
	}
	return err
}
