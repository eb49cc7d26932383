package copilot

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// The ways in which releases have recorded tokens. They are the tags of usage items.
const (
	perCall      = "session.usage_record"
	ofCompaction = "session.compaction_complete" // its model call is in no other record, nor in the totals
	totals       = "session.shutdown"            // all so far, subagents included
	outputOnly   = "assistant.message"
)

func addUsage(kind string, data kit.Value, out *kit.Out) {
	add := func(model string, counters kit.Value) {
		if counters.Exists() {
			out.Usage(func() thread.Usage { return usageOf(out.UUID.Str(), model, counters) }).Tag = kind
		}
	}
	switch kind {
	case perCall:
		add("", data.Get("usage"))
	case ofCompaction:
		add("", data.Get("compactionTokensUsed"))
	case totals:
		for model, metrics := range data.Get("modelMetrics").Fields() {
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
// write, it falls back on the last totals and the replies that follow them.
func fixUsage(items []kit.Item) {
	var fallback []*kit.Item
	recordsCalls := false
	for i := range items {
		item := &items[i]
		recordsCalls = recordsCalls || item.Part == kit.IsUsage && item.Tag == perCall
		switch {
		case item.Part != kit.IsUsage || item.Tag == perCall || item.Tag == ofCompaction:
		case recordsCalls:
			item.Drop()
		case item.Tag == totals && len(fallback) > 0 && !item.SameRecord(fallback[0]):
			for _, covered := range fallback {
				covered.Drop()
			}
			fallback = []*kit.Item{item}
		default:
			fallback = append(fallback, item)
		}
	}
}
