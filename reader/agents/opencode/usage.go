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
