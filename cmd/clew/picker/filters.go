package picker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"clew/reader/catalog"
	"clew/thread"
)

// orders are those that Ctrl-O goes through. Rows arrive in the first.
var orders = [...]string{"activity", "start", "size", "title"}

// filters are what the user has narrowed the list to. The zero value admits all.
type filters struct {
	source, branch string
	period         string // the name of since
	since          time.Time
	file           string
	touched        map[*catalog.Session]bool // the sessions known to have touched file
	bookmarks      bool
}

func (f *filters) admit(r *row) bool {
	described := catalog.Filter{Since: f.since, Branch: f.branch}
	return described.AdmitsDescription(r.found, r.session) && (f.source == "" || r.session.Source == f.source) &&
		(f.file == "" || f.touched[r.found]) && (!f.bookmarks || r.bookmarked())
}

// terms words the filters that are set.
func (f *filters) terms() (terms []string) {
	add := func(set bool, term string) {
		if set {
			terms = append(terms, term)
		}
	}
	add(f.source != "", f.source)
	add(f.period != "", f.period)
	add(f.branch != "", "branch "+f.branch)
	add(f.file != "", "file "+f.file)
	add(f.bookmarks, "bookmarks")
	return terms
}

func (l *list) chooseFilter() {
	f := &l.filters
	var bookmarks string
	if f.bookmarks {
		bookmarks = "on"
	}
	l.ask("Filter", "",
		option{"s", "Source", f.source, func() { l.chooseValue("Source", &f.source, func(s *thread.Session) string { return s.Source }) }},
		option{"t", "Time", f.period, l.choosePeriod},
		option{"b", "Branch", f.branch, func() { l.chooseValue("Branch", &f.branch, func(s *thread.Session) string { return s.Branch }) }},
		option{"f", "File", f.file, func() { l.prompt("Touched the file: ", f.file, l.filterByFile) }},
		option{"m", "Only bookmarks", bookmarks, func() {
			f.bookmarks = !f.bookmarks
			l.refresh()
		}},
		option{"c", "Clear all", "", func() {
			*f = filters{}
			l.filterByFile("")
		}},
	)
}

// chooseValue offers the values that the sessions in scope have, the most recent first.
func (l *list) chooseValue(title string, value *string, of func(*thread.Session) string) {
	values, counts := []string{""}, map[string]int{}
	rows := l.inScope()
	for _, r := range rows {
		if v := of(r.session); v != "" {
			counts[v]++
			if counts[v] == 1 {
				values = append(values, v)
			}
		}
	}
	counts[""] = len(rows)
	var options []option
	for _, v := range values {
		options = append(options, option{label: cmp.Or(v, "any"), note: fmt.Sprint(counts[v]), do: func() {
			*value = v
			l.refresh()
		}})
	}
	l.ask(title, "", numbered(options, 0)...).cursor = max(slices.Index(values, *value), 0)
}

func (l *list) choosePeriod() {
	now := l.now()
	var options []option
	for _, period := range []struct {
		name  string
		since time.Time
	}{
		{},
		{"today", time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())},
		{"last 7 days", now.AddDate(0, 0, -7)},
		{"last 30 days", now.AddDate(0, 0, -30)},
		{"last 90 days", now.AddDate(0, 0, -90)},
	} {
		options = append(options, option{label: cmp.Or(period.name, "any time"), do: func() {
			l.filters.period, l.filters.since = period.name, period.since
			l.refresh()
		}})
	}
	l.ask("Active", "", numbered(options, 0)...)
}

func (l *list) filterByFile(path string) {
	defer l.refresh()
	l.sifting.stop()
	touched := map[*catalog.Session]bool{}
	l.filters.file, l.filters.touched = strings.TrimSpace(path), touched
	if l.filters.file == "" {
		return
	}
	path, project := l.filters.file, l.here.Project
	l.start(&l.sifting, 0, func(ctx context.Context, apply applier) error {
		test := l.Touched(path, project)
		gather(func(yield func(*catalog.Session) bool) {
			for found := range l.Catalog.Sessions(ctx, catalog.Filter{Also: test}) {
				yield(found)
			}
		}, apply, func(batch []*catalog.Session) {
			for _, found := range batch {
				touched[found] = true
			}
			l.admit()
		})
		return nil
	})
}
