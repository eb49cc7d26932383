package archive

import (
	"context"
	"errors"
	"slices"
	"strings"

	"clew/thread"
)

// A merger makes one thread of the versions of a thread. An event keeps the ref that it had in the
// first version that held it, and what is new in a later version follows. Only a later version that
// holds everything replaces the order, since it then reads as it does without an archive.
type merger struct {
	versions []*thread.Thread
	events   []mergedEvent
	prints   []fingerprint // of events
	warnings []thread.Warning
	usage    []thread.Usage
	unknown  thread.Counts
}

// A place is an event of one version.
type place struct {
	version *thread.Thread
	ref     int
}

type mergedEvent struct {
	place
	entry    thread.Entry
	replaced []place // the same call in earlier versions, with results that were later replaced
}

// A difference is how a version stands to the earlier ones, in events. One may count as both lost and gained.
type difference struct{ lost, gained, shared int }

// add merges the next version, which the merger then owns. If it fails, the merger is as it was.
func (m *merger) add(ctx context.Context, version *thread.Thread) (difference, error) {
	m.versions = append(m.versions, version)
	events, prints := slices.Clone(m.events), slices.Clone(m.prints)
	own, ownPrints := make([]mergedEvent, version.Len()), make([]fingerprint, version.Len())
	matcher := newMatcher(m.prints)
	d := difference{lost: len(m.events)}
	for i := range own {
		event, err := version.Load(i+1, thread.Spilled)
		err = errors.Join(err, ctx.Err())
		if err != nil {
			return difference{}, err
		}
		own[i], ownPrints[i] = mergedEvent{place: place{version, i + 1}, entry: version.Entries[i]}, fingerprintOf(&event)
		at := matcher.match(&event, ownPrints[i])
		if at < 0 {
			added := own[i]
			added.entry.Gap = added.entry.Gap && (len(events) > len(m.events) || len(m.events) == 0)
			events, prints = append(events, added), append(prints, ownPrints[i])
			d.gained++
			continue
		}
		d.shared++
		loses, gains := compareEvent(events[at], prints[at], &event, ownPrints[i])
		if !loses {
			d.lost--
		}
		if gains {
			d.gained++
		}
		if gains || !loses {
			events[at], prints[at] = events[at].updated(own[i], loses), ownPrints[i]
		}
	}
	switch {
	case d.lost == 0:
		m.events, m.prints = own, ownPrints
		m.warnings, m.usage, m.unknown = version.Warnings, version.Usage, version.Unknown
	case d.gained > 0:
		m.events, m.prints = events, prints
		m.addFacts(version, d)
	}
	return d, nil
}

// compareEvent reports whether the later state of an event lacks something of the earlier, and
// whether it has something more.
func compareEvent(earlier mergedEvent, was fingerprint, later *thread.Event, is fingerprint) (loses, gains bool) {
	loses = len(earlier.replaced) > 0
	switch {
	case !is.answered:
		return loses || was.answered, is.text != was.text
	case !was.answered:
		return loses, true
	case was.result.begins(later.Tool.Result.Text):
		return loses, is.result != was.result
	}
	held, err := earlier.version.Load(earlier.ref, thread.Spilled)
	return true, err != nil || !strings.HasPrefix(resultOf(&held), later.Tool.Result.Text)
}

func resultOf(e *thread.Event) string {
	if e.Tool == nil || e.Tool.Result == nil {
		return ""
	}
	return e.Tool.Result.Text
}

// updated returns the event as a later version has it, which may keep the result that it replaces.
func (e mergedEvent) updated(later mergedEvent, keepResult bool) mergedEvent {
	later.entry.Gap = later.entry.Gap && e.entry.Gap
	if keepResult {
		later.replaced = append(slices.Clone(e.replaced), e.place)
	}
	return later
}

// addFacts adds the warnings and usage of a version that holds only a part of the thread.
func (m *merger) addFacts(version *thread.Thread, d difference) {
	m.warnings = slices.Clone(m.warnings)
	for _, w := range version.Warnings {
		if w.Code != thread.WarnGap && w.Code != thread.WarnMissingHistory { // the earlier versions fill those
			m.warnings = append(m.warnings, w)
		}
	}
	keys := map[string]bool{}
	for _, u := range version.Usage {
		keys[u.Key] = true
	}
	// Without a key it may be a total, which the later version includes unless that began anew.
	m.usage = slices.DeleteFunc(slices.Clone(m.usage), func(u thread.Usage) bool {
		return keys[u.Key] && (u.Key != "" || d.shared > 0)
	})
	m.usage, m.unknown = append(m.usage, version.Usage...), version.Unknown
}

// thread returns the merged thread. Closing it closes the versions.
func (m *merger) thread() *thread.Thread {
	entries := make([]thread.Entry, len(m.events))
	for i, e := range m.events {
		entries[i] = e.entry
	}
	m.prints = nil
	return &thread.Thread{Entries: entries, Loader: m, Warnings: m.warnings, Usage: m.usage, Unknown: m.unknown}
}

// Load implements thread.Loader. A call whose result was replaced, as by pruning, has all of them in order.
func (m *merger) Load(ref int, detail thread.Detail) (thread.Event, error) {
	e := m.events[ref-1]
	event, err := e.version.Loader.Load(e.ref, detail)
	if err != nil || len(e.replaced) == 0 || event.Tool == nil || event.Tool.Result == nil {
		return event, err
	}
	tool, result := *event.Tool, *event.Tool.Result
	for _, at := range slices.Backward(e.replaced) {
		earlier, err := at.version.Loader.Load(at.ref, detail)
		if err != nil {
			return event, err
		}
		if text := resultOf(&earlier); !strings.HasPrefix(result.Text, text) {
			result.Text = text + "\n" + thread.Placeholder("later replaced by") + "\n" + result.Text
		}
		if earlier.Tool != nil && len(earlier.Tool.Files) > 0 {
			tool.Files = earlier.Tool.Files // what a read saw is in the first result
		}
	}
	tool.Result, event.Tool = &result, &tool
	return event, nil
}

// Close implements thread.Loader.
func (m *merger) Close() (err error) {
	for _, version := range m.versions {
		err = errors.Join(err, version.Close())
	}
	return err
}
