package antigravity

import (
	"cmp"
	"slices"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// A step is the items of one record, of which the first is its mark.
type step struct {
	items     []kit.Item
	class     string
	index     int64 // one more than that of the step before, if it has none
	millis    int64
	abandoned bool
}

func stepsOf(items []kit.Item) (steps []*step) {
	index := int64(-1)
	for start := 0; start < len(items); {
		mark, end := &items[start], start+1
		for end < len(items) && items[end].Part != kit.IsMark {
			end++
		}
		index++
		if mark.Number >= 0 {
			index = mark.Number
		}
		steps = append(steps, &step{items: items[start:end], class: mark.Tag, index: index, millis: mark.UnixMilli})
		start = end
	}
	return steps
}

// fix puts the steps in order, pairs results with calls, and gives usage the model that was last named.
func fix(sk *kit.Skeleton) error {
	steps := ordered(stepsOf(sk.Items))
	pair(steps)
	items := make([]kit.Item, 0, len(sk.Items))
	model, known, hasResults := "", false, false
	for _, s := range steps {
		model = cmp.Or(s.items[0].Name, model)
		known, hasResults = known || isKnown(s.class), hasResults || s.class == resultStep
		for _, item := range s.items {
			item.Abandoned = s.abandoned
			if item.Part == kit.IsUsage {
				item.Usage.Model = model
			}
			items = append(items, item)
		}
	}
	if hasResults && !known {
		sk.Warnings = append(sk.Warnings, reader.NotUnderstood(sk.Session.Path))
	}
	sk.Items = items
	return nil
}

// ordered takes out the steps that are written twice, marks those that a rewind replaced, and sorts
// each run of steps in which no index comes again.
func ordered(written []*step) (steps []*step) {
	type identity struct {
		index, millis int64
		class         string
	}
	seen := map[identity]*step{}
	start, taken := 0, map[int64]bool{} // of the current run
	highest := int64(-1)
	endRun := func() {
		slices.SortStableFunc(steps[start:], func(a, b *step) int { return cmp.Compare(a.index, b.index) })
		start, taken = len(steps), map[int64]bool{}
	}
	for _, s := range written {
		id := identity{s.index, s.millis, s.class}
		if first := seen[id]; first != nil && s.millis != 0 {
			first.items = s.items
			continue
		}
		seen[id] = s
		if s.class == promptStep && s.index <= highest && rewind(steps, s) {
			highest = s.index
			endRun()
		} else if taken[s.index] {
			endRun()
		}
		steps, taken[s.index], highest = append(steps, s), true, max(highest, s.index)
	}
	endRun()
	return steps
}

// rewind abandons the steps that a prompt replaces, and reports whether it does. One that was only
// written late has a free index, and is no younger than the steps after it.
func rewind(steps []*step, prompt *step) bool {
	isReplaced := func(s *step) bool { return !s.abandoned && s.index >= prompt.index }
	showsRewind := func(s *step) bool {
		return isReplaced(s) && (s.index == prompt.index || s.millis < prompt.millis || prompt.millis == 0)
	}
	if !slices.ContainsFunc(steps, showsRewind) {
		return false
	}
	for _, s := range steps {
		s.abandoned = s.abandoned || isReplaced(s)
	}
	return true
}

// pair settles each prompt or reply together with the steps up to the next.
func pair(steps []*step) {
	start := 0
	for i := 1; i <= len(steps); i++ {
		if i == len(steps) || steps[i].class == promptStep || steps[i].class == replyStep {
			pairRun(steps[start:i])
			start = i
		}
	}
}

// pairRun has the results answer the calls in turn. Where they are too few, each index that is
// missing is taken for a result that is lost.
func pairRun(run []*step) {
	var waiting []*kit.Item
	if run[0].class == replyStep {
		waiting = run[0].calls()
	}
	lost := len(waiting)
	for _, s := range run {
		if s.class == resultStep {
			lost--
		}
	}
	for i, s := range run {
		if i > 0 && lost > 0 {
			skipped := int(min(max(s.index-run[i-1].index-1, 0), int64(lost), int64(len(waiting))))
			waiting, lost = waiting[skipped:], lost-skipped
		}
		if s.class == resultStep {
			waiting = s.answer(waiting)
		}
	}
}

func (s *step) calls() (calls []*kit.Item) {
	for i := range s.items {
		if s.items[i].IsCall() {
			calls = append(calls, &s.items[i])
		}
	}
	return calls
}

// answer joins a result to the first call that waits, or else to one that it carries, and returns the
// rest. With neither it is a notice, and its type counts as unknown unless it is an error's or the general one.
func (s *step) answer(waiting []*kit.Item) []*kit.Item {
	result, carried := &s.items[len(s.items)-1], s.calls()
	if len(waiting) == 0 {
		waiting, carried = carried, nil
	}
	for _, call := range carried {
		call.Drop()
	}
	if len(waiting) == 0 {
		result.Part, result.Kind, result.MayFail = kit.IsEvent, thread.Notice, false
		if result.Tag != errorType && result.Tag != "GENERIC" {
			s.items = append(slices.Clip(s.items), kit.Item{Part: kit.IsUnknown, Tag: result.Tag})
		}
		return nil
	}
	waiting[0].Join(result)
	return waiting[1:]
}
