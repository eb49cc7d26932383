package app

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"clew/format"
	"clew/outline/budget"
	"clew/thread"
)

func recapReply(text string) thread.Event {
	return thread.Event{Kind: thread.Message, Role: thread.Assistant, Text: text}
}

func recapCall(action thread.Action, tool thread.Tool) thread.Event {
	tool.Action = action
	if tool.Result == nil && action != thread.Ask {
		tool.Result = &thread.Result{}
	}
	return thread.Event{Kind: thread.ToolCall, Name: action.String(), Tool: &tool}
}

func recapEdit(path string) thread.Event {
	return recapCall(thread.Edit, thread.Tool{Files: []thread.FileOp{{Path: path, Op: thread.OpEdit}}})
}

func TestRecapSaysWhereThingsStand(t *testing.T) {
	const failing = "--- FAIL: TestTide (0.00s)\n    tide_test.go:9: high water came early\nFAIL\n"
	type events = []thread.Event
	ask := recapPrompt("Make the tide table agree with the almanac")
	todos := recapCall(thread.Todo, thread.Tool{Todos: []thread.TodoItem{{Text: "Parse it", Done: true}, {Text: "Compare it", Active: true}}})
	ticket := func(id string) thread.Event {
		return recapShell("tickets show "+id, "The text of "+id+", which is long enough to be a task.", 0)
	}
	handoff := format.HandoffPreface("codex", "", "Mind the moon") + printedRecap(t, format.Text, briefOf(budget.Bound{}, ask))
	// A want that begins with "!" must be absent.
	for name, c := range map[string]struct {
		events events
		want   []string
	}{
		"a failure behind a pipe": {
			events{ask, recapShell("go test ./... | tail", failing, 0), recapEdit("tide.go")},
			[]string{"- Tests: failed at #2 `go test ./... | tail`: tide_test.go:9: high water came early", "; 1 file edited since\n"},
		},
		"a fixed failure": {
			events{ask, recapShell("go test ./tide", failing, 1), recapShell("go test ./...", "ok  tide 0.1s", 0)},
			[]string{"- Tests: passed at #3", "fixed: it passed later, at #3", "!Unresolved"},
		},
		"a narrower pass": {
			events{ask, recapShell("go test ./...", failing, 1), recapShell("go test ./moon", "ok  moon 0.1s", 0)},
			[]string{"- Tests: passed at #3", "- Unresolved: #2 `go test ./...`"},
		},
		"a harmless miss": {events{ask, recapShell("grep -r neap .", "", 1)}, []string{"!Unresolved", "!that failed"}},
		"a commit of some files": {
			events{ask, recapEdit("a.go"), recapEdit("b.go"), recapShell("git add a.go && git commit -m Tides", "[main 1a2b3c4] Tides", 0), recapEdit("c.go")},
			[]string{"- Last commit: #4 1a2b3c4 Tides\n- Changed, and in no commit: c.go, b.go\n", "- #4 commit 1a2b3c4 Tides → a.go\n", "!edit a.go"},
		},
		"a file that was moved away": {
			events{ask, recapCall(thread.Write, thread.Tool{Files: []thread.FileOp{{Path: "a.sh", Op: thread.OpWrite}}}), recapShell("mv a.sh bin/b.sh", "", 0)},
			[]string{"!Changed, "},
		},
		"a current list": {events{ask, todos, recapPrompt("go on")}, []string{"- Asked before: #1", "- Doing: #2 Compare it (1/2 done)", "since #3."}},
		"an overtaken list": {
			events{ask, todos, recapPrompt("Leave that and write the manual")},
			[]string{"!Doing", `for #1 "Make the tide`, "has asked for more since"},
		},
		"an API error": {
			events{ask, recapReply("Looking."), {Kind: thread.Notice, Name: thread.NoticeAPIError, Text: "usage limit"}},
			[]string{"- Last said: #2 Looking.\n- Stopped by: #3 usage limit\n"},
		},
		"an error that passed": {events{ask, {Kind: thread.Notice, Name: thread.NoticeAPIError}, recapReply("Done.")}, []string{"!Stopped"}},
		"an open question":     {events{ask, recapCall(thread.Ask, thread.Tool{Subject: "Which port?"})}, []string{"- Stopped by: #2 a question"}},
		"the ticket last named": {
			events{recapPrompt("Work on SEA-4"), ticket("SEA-4"), ticket("SEA-4.1"), ticket("SEA-4.2"), recapShell("tickets start SEA-4.1", "ok", 0)},
			[]string{"The text of SEA-4.1,", "!The text of SEA-4.2", "!The text of SEA-4,"},
		},
		"a first result that is no task": {events{ask, recapShell("ls", strings.Repeat("almanac.txt\n", 9), 0)}, []string{"- #2 Bash: ls\n", "!almanac.txt"}},
		"a handoff brief": {
			events{recapPrompt(handoff), recapReply("Checking.")},
			[]string{"- Handoff, by clew: #1 take over session 0123456789abcd", "- Asked: #1 Mind the moon\n", "!almanac"},
		},
	} {
		got := printedRecap(t, format.Text, briefOf(budget.Bound{Tokens: 8000}, c.events...))
		for _, want := range c.want {
			if part, absent := strings.CutPrefix(want, "!"); strings.Contains(got, part) == absent {
				t.Errorf("%s: want %q in:\n%s", name, want, got)
			}
		}
	}
}

func TestASummaryIsWholeForATakeoverAndAbsentForAHook(t *testing.T) {
	var text string
	for _, heading := range []string{"1. Request:", "2. Files:", "3. Errors:", "4. Next step:"} {
		text += heading + "\n" + strings.Repeat("the tide turns again and again\n", 60)
	}
	events := append(longWork(30), thread.Event{Kind: thread.Compaction, Text: text})
	if got := printedRecap(t, format.Text, briefOf(budget.Bound{Tokens: 8000}, events...)); !strings.Contains(got, text) {
		t.Errorf("the summary is not whole:\n%s", got)
	}
	got := printedRecap(t, format.Text, briefOf(budget.Bound{Tokens: 3500}, events...))
	if !strings.Contains(got, "4. Next step:\n") || !strings.Contains(got, "sections left out: Request; Files") {
		t.Errorf("it is not cut by its sections:\n%s", got)
	}
	hook := briefOf(budget.Bound{Bytes: 9900}, events...)
	hook.hasSummary = true
	if got := printedRecap(t, format.Text, hook); strings.Contains(got, "tide turns") {
		t.Errorf("a hook repeats the summary:\n%s", got)
	}
}

func TestRecordedTextIsNoMarkupInAMarkdownRecap(t *testing.T) {
	for _, text := range []string{"![a](http://h/x) <img src=x>", "[a](http://h/`) <img src=x>`", "a\n```\n# Now\n<img src=x>", "` <img src=x> \\"} {
		b := briefOf(budget.Bound{}, recapPrompt(text), recapEdit(text), recapShell("make "+text, "error: "+text, 1),
			recapCall(thread.Plan, thread.Tool{Plan: text}), recapReply(text))
		b.thread.Session.Title, b.thread.Session.Branch = text, text
		var page bytes.Buffer
		renderer := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe()))
		if err := renderer.Convert([]byte(printedRecap(t, format.Markdown, b)), &page); err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc([]string{"<img", "<a ", "<h1>Now"}, func(tag string) bool { return strings.Contains(page.String(), tag) }) {
			t.Errorf("%q became markup:\n%s", text, page.String())
		}
	}
}
