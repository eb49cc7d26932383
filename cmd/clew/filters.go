package main

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"clew/outline/history"
	"clew/reader"
	"clew/thread"
)

// filterFlags select sessions, alike on every command over many.
type filterFlags struct {
	filter    reader.Filter
	project   string
	file      string
	all, repo bool
}

func (s *filterFlags) define(f *flagSet) {
	defineProject(f, &s.project)
	f.BoolVarP(&s.all, "all", "a", false, "every project, not only the current one")
	f.BoolVar(&s.repo, "repo", false, "the project's whole git repository, with its worktrees")
	f.parsed("since", "", "active at or after `TIME`: a span (30m, 7d), a date or RFC 3339", timeInto(&s.filter.Since))
	f.parsed("until", "", "active before `TIME`", timeInto(&s.filter.Until))
	f.StringVar(&s.filter.Branch, "branch", "", "on this git `BRANCH`")
	f.StringVar(&s.filter.Model, "model", "", "with a model whose name holds `TEXT`")
	f.StringVar(&s.filter.Mode, "mode", "", "in the client's `MODE`, such as build or plan")
	f.StringSliceVar(&s.filter.Tags, "tag", nil, "with this `TAG`; repeat it to ask for several")
	f.StringVar(&s.file, "file", "", "that touched the file at `PATH`, or any below that directory")
	f.positive(&s.filter.MinMessages, "min-messages", "", "with at least `N` messages")
}

func defineProject(f *flagSet, project *string) {
	f.StringVarP(project, "project", "p", "", "the `PROJECT` with this path, or a unique part of it")
}

// resolve returns the filter. Unless told otherwise it is of the current project, and outside any
// project of all, which it says.
func (s *filterFlags) resolve(ctx context.Context, a *app) (filter reader.Filter, err error) {
	if s.all && (s.project != "" || s.repo) {
		return filter, cmp.Or(a.flags.exclusive("project", "all"), a.flags.exclusive("repo", "all"))
	}
	if filter = s.filter; !filter.Until.IsZero() && !filter.Since.Before(filter.Until) {
		return filter, usagef("--since must be earlier than --until.")
	}
	switch {
	case s.project != "":
		filter.Project, err = a.catalog.SelectProject(ctx, s.project)
	case !s.all:
		filter.Project = a.catalog.CurrentProject(ctx)
	}
	if s.file != "" {
		filter.Also = history.Touched(a.pathQuery(s.file, filter.Project))
	}
	if s.repo {
		filter.Project, filter.Trees = "", reader.RepoTrees(cmp.Or(filter.Project, a.dir))
	} else if err == nil && !s.all && filter.Project == "" && len(a.catalog.All(ctx)) > 0 {
		a.note("No session was started in this directory or above it, so this covers all projects.")
	}
	return filter, err
}

// nothingFound says why no session passed a filter, and what to try.
func (a *app) nothingFound(ctx context.Context, filter reader.Filter) error {
	switch {
	case len(a.catalog.All(ctx)) == 0:
		a.note("%s", a.catalog.Emptiness())
	case filter.Project != "":
		a.note("No session in %s matches. Try --all, or fewer filters.", filter.Project)
	default:
		a.note("No session matches. Try fewer filters; `clew doctor` shows what was found.")
	}
	return errNothing
}

func timeInto(t *time.Time) func(string) error {
	return func(text string) (err error) {
		*t, err = parseTime(text, time.Now())
		return err
	}
}

// parseTime reads a span before now, a local date or time, or RFC 3339.
func parseTime(text string, now time.Time) (time.Time, error) {
	if span, ok := parseSpan(text); ok {
		return now.Add(-span), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New("must be a span (30m, 12h, 7d, 2w), a date (2026-01-31) or an RFC 3339 time")
}

// parseSpan reads a length of time: Go's own forms, and days and weeks.
func parseSpan(text string) (time.Duration, bool) {
	const longestDays = 100_000
	for suffix, days := range map[string]float64{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, suffix); ok {
			n, err := strconv.ParseFloat(number, 64)
			return time.Duration(min(n*days, longestDays) * 24 * float64(time.Hour)), err == nil && n >= 0
		}
	}
	span, err := time.ParseDuration(text)
	return span, err == nil && span >= 0
}

// defineSelection adds the flags that select events, alike on outline, read and search.
func defineSelection(f *flagSet, s *thread.Selection) {
	f.oneOf("role", "r", "only what this `ROLE` said or did", []string{"user", "assistant", "both"}, func(word string) {
		s.Role = map[string]thread.Role{"user": thread.User, "assistant": thread.Assistant}[word]
	})
	f.someOf("kind", "", "only these `KIND`s", []string{"message", "tool", "compaction", "notice", "thinking", "extra"}, func(word string) {
		kind, _ := thread.ParseKind(word)
		s.Kinds = append(s.Kinds, kind)
	})
	f.StringSliceVar(&s.Tools, "tool", nil, "only calls of the tool `NAME`, or of a sort: read, edit, write, shell, search, spawn")
	f.BoolVar(&s.Errors, "errors", false, "only failed calls and API errors")
	f.BoolVar(&s.Abandoned, "abandoned", false, "include turns that were rewound")
}

// defineHiddenKinds adds the flags that show or hide whole kinds of event.
func defineHiddenKinds(f *flagSet, s *thread.Selection) {
	f.BoolFunc("no-tools", "leave out tool calls", func(string) error { s.NoTools = true; return nil })
	f.BoolFunc("tools", "include tool calls (the default)", func(value string) error {
		shown, err := strconv.ParseBool(value)
		s.NoTools = !shown
		return err
	})
	f.BoolVar(&s.Thinking, "thinking", false, "include the model's reasoning")
	f.BoolVarP(&s.Extra, "extra", "x", false, "include attachments, injected context and system records")
}

// filterNames returns the names of the flags that filterFlags defines.
func filterNames() (names []string) {
	f := &flagSet{FlagSet: pflag.NewFlagSet("", pflag.ContinueOnError)}
	new(filterFlags).define(f)
	f.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}
