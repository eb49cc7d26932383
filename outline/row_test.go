package outline

import (
	"strings"
	"testing"

	"clew/reader/tools"
	"clew/thread"
)

func TestRows(t *testing.T) {
	names := tools.Table{Spawn: []string{"Agent"}, Plan: []string{"ExitPlanMode"}, Ask: []string{"AskUserQuestion"}}
	done, dirs := &thread.Result{}, Dirs{Project: "/home/dev/shop", Home: "/home/dev"}
	for _, c := range []struct {
		name, input string
		result      *thread.Result
		want        string
	}{
		{"Read", `{"file_path":"/home/dev/shop/cart.go","offset":10,"limit":5}`, done, "cart.go:10-14"},
		{"Read", `{"file_path":"/home/dev/notes.md","offset":7}`, done, "~/notes.md:7"},
		{"Edit", `{"file_path":"/home/dev/shopping/a.go"}`, &thread.Result{Error: true, Text: "String not found.\nString: error: x"}, "~/shopping/a.go [error] String not found."},
		{"apply_patch", "*** Begin Patch\n*** Update File: a.go\n*** Move to: b.go\n*** Delete File: c.go\n*** End Patch", done, "a.go → b.go, c.go (deleted)"},
		{"Bash", `{"command":"cd /home/dev/shop && make\n  test"}`, &thread.Result{Error: true, ExitCode: 2, Text: "Exit code 2\nboom"}, "make ↵ test [error] exit 2 boom"},
		{"Bash", `{"command":"pytest | tail -1"}`, &thread.Result{Text: "1 failed"}, "pytest | tail -1 [failed, exit 0] 1 failed"},
		{"Bash", `{"command":"cd /tmp && make"}`, nil, "cd /tmp && make [no result]"},
		{"Grep", `{"pattern":"log in","path":"/home/dev/shop/web"}`, done, "log in in web"},
		{"Agent", `{"subagent_type":"Explore","description":"Find it","prompt":"Long"}`, done, "[Explore] Find it"},
		{"TodoWrite", `{"todos":[{"content":"A","status":"completed"},{"content":"B","status":"pending"},{"content":"C","status":"in_progress"}]}`, done, "1/3 done, now: C, next: B"},
		{"ExitPlanMode", `{"plan":"\n# Split the cart\n1. Move it"}`, done, "Split the cart [approved]"},
		{"AskUserQuestion", `{"questions":[{"question":"Which port?"}]}`, &thread.Result{Text: "8081"}, "Which port? → 8081"},
		{"mcp__tracker__get", `{"id":12,"fields":["a"]}`, done, "id=12 fields=…"},
		{"Unheard", `{}`, done, "(no arguments)"},
	} {
		event := thread.Event{Kind: thread.ToolCall, Name: c.name, Tool: names.New(c.name, "", c.input)}
		event.Tool.Result = c.result
		row := RowOf(&event, dirs)
		if got := strings.TrimSpace(row.Preview + " " + row.Mark + " " + row.Outcome); got != c.want {
			t.Errorf("%s %s:\n got %q\nwant %q", c.name, c.input, got, c.want)
		}
	}
}

func TestCause(t *testing.T) {
	for _, c := range []struct{ output, want string }{
		{"=== RUN TestTotal|--- FAIL: TestTotal|    cart_test.go:12: got 3, want 4|FAIL|exit status 1", "cart_test.go:12: got 3, want 4"},
		{"a.c:1:2: warning: unused|a.c:9:1: error: expected ';'|make: *** [all] Error 1", "a.c:9:1: error: expected ';'"},
		{"Traceback (most recent call last):|KeyError: 'a'|During handling:|ValueError: no rate", "ValueError: no rate"},
		{"tests/test_a.py F|>  assert total == 4|E   assert 3 == 4|1 failed in 0.1s", "assert 3 == 4"},
		{"   Compiling shop|\x1b[31merror[E0308]\x1b[0m: mismatched types|error: could not compile", "error[E0308]: mismatched types"},
		{"Exit code 127|bash: line 1: pnpm: command not found", "bash: line 1: pnpm: command not found"},
		{"checking|3 files differ|", "3 files differ"},
		{"Exit code 1", ""},
		{strings.Repeat("ok|", 50_000) + "panic: nil map|" + strings.Repeat("frame|", 100), "panic: nil map"},
	} {
		tool := &thread.Tool{Command: "run", Result: &thread.Result{Error: true, Text: strings.ReplaceAll(c.output, "|", "\n")}}
		if got := Cause(tool); got != c.want {
			t.Errorf("%.80q: got %q, want %q", c.output, got, c.want)
		}
	}
}
