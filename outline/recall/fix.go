package recall

import (
	"context"
	"slices"
	"strings"

	"clew/outline"
	"clew/outline/outcome"
	"clew/outline/recap"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A Verdict says what the records show of a failure's end.
type Verdict string

// The verdicts, the most useful first.
const (
	Fixed       Verdict = "fixed"       // a later call shows the same goal succeeding
	Unconfirmed Verdict = "unconfirmed" // the person reported it and work followed, but no command shows it failing or gone
	Open        Verdict = "open"        // nothing in its thread shows it fixed
)

var verdicts = []Verdict{Fixed, Unconfirmed, Open}

// An Episode is one failure in one thread, however often it was met before it passed.
type Episode struct {
	Place   // where it was met last
	Verdict Verdict
	Command string // that failed; empty if the person reported it
	Error   string // the line that matches
	Times   int
	First   int    // the ref at which it was met first
	Steps   []Step // the edits and commands from there to the pass
	Omitted int    // steps that were left out before the last ones
	Pass    *Step  // of a fixed one

	end int // the ref of the pass, or the one after the last step
}

const (
	mostPerThread = 30 // the latest times that a failure is followed in one thread
	// mostPerWanted bounds the work for a failure that is common and seldom fixed.
	mostPerWanted = 10
)

// Fixes returns up to limit episodes of a failure: the fixed ones first, and the newest first among
// equals. more says that there may be others.
func Fixes(ctx context.Context, s Scope, failure *outcome.Failure, limit int) (episodes []Episode, more bool) {
	find := func(t *catalog.Thread) ([]Episode, error) {
		dirs := outline.Dirs{Project: t.Session.Project, Home: s.Catalog.Env.Home}
		return (&tracer{Thread: t, failure: failure, dirs: dirs}).episodes(limit)
	}
	var phrases []string
	for _, words := range failure.Phrases() {
		phrases = append(phrases, inOrder(words))
	}
	known, fixed := seen{}, 0
	for _, found := range eachSession(ctx, s, phrases, reader.Scope{Spilled: true}, find) {
		for _, episode := range found {
			if !known.isNew(&episode.Place) {
				continue
			}
			episodes = append(episodes, episode)
			if episode.Verdict == Fixed {
				fixed++
			}
		}
		more = fixed > limit || len(episodes)/mostPerWanted >= limit
		if more {
			break
		}
	}
	slices.SortStableFunc(episodes, byVerdict)
	return episodes[:min(len(episodes), limit)], more || len(episodes) > limit
}

func byVerdict(a, b Episode) int {
	return slices.Index(verdicts, a.Verdict) - slices.Index(verdicts, b.Verdict)
}

// A tracer follows a failure through one thread.
type tracer struct {
	*catalog.Thread
	failure *outcome.Failure
	dirs    outline.Dirs
	report  *outcome.Report
}

// episodes returns those of the thread, the best first. Only as many as can be shown get their steps.
func (t *tracer) episodes(limit int) ([]Episode, error) {
	met, err := t.occurrences()
	if err != nil || len(met) == 0 {
		return nil, err
	}
	slices.SortFunc(met, func(a, b Episode) int { return b.Address.Ref - a.Address.Ref })
	t.report, err = outcome.Of(t.Thread.Thread, outcome.Options{
		After: met[len(met)-1].Address.Ref - 1,
		Until: func(ref int, sofar *outcome.Report) bool {
			return !slices.ContainsFunc(met, func(e Episode) bool { return ref < t.endOf(&e, sofar) })
		},
	})
	if err != nil {
		return nil, err
	}
	episodes := t.fold(met)
	slices.SortStableFunc(episodes, byVerdict)
	for i := range min(len(episodes), limit) {
		if err := t.addSteps(&episodes[i]); err != nil {
			return nil, err
		}
	}
	return episodes, nil
}

// occurrences returns the latest failed commands and messages of the person that hold the failure.
func (t *tracer) occurrences() (met []Episode, err error) {
	for ref := t.Len(); ref > 0 && len(met) < mostPerThread; ref-- {
		entry := t.Entry(ref)
		// A subagent's prompt is another agent's, and what that quotes is found where it happened.
		reported := !entry.CannotMatch && t.Subagent == nil && (entry.IsPrompt() || entry.Name == thread.NoticeShellOutput)
		if entry.Abandoned || !reported && !mayBeCommand(entry) {
			continue
		}
		event, err := t.Load(ref, thread.Spilled)
		if err != nil {
			return nil, err
		}
		text := event.Text
		if event.Tool != nil && event.Tool.Result != nil {
			text = event.Tool.Result.Text
		}
		episode := Episode{Error: t.failure.In(text), Times: 1}
		if episode.Error == "" || strings.Contains(text, recap.Notice) { // a recap only quotes it
			continue
		}
		if !reported {
			var call *outcome.Call
			call, event, err = commandOf(t.Thread.Thread, event)
			if err != nil {
				return nil, err
			}
			if call == nil || call.Status != outcome.Failed || call.Harmless {
				continue
			}
			episode.Command = outline.ShortCommand(call.Command, t.dirs.Project)
		}
		episode.Place, episode.First = placeOf(t.Thread, &event), event.Ref
		if !slices.ContainsFunc(met, func(e Episode) bool { return e.First == event.Ref }) {
			met = append(met, episode)
		}
	}
	return met, nil
}

// endOf returns the ref of an occurrence's pass, or of the end of the turn in which the person
// reported it. It is past the thread's end if there is neither.
func (t *tracer) endOf(e *Episode, report *outcome.Report) int {
	if e.Command != "" {
		if call := report.At(e.Address.Ref); call != nil && call.ResolvedAt != 0 {
			return call.ResolvedAt
		}
		return t.Len() + 1
	}
	worked := false
	for ref := e.Address.Ref + 1; ref <= t.Len(); ref++ {
		entry := t.Entry(ref)
		if worked && entry.IsPrompt() && !entry.Abandoned {
			return ref
		}
		worked = worked || entry.Role == thread.Assistant || entry.Kind == thread.ToolCall
	}
	return t.Len() + 1
}

// fold joins each occurrence, newest first, to a later one that came before its end.
func (t *tracer) fold(met []Episode) (episodes []Episode) {
	for _, e := range met {
		e.end = t.endOf(&e, t.report)
		switch {
		case e.Command == "":
			e.Verdict = Unconfirmed
		case e.end <= t.Len():
			e.Verdict = Fixed
		default:
			e.Verdict = Open
		}
		last := len(episodes) - 1
		if last < 0 || !episodes[last].continues(&e) {
			episodes = append(episodes, e)
			continue
		}
		later := &episodes[last]
		later.Times, later.First = later.Times+1, e.First
		if e.Verdict == Fixed && e.end > later.Address.Ref && e.end < later.end {
			later.Verdict, later.end = Fixed, e.end
		}
	}
	return episodes
}

// continues reports whether an episode began before an earlier one had ended.
func (e *Episode) continues(earlier *Episode) bool {
	return e.Command != "" && e.First < earlier.end && (earlier.Verdict != Open || e.Verdict == Open)
}
