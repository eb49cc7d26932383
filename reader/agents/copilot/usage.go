package copilot

import (
	"cmp"
	"slices"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// The ways in which releases have recorded tokens. They are the tags of usage items.
const (
	perCall      = "session.usage_record"
	ofCompaction = "session.compaction_complete" // its model call is in no other record, nor in the totals
	totals       = "session.shutdown"            // subagents included; Number is its requests
	outputOnly   = "assistant.message"
)

func addUsage(kind string, data kit.Value, out *kit.Out) {
	var requests int64
	add := func(model string, counters kit.Value) {
		if counters.Exists() {
			item := out.Usage(func() thread.Usage { return usageOf(out.UUID.Str(), model, counters) })
			item.Tag, item.Number = kind, requests
		}
	}
	switch kind {
	case perCall:
		add("", data.Get("usage"))
	case ofCompaction:
		add("", data.Get("compactionTokensUsed"))
	case totals:
		for model, metrics := range data.Get("modelMetrics").Fields() {
			requests = metrics.Get("requests", "count").Int()
			add(model, metrics.Get("usage"))
		}
	case outputOnly:
		if data.Get("outputTokens").Exists() {
			add("", data)
		}
	}
}

func usageOf(recordID, model string, counters kit.Value) thread.Usage {
	usage := thread.Usage{
		Model: cmp.Or(model, counters.Get("model").Str()),
		Input: counters.Get("inputTokens").Int(), Output: counters.Get("outputTokens").Int(),
		CacheRead: counters.Get("cacheReadTokens").Int(), CacheWrite: counters.Get("cacheWriteTokens").Int(),
	}
	if recordID != "" {
		usage.Key = strings.TrimSpace(recordID + " " + model)
	}
	return kit.WithoutCached(usage)
}

// fixUsage counts each model call once. Until the first per-call record, which older releases never
// write, it falls back on the totals of each run, and on the replies that follow the last.
func fixUsage(items []kit.Item) {
	var earlier []run     // the totals of the last shutdown, as they were recorded
	var since []*kit.Item // the usage of the replies since then
	var lastReply *kit.Item
	replies, recordsCalls := int64(0), false
	for i := 0; i < len(items); i++ {
		item := &items[i]
		if isReply(item) && (lastReply == nil || !item.SameRecord(lastReply)) {
			replies, lastReply = replies+1, item
		}
		recordsCalls = recordsCalls || item.Part == kit.IsUsage && item.Tag == perCall
		switch {
		case item.Part != kit.IsUsage || item.Tag == perCall || item.Tag == ofCompaction:
		case recordsCalls:
			item.Drop()
		case item.Tag == outputOnly:
			since = append(since, item)
		default:
			end := i + 1
			for end < len(items) && items[end].SameRecord(item) {
				end++
			}
			for _, covered := range since {
				covered.Drop()
			}
			earlier = subtractEarlier(items[i:end], earlier, replies)
			i, since, replies = end-1, nil, 0
		}
	}
}

func isReply(item *kit.Item) bool {
	return item.Role == thread.Assistant && item.Tag != answerAlone || item.IsCall() && !item.Echo
}

// A run is what a shutdown recorded for one model.
type run struct {
	thread.Usage
	requests int64
}

// subtractEarlier leaves the totals of a shutdown with what was spent since the earlier one, so that each
// run counts on its own day. It returns them as they were recorded.
func subtractEarlier(totals []kit.Item, earlier []run, replies int64) (recorded []run) {
	for _, item := range totals {
		recorded = append(recorded, run{*item.Usage, item.Number})
	}
	if !isCumulative(earlier, recorded, replies) {
		return recorded
	}
	for _, before := range earlier {
		item := &totals[slices.IndexFunc(recorded, before.sameModel)]
		u := item.Usage
		u.Input, u.Output = u.Input-before.Input, u.Output-before.Output
		u.CacheRead, u.CacheWrite = u.CacheRead-before.CacheRead, u.CacheWrite-before.CacheWrite
		if u.Input+u.Output+u.CacheRead+u.CacheWrite == 0 {
			item.Drop()
		}
	}
	return recorded
}

func (r run) sameModel(other run) bool { return r.Model == other.Model }

// isCumulative reports whether totals include the earlier ones. Some releases start again at each
// resume, which shows in a count that shrinks, or in requests that grow by less than the replies between.
func isCumulative(earlier, totals []run, replies int64) bool {
	var requestsBefore, requests int64
	for _, before := range earlier {
		at := slices.IndexFunc(totals, before.sameModel)
		if at < 0 {
			return false
		}
		now := totals[at]
		if now.Input < before.Input || now.Output < before.Output ||
			now.CacheRead < before.CacheRead || now.CacheWrite < before.CacheWrite {
			return false
		}
		requestsBefore += before.requests
	}
	for _, now := range totals {
		requests += now.requests
	}
	return requestsBefore == 0 || requests-requestsBefore >= replies
}
