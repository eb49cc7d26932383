// Package outline makes views of a thread: rows, windows, token budgets, recaps, file histories
// and statistics. It selects and shortens, and leaves printing to package format.
package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"clew/outline/outcome"
	"clew/thread"
)

const (
	gistLength    = 200 // of a row's text, in characters
	PreviewLength = 500 // of a call's
)

// Dirs are the folders against which paths are shortened.
type Dirs struct {
	Project, Home string
}

// Short returns a path relative to the project if it lies there, and else with "~" for the home.
func (d Dirs) Short(path string) string {
	if relative := thread.Relative(path, d.Project); relative != path {
		return relative
	}
	if relative := thread.Relative(path, d.Home); relative != path && len(d.Home) > 1 {
		return "~/" + relative
	}
	return path
}

// A Row is one event in one line: what a reader decides from whether to open it.
type Row struct {
	Ref     int
	Kind    thread.Kind
	Label   string // the role, the kind, or the name of a tool, notice or extra
	Time    time.Time
	Took    time.Duration // of a call, if recorded
	Preview string
	// Mark is how a call ended, in a word or two that are never cut off, and Outcome is why: the
	// telling line of a failure, or what the person answered.
	Mark, Outcome      string
	Failed, Denied     bool
	ExitCode           int
	Abandoned, Gap     bool
	SideBranch         bool
	Subagent, Workflow string

	Hidden bool          // the command failed although it exited 0
	Job    *outcome.Call // of a command that outlived its result; set only by RowIn
	PartOf int           // the call whose work this one polls, feeds or kills; set only by RowIn
	Poll   bool          // it only asks how that work stands
}

// RowIn is RowOf with what the rest of the thread tells of work in the background.
func RowIn(t *thread.Thread, e *thread.Event, dirs Dirs) (row Row, err error) {
	row = RowOf(e, dirs)
	switch tool := e.Tool; {
	case tool == nil:
	case tool.Followup != nil:
		row.PartOf, err = outcome.Starter(t, e)
		row.Poll = !tool.Followup.Acts
	case tool.Action == thread.Shell && e.Task != "" && !e.Failed():
		row.Job, err = outcome.OfCall(t, e)
		if row.Job != nil && row.Job.Status == outcome.Failed {
			row.Hidden, row.Outcome = row.Job.Hidden, row.Job.Cause
		}
	}
	return row, err
}

// Fold returns the rows without the polls of commands that are among them.
func Fold(rows []Row) []Row {
	jobs := map[int]bool{}
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
		if row.Job != nil {
			jobs[row.Ref] = true
		}
		return row.Poll && jobs[row.PartOf]
	})
}

// RowOf returns the row of an event.
func RowOf(e *thread.Event, dirs Dirs) Row {
	row := Row{
		Ref: e.Ref, Kind: e.Kind, Label: Label(e), Time: e.Time, Subagent: e.Subagent,
		Abandoned: e.Abandoned, SideBranch: e.SideBranch, Gap: e.Gap,
	}
	if e.Workflow != nil {
		row.Workflow = e.Workflow.RunID
	}
	switch {
	case e.Tool != nil:
		row.Preview = Preview(e, dirs)
		row.setEnding(e.Tool)
		row.setOutcome(e)
	case e.Kind == thread.Compaction:
		row.Preview = cmp.Or(gist(withoutHeadings(e.Text)), "(no summary recorded)")
	case e.Name == thread.NoticeNotification:
		summary, report, _ := strings.Cut(e.Text, "\n")
		row.Preview = strings.TrimSuffix(gist(summary+": "+report), ":")
	default:
		row.Preview = gist(e.Text)
	}
	return row
}

// Label names an event in a word.
func Label(e *thread.Event) string {
	if e.Kind == thread.Message {
		return e.Role.String()
	}
	if e.Kind == thread.Compaction || e.Kind == thread.Thinking || e.Name == "" {
		return e.Kind.String()
	}
	return e.Name
}

func gist(text string) string { return thread.OneLine(text, gistLength) }

// RowCutsUserWords reports whether the person said more in a call than its row has room for.
func RowCutsUserWords(e *thread.Event) bool {
	return e.Tool != nil && utf8.RuneCountInString(e.Tool.UserWords) > gistLength
}

func (row *Row) setEnding(tool *thread.Tool) {
	result := tool.Result
	row.Outcome, row.Denied = gist(tool.UserWords), tool.Denied
	if result == nil {
		if tool.Action == thread.Shell || tool.Action == thread.Spawn || tool.Action == thread.Ask || tool.Action == thread.Plan {
			row.Mark = "[no result]"
		}
		return
	}
	row.Failed, row.ExitCode = result.Error, result.ExitCode
	if !row.Time.IsZero() && result.Time.After(row.Time) {
		row.Took = result.Time.Sub(row.Time)
	}
	switch {
	case tool.Action == thread.Plan && tool.Denied:
		row.Mark = "[rejected]"
	case tool.Denied:
		row.Mark = "[denied]"
	case result.Error:
		row.Mark, row.Outcome = "[error]", Cause(tool)
		if result.ExitCode != 0 {
			row.Mark += fmt.Sprintf(" exit %d", result.ExitCode)
		}
	case tool.Action == thread.Plan:
		row.Mark = "[approved]"
	case tool.Action == thread.Ask:
		row.Mark, row.Outcome = "→", cmp.Or(row.Outcome, gist(result.Text))
	case tool.Background:
		row.Mark = "[background]"
	}
}

// setOutcome adds what a command's output tells beyond its exit code.
func (row *Row) setOutcome(e *thread.Event) {
	if e.Tool.Action != thread.Shell || e.Tool.Result == nil || e.Tool.Denied {
		return
	}
	switch call := outcome.OfEvent(e); {
	case call.Hidden:
		row.Hidden, row.Mark, row.Outcome = true, "[failed, exit 0]", call.Cause
	case call.Status == outcome.Failed && call.Cause != "":
		row.Outcome = call.Cause
	}
}

// Preview says in one line what a call was asked to do.
func Preview(e *thread.Event, dirs Dirs) string {
	tool, text := e.Tool, ""
	switch {
	case e.Workflow != nil && e.Workflow.Name != "":
		text = strings.TrimSuffix(e.Workflow.Name+": "+e.Workflow.Summary, ": ")
	case len(tool.Todos) > 0:
		text = TodoProgress(tool.Todos)
	case tool.Plan != "":
		text = planHeading(tool.Plan)
	case tool.Command != "":
		text = strings.ReplaceAll(WithoutIdleCD(strings.TrimSpace(tool.Command), dirs.Project), "\n", " ↵ ")
		if changed := changes(tool.Files); len(changed) > 0 {
			text += " + " + fileList(changed, dirs)
		}
	case len(tool.Files) > 0:
		text = fileList(tool.Files, dirs)
	case tool.Subject != "":
		text = dirs.Short(tool.Subject)
		if at := strings.LastIndex(text, " in "); tool.Action == thread.Search && at >= 0 {
			text = text[:at] + " in " + dirs.Short(text[at+len(" in "):])
		}
	default:
		text = arguments(gjson.ParseBytes(tool.Input))
	}
	return thread.OneLine(text, PreviewLength)
}

// WithoutIdleCD drops a leading change to the directory that the session is in anyway.
func WithoutIdleCD(command, project string) string {
	first, rest, chained := strings.Cut(command, " && ")
	if dir, isCD := strings.CutPrefix(first, "cd "); chained && isCD && project != "" && strings.Trim(dir, `"'`) == project {
		return rest
	}
	return command
}

// ShortCommand is WithoutIdleCD that also makes a leading change to a folder of the project relative.
func ShortCommand(command, project string) string {
	if project == "" {
		return command
	}
	if rest, ok := strings.CutPrefix(command, "cd "+project+"/"); ok && rest != "" && rest[0] != ' ' {
		return "cd " + rest
	}
	return WithoutIdleCD(strings.TrimPrefix(command, "cd "+project+"\n"), project)
}

func changes(ops []thread.FileOp) (changed []thread.FileOp) {
	for _, op := range ops {
		if op.Op != thread.OpRead {
			changed = append(changed, op)
		}
	}
	return changed
}

func fileList(ops []thread.FileOp, dirs Dirs) string {
	names := make([]string, len(ops))
	for i, op := range ops {
		names[i] = dirs.Short(op.Path)
		switch from := max(op.FromLine, 1); {
		case op.Op == thread.OpDelete:
			names[i] += " (deleted)"
		case op.MovedTo != "":
			names[i] += " → " + dirs.Short(op.MovedTo)
		case op.Lines > 0:
			names[i] += fmt.Sprintf(":%d-%d", from, from+op.Lines-1)
		case op.FromLine > 0:
			names[i] += fmt.Sprintf(":%d", from)
		}
	}
	return strings.Join(names, ", ")
}

// arguments shows the input of a tool that we know nothing about.
func arguments(input gjson.Result) string {
	var pairs []string
	for key, value := range input.ForEach {
		if value.IsObject() || value.IsArray() {
			pairs = append(pairs, key.Str+"=…")
		} else if input.IsObject() {
			pairs = append(pairs, key.Str+"="+thread.OneLine(value.String(), 60))
		}
	}
	return cmp.Or(strings.Join(pairs, " "), "(no arguments)")
}

// TodoProgress says how much of a to-do list is done, and which item is current.
func TodoProgress(items []thread.TodoItem) string {
	done, now, next := 0, "", ""
	for _, item := range items {
		switch {
		case item.Done:
			done++
		case item.Active:
			now = cmp.Or(now, ", now: "+item.Text)
		default:
			next = cmp.Or(next, ", next: "+item.Text)
		}
	}
	return fmt.Sprintf("%d/%d done%s%s", done, len(items), now, next)
}

// planHeading returns the first line of a plan, without its Markdown marks.
func planHeading(plan string) string {
	heading, _, _ := strings.Cut(strings.TrimLeft(plan, "# \t\r\n"), "\n")
	return heading
}

// withoutHeadings drops the section titles that every summary begins with.
func withoutHeadings(summary string) string {
	for {
		line, rest, _ := strings.Cut(strings.TrimSpace(summary), "\n")
		line = strings.TrimRight(line, "* \r")
		if strings.TrimSpace(rest) == "" || len(line) > 60 || !strings.HasPrefix(line, "#") && !strings.HasSuffix(line, ":") {
			return summary
		}
		summary = rest
	}
}
