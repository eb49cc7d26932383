package antigravity

import (
	"cmp"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// fix pairs results with calls, and gives usage the model that was last named.
func fix(sk *kit.Skeleton) error {
	var waiting []*kit.Item // calls without a result, oldest first
	var class, model string
	var next int64
	known, skipped := false, false
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Part == kit.IsMark:
			class, model, known = item.Tag, cmp.Or(item.Name, model), known || isKnown(item.Tag)
			if item.Number >= 0 {
				skipped, next = skipped || item.Number > next, item.Number+1
			}
			// A missing step may be a result, and its call would then take every later one.
			if class == promptStep || class == replyStep && skipped {
				waiting, skipped = nil, skipped && class == promptStep
			}
		case item.Part == kit.IsUsage:
			item.Usage.Model = model
		case item.IsCall() && class == resultStep && len(waiting) > 0 && !waiting[0].SameRecord(item):
			item.Drop()
		case item.IsCall():
			waiting = append(waiting, item)
		case item.Part == kit.IsResult && len(waiting) > 0:
			waiting[0].Join(item)
			waiting = waiting[1:]
		case item.Part == kit.IsResult:
			item.Part, item.Kind, item.MayFail = kit.IsEvent, thread.Notice, false
		}
	}
	if !known && class == resultStep {
		sk.Warnings = append(sk.Warnings, reader.NotUnderstood(sk.Session.Path))
	}
	return nil
}
