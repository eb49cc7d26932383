package opencode

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

func modelOf(message gjson.Result) string {
	return cmp.Or(message.Get("modelID").Str, message.Get("model.modelID").Str, message.Get("model.id").Str)
}

// usageOf prefers a message's steps to the message itself, whose tokens are only those of its last
// step, and whose cost in Kilo includes that of subagents.
func usageOf(m message, parts []record) (usage thread.Usage, ok bool) {
	doc := gjson.Parse(m.data)
	var steps []gjson.Result
	for _, p := range parts {
		if gjson.Get(p.data, "type").Str == "step-finish" && jsonl.Valid(p.data) && gjson.Get(p.data, "tokens").Exists() {
			steps = append(steps, gjson.Parse(p.data))
		}
	}
	if len(steps) == 0 && jsonl.Valid(m.data) {
		steps = append(steps, doc)
	}
	for _, step := range steps {
		tokens := step.Get("tokens")
		usage.Input += tokens.Get("input").Int()
		usage.Output += tokens.Get("output").Int() + tokens.Get("reasoning").Int()
		usage.CacheRead += tokens.Get("cache.read").Int()
		usage.CacheWrite += tokens.Get("cache.write").Int()
		usage.Cost += step.Get("cost").Float()
	}
	if usage == (thread.Usage{}) {
		return usage, false
	}
	created := cmp.Or(doc.Get("time.created").Int(), m.created)
	usage.Model, usage.Time = modelOf(doc), kit.FromMillis(created)
	// A fork's copy has a new id, but the same times and counts.
	usage.Key = fmt.Sprint("opencode ", created, doc.Get("time.completed").Int(), usage.Input, usage.Output, usage.CacheRead)
	return usage, true
}
