package outcome

import (
	"testing"

	"clew/thread"
)

func TestWhatResolvesAFailure(t *testing.T) {
	for _, c := range []struct {
		failed, later string
		resolves      bool
	}{
		// The same goal, spelled otherwise.
		{"pytest tests/test_a.py", "source .venv/bin/activate && python3 -m pytest /w/kiln/tests/test_a.py -xv", true},
		{"npx vitest run a.spec.ts", "pnpm test", true},
		{"pnpm test", "node_modules/.bin/vitest run", true},
		{"npm run typecheck", "npx tsc --noEmit", true},
		{"go build ./cmd/kiln", "cd /w/kiln && go build -o bin/kiln ./cmd/kiln", true},
		{"git push", "git push -u origin glaze", true},
		{`git add out && git commit -m "Add"`, `git commit -m "Add the ramp"`, true},
		{"npm install", "pnpm install --force", true},
		{"pip install thermo", "uv pip install thermo", true},
		{"cd web && node fire.js", "node web/fire.js", true},

		// A wider run.
		{"pytest tests/test_a.py::test_rate", "pytest tests", true},
		{"go test ./ramp -run TestRateOfCooling", "go test ./... -run TestRate", true},
		{"cargo check", "cargo test", true},
		{"npm run test:unit", "npm test", true},
		{"go vet ./ramp/", "go build ./... && go vet ./...", true},

		// A narrower run, or another goal.
		{"pytest", "pytest tests/test_a.py", false},
		{"pytest tests/test_a.py", "pytest tests/test_a.py -k rate", false},
		{"go test ./...", "go test ./ramp", false},
		{"go test ./...", "go test", false},
		{"npm run build", "npx tsc", false},
		{"go test -race ./...", "go test ./...", false},
		{"npm test", "npm run test:unit", false},
		{"npm run test:e2e", "npx vitest run a.spec.ts", false},
		{"npm run test:e2e", "npm test", false},
		{"cd web && npm test", "cd api && npm test", false},
		{"go test ./...", "npm test", false},
		{"go test ./...", "go build ./...", false},
		{"mypy .", "pyright", false},
		{"golangci-lint run", "go vet ./...", false},
		{"pip install thermo", "pip install cones", false},
		{"python fire.py", "python cool.py", false},
		{"pytest", "pytest | head -1", false},
	} {
		report := reportOf(t, run{c.failed, "error: cold", 1}.event(), run{c.later, "", 0}.event())
		if got := report.Calls[0].ResolvedAt == 2; got != c.resolves {
			t.Errorf("%q, then %q: resolved is %v", c.failed, c.later, got)
		}
	}
}

func TestAllGoalsOfACallMustPass(t *testing.T) {
	report := reportOf(t,
		run{"tsc; eslint .", "a.ts(1,1): error TS2304: No name\n 1:1  error  No var  no-var", 1}.event(),
		run{"tsc", "", 0}.event(),
		run{"eslint .", "", 0}.event())
	if got := report.Calls[0].ResolvedAt; got != 3 {
		t.Errorf("resolved at %d, want 3", got)
	}
}

func TestATaskOrAHookCanShowALintFixed(t *testing.T) {
	for later, want := range map[run]int{
		{"npm run check", "> tsc && eslint .", 0}:            2,
		{"git commit -m A", "✔ eslint\n[main 1a2b3c4] A", 0}: 2,
		{"git commit -m eslint", "[main 1a2b3c4] eslint", 0}: 0,
	} {
		report := reportOf(t, run{"npx eslint src", "", 1}.event(), later.event())
		if got := report.Calls[0].ResolvedAt; got != want {
			t.Errorf("%s: resolved at %d, want %d", later.command, got, want)
		}
	}
}

func TestRewoundTurnsResolveNothing(t *testing.T) {
	rewound := run{"make", "", 0}.event()
	rewound.Abandoned = true
	report := reportOf(t, run{"make", "", 2}.event(), rewound)
	if len(report.Calls) != 1 || !report.Calls[0].Open() {
		t.Errorf("calls: %+v", report.Calls)
	}
}

func started(command, task string) thread.Event {
	event := run{command: command}.event()
	event.Task, event.Tool.Background = task, true
	return event
}

func poll(task, output string, state thread.TaskState, exitCode int) thread.Event {
	tool := &thread.Tool{Result: &thread.Result{Text: output}, Followup: &thread.Followup{Task: task, State: state, ExitCode: exitCode}}
	return thread.Event{Kind: thread.ToolCall, Name: "poll", Tool: tool}
}

func notified(task, status, text string) thread.Event {
	return thread.Event{Kind: thread.Notice, Name: thread.NoticeNotification, Task: task, Status: status, Text: text}
}

func TestBackgroundWork(t *testing.T) {
	spawn := thread.Event{Kind: thread.ToolCall, Task: "a", Subagent: "a",
		Tool: &thread.Tool{Action: thread.Spawn, Subject: "Review", Background: true, Result: &thread.Result{}}}
	late := started("pytest", "1")
	late.Tool.Background, late.Tool.Late = false, &thread.Result{Text: "1 failed", Error: true, ExitCode: 1}
	unanswered := run{command: "make"}.event()
	unanswered.Tool.Result = nil
	for _, c := range []struct {
		events []thread.Event
		want   string
		parts  int
	}{
		{[]thread.Event{started("npm run dev", "1"), poll("1", "ready", thread.TaskRunning, 0)}, "running", 1},
		{[]thread.Event{started("npm run dev", "1"), poll("2", "", thread.TaskCompleted, 0)}, "running", 0},
		{[]thread.Event{started("npm run dev", "1"), poll("1", "", thread.TaskStopped, 0)}, "stopped end=2", 1},
		{[]thread.Event{started("npx vite dev", "1"), run{`pkill -f "vite dev"`, "", 0}.event()}, "stopped end=2", 0},
		{[]thread.Event{started("npm run dev", "1"), notified("1", "failed", "It failed with exit code 143")}, "stopped end=2", 1},
		{[]thread.Event{started("pytest", "1"), poll("1", "E   assert 1 == 2", thread.TaskRunning, 0), poll("1", "1 failed", thread.TaskFailed, 1),
			run{"pytest", "", 0}.event()}, "failed test- end=3 fixed=4: assert 1 == 2", 2},
		{[]thread.Event{started("pytest | tail", "1"), poll("1", "1 failed", thread.TaskCompleted, 0)}, "failed hidden test- end=2: 1 failed", 1},
		{[]thread.Event{started("tsc | tail", "1"), notified("1", "completed", "It completed (exit code 0)")}, "passed build? end=2", 1},
		{[]thread.Event{started("git commit -m Ramp", "1"), poll("1", "[main 1a2b3c4] Ramp", thread.TaskCompleted, 0), notified("1", "completed", "")},
			"passed [main 1a2b3c4 Ramp] end=2", 2},
		{[]thread.Event{late}, "failed test-: 1 failed", 0},
		{[]thread.Event{late, poll("1", "", thread.TaskRunning, 0), poll("1", "", thread.TaskFailed, 1)}, "failed test- end=3: 1 failed", 2},
		{[]thread.Event{spawn}, "running", 0},
		{[]thread.Event{spawn, notified("a", "completed", "The tests fail")}, "passed end=2", 1},
		{[]thread.Event{unanswered}, "unknown", 0},
	} {
		report := reportOf(t, c.events...)
		call := report.At(1)
		if brief(call) != c.want || len(call.Parts) != c.parts || c.parts > 0 && report.PartOf(call.Parts[0]) != 1 {
			t.Errorf("%s: got %s with parts %v, want %s with %d", call.Command, brief(call), call.Parts, c.want, c.parts)
		}
	}
}
