package copilot

import (
	"cmp"
	"strings"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A usageForm is one of the ways in which releases have recorded tokens.
type usageForm uint8

const (
	perCall      usageForm = iota // session.usage_record
	ofCompaction                  // its model call is in no other record, nor in the totals
	totals                        // session.shutdown: all so far, subagents included
	outputOnly                    // assistant.message
)

type usage struct {
	form   usageForm
	counts []thread.Usage
}

// readUsage returns the tokens in a record, or nil.
func readUsage(recordType string, record *jsonl.Record) *usage {
	var used usage
	add := func(model string, counters jsonl.Value) {
		if !counters.Exists() {
			return
		}
		read, written := counters.Get("cacheReadTokens").Int(), counters.Get("cacheWriteTokens").Int()
		count := thread.Usage{
			Model: cmp.Or(model, counters.Get("model").String()), Time: kit.ParseTime(record.Get("timestamp").String()),
			Input: max(counters.Get("inputTokens").Int()-read-written, 0), Output: counters.Get("outputTokens").Int(),
			CacheRead: read, CacheWrite: written,
		}
		if id := record.Get("id").String(); id != "" {
			count.Key = strings.TrimSpace(id + " " + model)
		}
		used.counts = append(used.counts, count)
	}
	switch data := record.Get("data"); recordType {
	case "session.usage_record":
		add("", data.Get("usage"))
	case "session.compaction_complete":
		used.form = ofCompaction
		add("", data.Get("compactionTokensUsed"))
	case "session.shutdown":
		used.form = totals
		for model := data.Get("modelMetrics").Fields(); model.Next(); {
			add(string(model.Key), model.Value().Get("usage"))
		}
	case "assistant.message":
		if used.form = outputOnly; data.Get("outputTokens").Exists() {
			add("", data)
		}
	}
	if used.counts == nil {
		return nil
	}
	return &used
}

// usageOf counts each model call of a thread once. Until the first per-call record, which older
// releases never write, it falls back on the last totals and the replies that follow them.
func usageOf(rows []jsonl.Item[row], agent string) []thread.Usage {
	var exact, fallback []thread.Usage
	recordsCalls := false
	for _, item := range rows {
		used, own := item.Value.usage, item.Value.agent == agent
		if used == nil {
			continue
		}
		recordsCalls = recordsCalls || used.form == perCall
		switch {
		case used.form == perCall || used.form == ofCompaction:
			if own {
				exact = append(exact, used.counts...)
			}
		case !recordsCalls:
			if used.form == totals {
				fallback = nil
			}
			if own {
				fallback = append(fallback, used.counts...)
			}
		}
	}
	return append(fallback, exact...)
}
