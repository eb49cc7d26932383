package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clew/cmd/clew/app"
	"clew/outline"
	"clew/outline/budget"
)

// sessionHelp explains the SESSION argument in the help of each command that takes one.
const sessionHelp = `SESSION is a Hex ID, a native ID or its prefix, a title or a unique part of one, or the path of a
transcript. Left out, it is the calling session, or else the project's newest.`

// pathHelp does so for a PATH.
const pathHelp = `A relative path starts at the current directory, or with --project at that project. The file need
not exist any more. Sessions of every project count, unless --project or --repo is given.`

func (f *flagSet) project(project *string) {
	f.StringVarP(project, "project", "p", "", "the `PROJECT` with this path, or a unique part of it")
}

// session adds the argument and the flag of a command about one session.
func (f *flagSet) session(t *app.Target) {
	f.argument(&t.Session)
	f.project(&t.Project)
}

// thread is session for a command that can turn to a subagent's thread.
func (f *flagSet) thread(t *app.Target) {
	f.session(t)
	f.subagent(&t.Subagent)
}

func (f *flagSet) subagent(id *string) {
	f.StringVarP(id, "subagent", "s", "", "a subagent's thread, by its `ID` or by the ref of the event that started it")
}

// filters adds the flags that select sessions.
func (f *flagSet) filters(s *app.Filters) {
	f.project(&s.Project)
	f.BoolVarP(&s.All, "all", "a", false, "every project, not only the current one")
	f.BoolVar(&s.Repo, "repo", false, "the project's whole git repository, with its worktrees")
	f.value(&s.Since, "since", "", "active at or after `TIME`: a span (30m, 7d), today, yesterday, \"last week\", a local date or RFC 3339")
	f.value(&s.Until, "until", "", "active before `TIME`")
	f.StringVar(&s.Branch, "branch", "", "on this git `BRANCH`")
	f.StringVar(&s.Model, "model", "", "with a model whose name holds `TEXT`")
	f.StringVar(&s.Mode, "mode", "", "in the client's `MODE`, such as build or plan")
	f.list(&s.Tags, "tag", "with this `TAG`; repeat it to ask for several")
	f.StringVar(&s.File, "file", "", "that touched the file at `PATH`, or any below that directory")
	f.positive(&s.MinMessages, "min-messages", "", "with at least `N` messages")
}

// events adds the flags that select events.
func (f *flagSet) events(e *app.Events) {
	f.oneOf(&e.Role, "role", "r", "only what this `ROLE` said or did", app.Roles)
	f.someOf(&e.Kinds, "kind", "only these `KIND`s", app.Kinds)
	f.list(&e.Tools, "tool", "only calls of the tool `NAME`, or of a sort: read, edit, write, shell, search, spawn")
	f.BoolVar(&e.Errors, "errors", false, "only failed calls, those that exited 0 too, and API errors")
	f.BoolVar(&e.NoCompactions, "no-compactions", false, "leave out compaction summaries, which --role user keeps")
	f.toggle(&e.Abandoned, "abandoned", "", "include turns that were rewound")
}

// hiddenKinds adds the flags that show or hide whole kinds of event.
func (f *flagSet) hiddenKinds(e *app.Events) {
	f.BoolVar(&e.NoTools, "no-tools", false, "leave out tool calls")
	f.opposite("tools", "no-tools", "include tool calls (the default)")
	f.toggle(&e.Thinking, "thinking", "", "include the model's reasoning")
	f.toggle(&e.Extra, "extra", "x", "include attachments, injected context and system records")
}

// window adds the flags that pick a run of events.
func (f *flagSet) window(w *outline.Window) {
	f.positive(&w.Last, "last", "", "only the last `N` events")
	f.positive(&w.First, "first", "", "only the first `N` events")
	f.ref(&w.Before, "before", "only events before `REF`")
	f.nonNegative(&w.After, "after", "", "only events after `REF`")
	f.cursor, f.cursorFirst = []string{"last", "first", "before", "after"}, true
}

// view adds all that outline and read share.
func (f *flagSet) view(v *app.View) {
	f.window(&v.Window)
	f.nonNegative(&v.Context, "context", "c", "with an address: also the `N` events on each side")
	f.budget(&v.Budget)
	f.thread(&v.Target)
	f.events(&v.Events)
	f.hiddenKinds(&v.Events)
}

func (f *flagSet) operations(ops *[]string) {
	f.someOf(ops, "op", "only these `OPERATION`s", app.Operations)
}

func (f *flagSet) output(o *app.Output, usage string) {
	f.StringVarP(&o.Path, "output", "o", "", usage)
	f.BoolVar(&o.Force, "force", false, "with --output: replace a file that exists")
}

func (f *flagSet) deleted() {
	f.BoolVar(&f.common.Deleted, "deleted", false,
		"include deleted sessions, whose prompts survive in Claude Code's history.jsonl")
}

func (f *flagSet) budget(b *app.Budget) {
	usage := fmt.Sprintf("print at most `N` tokens, and how to continue (alone: %d; 0: no bound)", budget.Default)
	f.value(b, "tokens", "t", usage)
}

// withBudgetNumber gives --tokens its default number where none follows it.
func withBudgetNumber(args []string) []string {
	// No budget has as many characters as the shortest id that begins with a digit is given with.
	const longestNumber = 7
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if arg != "--tokens" && arg != "-t" {
			continue
		}
		if i+1 < len(args) {
			next := strings.TrimPrefix(args[i+1], "-")
			_, notNumber := strconv.ParseUint(next, 10, 40)
			if notNumber == nil || next != "" && len(next) <= longestNumber && next[0] >= '0' && next[0] <= '9' {
				continue
			}
		}
		args[i] = "--tokens=" + strconv.Itoa(budget.Default)
	}
	return args
}
