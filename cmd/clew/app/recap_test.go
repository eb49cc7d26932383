package app

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"clew/format"
	"clew/outline/budget"
	"clew/outline/recap"
	"clew/reader/catalog"
	"clew/thread"
)

func recapPrompt(text string) thread.Event {
	return thread.Event{Kind: thread.Message, Role: thread.User, Text: text}
}

func recapShell(command, output string, exit int) thread.Event {
	return thread.Event{Kind: thread.ToolCall, Name: "Bash", Tool: &thread.Tool{
		Action: thread.Shell, Command: command, Result: &thread.Result{Text: output, Error: exit != 0, ExitCode: exit},
	}}
}

func briefOf(bound budget.Bound, events ...thread.Event) *brief {
	const id = "0123456789abcd"
	t := &catalog.Thread{Session: &thread.Session{HexID: id, Project: "/p"}, Thread: thread.FromEvents(events)}
	return &brief{thread: t, address: id, bound: bound, spell: func(r Request) string { return fmt.Sprintf("%T", r) }}
}

func printedRecap(t *testing.T, as format.Format, b *brief) string {
	t.Helper()
	b.printer = &format.Printer{Format: as}
	result, err := b.make()
	if err != nil {
		t.Fatalf("%s within %+v: %v", as, b.bound, err)
	}
	return b.printer.Render(result.Print)
}

func TestRecapSections(t *testing.T) {
	refused, server, build, rewound := recapShell("rm -r db", "no", 1), recapShell("serve", "started", 0), recapShell("bake", "started", 0), recapPrompt("rewound")
	refused.Tool.Denied, refused.Tool.UserWords, rewound.Abandoned = true, "Keep the data.", true
	server.Task, server.Tool.Background, build.Task, build.Tool.Background = "t1", true, "t2", true
	got := printedRecap(t, format.Text, briefOf(budget.Bound{Tokens: 8000},
		recapPrompt("Fix it.\n## More\n```"), recapShell("clew recap", recap.Notice, 0), recapShell("make", "error: old", 2), recapShell("make", "error: new", 2),
		refused, server, build, thread.Event{Kind: thread.Notice, Name: thread.NoticeNotification, Task: "t2"}, rewound, thread.Event{Text: "earlier hook"},
		thread.Event{Kind: thread.Notice, Name: thread.NoticeCommand, Text: "/review 12"}, recapShell("make", "", 0),
	))
	for _, want := range []string{
		"words\n- #1\n````\nFix it.\n## More\n```\n````\n- #5 refusing Bash: rm -r db → Keep the data.\n- #11 /review 12\n\n",
		"failed\n- #4 `make` (also #3) → fixed: it passed later, at #12, and the earlier ones were fixed too\n\n",
		"refused\n- #5 `rm -r db` → Keep the data.\n\n",
		"yet\n- #6 serve\n\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if strings.Contains(got, "rewound") || strings.Contains(got, "earlier hook") || strings.Count(got, recap.Notice) != 1 {
		t.Errorf("it repeats what is not history:\n%s", got)
	}
}

func TestRecapTakesASubagentWithoutResultForRunningOnlyAtTheEnd(t *testing.T) {
	spawn := thread.Event{Kind: thread.ToolCall, Name: "Task", Subagent: "a1", Tool: &thread.Tool{Action: thread.Spawn, Subject: "look"}}
	const listed = "yet\n- #1 subagent @a1: look\n"
	if got := printedRecap(t, format.Text, briefOf(budget.Bound{}, spawn)); !strings.Contains(got, listed) {
		t.Errorf("not listed:\n%s", got)
	}
	if got := printedRecap(t, format.Text, briefOf(budget.Bound{}, spawn, recapPrompt("next"))); strings.Contains(got, listed) {
		t.Errorf("listed after the conversation went on:\n%s", got)
	}
}

func longWork(turns int) []thread.Event {
	events := []thread.Event{recapPrompt("HEAD " + strings.Repeat("längere Aufgabe 42\n", 2000) + "TAIL")}
	for i := range turns {
		events = append(events, recapPrompt(fmt.Sprint("turn ", i, strings.Repeat(" 語\x01", 30))), recapShell(fmt.Sprint("./try ", i), "error: broken", 1),
			thread.Event{Kind: thread.Message, Role: thread.Assistant, Text: fmt.Sprint("reply ", i)})
	}
	return events
}

func TestRecapKeepsItsBound(t *testing.T) {
	for _, as := range []format.Format{format.Text, format.JSON, format.NDJSON} {
		for _, bound := range []budget.Bound{{Tokens: 300}, {Tokens: 700}, {Tokens: 8000}, {Chars: 500}, {Tokens: 8000, Chars: 3000}, {Bytes: 9900}} {
			got := printedRecap(t, as, briefOf(bound, longWork(300)...))
			if bound.Tokens > 0 && budget.Cost(got) > bound.Tokens || bound.Chars > 0 && len([]rune(got)) > bound.Chars || bound.Bytes > 0 && len(got) > bound.Bytes || as != format.Text && !json.Valid([]byte(got)) {
				t.Errorf("%s within %+v:\n%s", as, bound, got)
			}
			for _, want := range []string{"HEAD", "TAIL", "turn 299", "./try 299", "reply 299"} {
				if bound.MostChars() > 9000 && !strings.Contains(got, want) {
					t.Errorf("%s within %+v has no %q", as, bound, want)
				}
			}
		}
	}
}

func TestRecapGivesAnItemAQuarterUnlessWordsAreWhole(t *testing.T) {
	events := longWork(0)
	b := briefOf(budget.Bound{Chars: 8000}, events...)
	_, got, _ := strings.Cut(printedRecap(t, format.Text, b), "## The user's words")
	if strings.Count(got, "Aufgabe") > 2000/19 || strings.Count(got, "Aufgabe") < 90 || !strings.Contains(got, "all that the user said") {
		t.Errorf("a long prompt:\n%s", got)
	}
	b.wholeWords = true
	if !strings.Contains(printedRecap(t, format.Text, b), events[0].Text) {
		t.Error("the prompt is not whole")
	}
}

func TestASmallRecapKeepsWhereTheWorkStands(t *testing.T) {
	todos := thread.Event{Kind: thread.ToolCall, Name: "TodoWrite", Tool: &thread.Tool{Action: thread.Todo, Result: &thread.Result{}, Todos: []thread.TodoItem{
		{Text: "Write the budget and use it in every caller", Done: true}, {Text: "Describe the setting in the operators' guide", Active: true},
	}}}
	summary := thread.Event{Kind: thread.Compaction, Text: strings.Repeat("The budget is written. ", 20)}
	got := printedRecap(t, format.Text, briefOf(budget.Bound{Tokens: 1000}, append(longWork(20), summary, todos)...))
	for _, want := range []string{"- #60 `./try 19`", "- #61 reply 19", "The budget is written.", "- #63 to-do list, 1/2 done"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

type countedLoads struct {
	thread.Loader
	loads int
}

func (c *countedLoads) Load(ref int, detail thread.Detail) (thread.Event, error) {
	c.loads++
	return c.Loader.Load(ref, detail)
}

func TestRecapLoadsLittleOfALongThread(t *testing.T) {
	b := briefOf(budget.Bound{Bytes: 9900}, longWork(5000)...)
	counted := &countedLoads{Loader: b.thread.Loader}
	b.thread.Loader = counted
	if got := printedRecap(t, format.Text, b); counted.loads > 400 || !strings.Contains(got, "were not examined") {
		t.Errorf("%d loads for:\n%s", counted.loads, got)
	}
}
