// Package worklog tells, day by day, what sessions were asked, what came of it and what they left open.
package worklog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"clew/outline"
	"clew/outline/outcome"
	"clew/outline/recap"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// textLength bounds a request or a result, in characters. Its address leads to all of it.
const textLength = 300

// A Line is what one event says.
type Line struct {
	Address thread.Address
	Text    string
	uuid    string
}

// A Commit is one that a session or its subagent made.
type Commit struct {
	Address thread.Address
	outcome.Commit
}

// An Entry is one session's work on one day.
type Entry struct {
	Day     string // as 2006-01-02
	Owner   *catalog.Session
	Session *thread.Session
	Last    time.Time // its last activity that day
	// Requests are the day's first and, if there were more, its last. With Prompts 0 it is an earlier day's.
	Requests []Line
	Prompts  int
	Result   *Line // the day's last reply
	Commits  []Commit
	Open     []Line // what the session left unsettled, on its last day

	from, to int // refs
}

// Options says how days are counted and paths are shortened.
type Options struct {
	Zone  *time.Location
	Home  string
	Limit int // the most sessions to read; 0 is all
	Warn  reader.Warn
}

// Of returns the entries of the sessions that pass a filter, newest first. Only what happened within
// the filter's span counts, and what a fork only repeats is told once.
func Of(ctx context.Context, stores *catalog.Catalog, filter catalog.Filter, options Options) ([]Entry, error) {
	read := func(ctx context.Context, f *catalog.Session) ([]Entry, bool) {
		if !filter.Admits(ctx, f) {
			return nil, false
		}
		entries, err := ofSession(ctx, f, &filter, options)
		if err != nil {
			f.Warn(err)
		}
		return entries, len(entries) > 0
	}
	var all []Entry
	sessions := 0
	for _, entries := range catalog.Newest(ctx, stores.Candidates(ctx, filter), read) {
		all = append(all, entries...)
		sessions++
		if sessions == options.Limit {
			break
		}
	}
	all = withoutCopies(all)
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Or(cmp.Compare(b.Day, a.Day), b.Last.Compare(a.Last)) })
	return all, ctx.Err()
}

func ofSession(ctx context.Context, f *catalog.Session, filter *catalog.Filter, options Options) ([]Entry, error) {
	main, err := f.Open(ctx, nil, reader.Options{})
	if err != nil {
		return nil, err
	}
	defer main.Close()
	entries, reachesEnd := daysOf(main, filter, options.Zone)
	if len(entries) == 0 {
		return nil, nil
	}
	for _, warning := range main.Warnings {
		options.Warn(warning)
	}
	now, report, err := recap.Standing(main.Thread, recap.Options{Dirs: outline.Dirs{Project: main.Session.Project, Home: options.Home}})
	if err != nil {
		return nil, err
	}
	for i := range entries {
		if err := entries[i].readMessages(main); err != nil {
			return nil, err
		}
	}
	addCommits(entries, main, report, filter, options.Zone)
	for _, subagent := range f.Subagents(ctx) {
		if err := addCommitsOf(ctx, entries, f, &subagent, filter, options.Zone); err != nil {
			f.Warn(err)
		}
	}
	if reachesEnd {
		entries[len(entries)-1].Open = leftOpen(now, main)
	}
	return entries, nil
}

// daysOf parts a thread by day. An event without a time goes with the one before it, and a thread
// without any with its last activity.
func daysOf(t *catalog.Thread, filter *catalog.Filter, zone *time.Location) (entries []Entry, reachesEnd bool) {
	at := t.Session.LastActivity
	if first := slices.IndexFunc(t.Entries, func(e thread.Entry) bool { return e.UnixMilli != 0 }); first >= 0 {
		at = time.UnixMilli(t.Entries[first].UnixMilli)
	}
	var dayEnds time.Time
	for i, e := range t.Entries {
		if e.Abandoned || e.Kind != thread.ToolCall && e.Role == thread.NoRole {
			continue
		}
		if e.UnixMilli > at.UnixMilli() {
			at = time.UnixMilli(e.UnixMilli)
		}
		reachesEnd = isWithin(at, filter)
		if !reachesEnd {
			continue
		}
		if !at.Before(dayEnds) {
			year, month, day := at.In(zone).Date()
			dayEnds = time.Date(year, month, day+1, 0, 0, 0, 0, zone)
			entries = append(entries, Entry{Day: at.In(zone).Format(time.DateOnly), Owner: t.Owner, Session: t.Session, from: i + 1})
		}
		last := &entries[len(entries)-1]
		last.to, last.Last = i+1, at
	}
	return entries, reachesEnd
}

func isWithin(at time.Time, filter *catalog.Filter) bool {
	return !at.Before(filter.Since) && (filter.Until.IsZero() || at.Before(filter.Until))
}

// readMessages finds the day's requests and its result.
func (e *Entry) readMessages(t *catalog.Thread) error {
	var prompts []int
	reply := 0
	for ref := 1; ref <= e.to; ref++ {
		switch entry := t.Entry(ref); {
		case entry.Abandoned:
		case entry.IsPrompt():
			prompts = append(prompts, ref)
		case entry.Role == thread.Assistant && ref >= e.from:
			reply = ref
		}
	}
	earlier, _ := slices.BinarySearch(prompts, e.from)
	e.Prompts = len(prompts) - earlier
	first, err := firstRequest(t, prompts[earlier:])
	if err != nil {
		return err
	}
	slices.Reverse(prompts)
	last, err := firstRequest(t, prompts)
	if err != nil {
		return err
	}
	if first != nil && first.Address != last.Address {
		e.Requests = append(e.Requests, *first)
	}
	if last == nil && len(prompts) > 0 {
		last, err = lineAt(t, prompts[len(prompts)-1])
		if err != nil {
			return err
		}
	}
	if last != nil && last.Text != "" {
		e.Requests = append(e.Requests, *last)
	}
	if reply > 0 {
		e.Result, err = lineAt(t, reply)
	}
	return err
}

// firstRequest returns the first of some prompts that is more than a go-ahead, or nil.
func firstRequest(t *catalog.Thread, refs []int) (*Line, error) {
	for _, ref := range refs {
		line, err := lineAt(t, ref)
		if err != nil || !recap.IsGoAhead(line.Text) {
			return line, err
		}
	}
	return nil, nil
}

func lineAt(t *catalog.Thread, ref int) (*Line, error) {
	event, err := t.Load(ref, thread.Plain)
	if event.Role == thread.User {
		event.Text = recap.OwnWords(event.Text)
	}
	return &Line{t.Address(ref), strings.Clone(thread.OneLine(event.Text, textLength)), event.UUID}, err
}

func addCommitsOf(ctx context.Context, entries []Entry, f *catalog.Session, subagent *thread.Subagent, filter *catalog.Filter, zone *time.Location) error {
	t, err := f.Open(ctx, subagent, reader.Options{})
	if err != nil {
		return err
	}
	defer t.Close()
	report, err := outcome.Of(t.Thread, outcome.Options{})
	if err == nil {
		addCommits(entries, t, report, filter, zone)
	}
	return err
}

// addCommits gives each commit of a thread to the entry of its day.
func addCommits(entries []Entry, t *catalog.Thread, report *outcome.Report, filter *catalog.Filter, zone *time.Location) {
	for _, call := range report.Calls {
		if len(call.Commits) == 0 || !call.Time.IsZero() && !isWithin(call.Time, filter) {
			continue
		}
		at := slices.IndexFunc(entries, func(e Entry) bool {
			if t.Subagent == nil {
				return call.Ref <= e.to
			}
			return call.Time.In(zone).Format(time.DateOnly) <= e.Day
		})
		if at < 0 {
			at = len(entries) - 1
		}
		for _, commit := range call.Commits {
			entries[at].Commits = append(entries[at].Commits, Commit{t.Address(call.Ref), commit})
		}
	}
}

func leftOpen(now recap.Now, t *catalog.Thread) (open []Line) {
	add := func(ref int, layout string, args ...any) {
		open = append(open, Line{Address: t.Address(ref), Text: thread.OneLine(fmt.Sprintf(layout, args...), textLength)})
	}
	for _, check := range now.Checks {
		if !check.Passed {
			add(check.Ref, "%s failed: %s", check.Kind, cmp.Or(check.Cause, check.Command))
		}
	}
	for _, failure := range now.Open {
		add(failure.Ref, "%s failed: %s", failure.Command, cmp.Or(failure.Cause, "no output"))
	}
	if doing := now.Doing; doing != nil {
		add(doing.Ref, "to-do list at %d/%d: %s", doing.Done, doing.Total, doing.Text)
	}
	for _, running := range now.Running {
		add(running.Ref, "no end recorded: %s", running.Text)
	}
	if len(now.Changed) > 0 {
		add(now.Changed[0].Ref, "%s changed and in no commit of the session", thread.Plural(len(now.Changed)+now.MoreChanged, "file"))
	}
	if now.Unstarted {
		add(now.Asked.Ref, "not answered: %s", now.Asked.Text)
	}
	if now.StoppedBy != nil {
		add(now.StoppedBy.Ref, "stopped by %s", now.StoppedBy.Text)
	}
	return open
}

// withoutCopies drops the days and the commits that a fork has only copied.
func withoutCopies(entries []Entry) (kept []Entry) {
	slices.SortStableFunc(entries, func(a, b Entry) int {
		isFork := func(e Entry) int { return min(len(e.Session.ForkedFrom), 1) }
		return cmp.Or(isFork(a)-isFork(b), a.Session.LastActivity.Compare(b.Session.LastActivity))
	})
	type ending struct {
		uuid string
		last int64
	}
	endings, commits := map[ending]bool{}, map[outcome.Commit]bool{}
	for _, e := range entries {
		if e.Result != nil && e.Result.uuid != "" {
			end := ending{e.Result.uuid, e.Last.UnixMilli()}
			if endings[end] {
				continue
			}
			endings[end] = true
		}
		e.Commits = slices.DeleteFunc(e.Commits, func(c Commit) bool {
			told := commits[c.Commit]
			commits[c.Commit] = c.Hash != ""
			return told
		})
		kept = append(kept, e)
	}
	return kept
}
