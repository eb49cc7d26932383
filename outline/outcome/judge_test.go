package outcome

import (
	"strings"
	"testing"
)

var ruleCases = []struct {
	command, output string
	exitCode        int
	want            string
}{
	// What a script's own structure shows.
	{`eslint . && echo clean; echo "== tests"; vitest run`, "a.js\n 1:1  error  No var  no-var\n== tests\n Tests  3 passed (3)", 0,
		"failed hidden lint- test+: 1:1 error No var no-var"},
	{`golangci-lint run; echo "EXIT=$?"`, "level=error msg=\"bad config\"\nEXIT=3", 0, `failed hidden lint-: level=error msg="bad config"`},
	{`go vet ./... > vet.log 2>&1; echo "vet: $?"`, "vet: 0", 0, "passed lint+"},
	{`go test ./... | tail -1; echo "rc=${PIPESTATUS[0]}"`, "done\nrc=1", 0, "failed hidden test-: done"},
	{`./kiln --bad; echo "exit $?"`, "unknown flag\nexit 2", 0, "passed"},
	{`tsc || echo "types are off"`, "types are off", 0, "failed hidden build-: types are off"},
	{`set -o pipefail; pytest | tail -1`, "1 failed in 0.1s", 1, "failed test-: 1 failed in 0.1s"},
	{"set -e\ngo build ./...\ngo test ./...", "./a.go:3:1: syntax error: unexpected }", 1, "failed build-: ./a.go:3:1: syntax error: unexpected }"},
	{`ruff check . && mypy . && pytest`, "All checks passed!\na.py:1: error: Bad type  [misc]\nFound 1 error in 1 file (checked 2 source files)", 1,
		"failed lint+ build-: a.py:1: error: Bad type [misc]"},
	{`go vet ./... && go test ./...`, "--- FAIL: TestA (0s)\n    a_test.go:3: cold\nFAIL", 1, "failed lint+ test-: a_test.go:3: cold"},
	{`go test ./... && golangci-lint run`, "ok  \tkiln\t0.1s\na.go:3:2: Error return value is not checked (errcheck)\n1 issues:", 1,
		"failed test+ lint-: a.go:3:2: Error return value is not checked (errcheck)"},
	{`go test ./... && git push`, "ok  \tkiln\t0.1s\nfatal: no remote", 128, "failed test+: fatal: no remote"},
	{`go build ./... && ./kiln`, "panic: no cone\n\ngoroutine 1 [running]:\nmain.main()\n\t/w/main.go:4 +0x1d", 2, "failed build+: panic: no cone"},
	{`cd web && npm test`, "bash: line 1: cd: web: No such file or directory", 1, "failed: bash: line 1: cd: web: No such file or directory"},
	{`bash -lc 'cd web && pnpm --filter ui typecheck'`, "", 0, "passed build+"},
	{`docker compose exec -T app bundle exec rspec spec/a_spec.rb`, "3 examples, 0 failures", 0, "passed test+"},
	{`gofmt -w . && prettier --write . && cargo fmt && npm run format`, "", 0, "passed"},
	{`npm ci`, "added 3 packages", 0, "passed"},
	{`pytest --collect-only`, "3 tests collected", 0, "passed"},
	{`(npm run build &) ; sleep 1`, "", 0, "passed"},

	// What a filter leaves.
	{`tsc >/dev/null && echo fine; true`, "", 0, "failed hidden build-"},
	{`go build ./... 2>&1 | head`, "pattern ./...: directory prefix . does not contain main module", 0,
		"failed hidden build-: pattern ./...: directory prefix . does not contain main module"},
	{`go build ./... 2>&1 | head`, "go: downloading example.com/errors v1.0.0", 0, "passed build+"},
	{`pnpm -w typecheck | tail`, "web:check-types: a.ts(1,1): error TS2304: No name", 0, "failed hidden build-: a.ts(1,1): error TS2304: No name"},
	{`node /tmp/test.js | tail`, "40", 0, "passed"},
	{`cargo test | head -2`, "Compiling a\nCompiling b", 0, "passed test?"},
	{`npx tsc | head -20`, "", 0, "passed build+"},
	{`npx tsc | grep kiln`, "", 1, "failed harmless build?"},
	{`npx tsc 2>&1 | grep -c "error TS"`, "4", 0, "passed build?"},
	{`npm run lint | tail -2`, "✖ 3 problems (0 errors, 3 warnings)", 0, "passed lint+"},
	{`npm run lint | tail -2`, "✖ 3 problems (1 error, 2 warnings)", 0, "failed hidden lint-: ✖ 3 problems (1 error, 2 warnings)"},
	{`ruff check --fix . | tail -1`, "Found 3 errors (3 fixed, 0 remaining).", 0, "passed lint+"},
	{`go test -v ./... 2>&1 | grep -E "^(---|ok|FAIL)"`, "--- PASS: TestPanicOnError (0s)\nok  \tkiln\t0.1s", 0, "passed test+"},
	{`go test ./... > t.log 2>&1; tail -3 t.log`, "FAIL\tkiln\t0.1s\nFAIL", 0, "failed hidden test-: FAIL kiln 0.1s"},
	{`python fire.py 2>&1 | tail`, "Traceback (most recent call last):\n  File \"fire.py\", line 1\nKeyError: 'cone'", 0, "failed hidden: KeyError: 'cone'"},

	// Errors that are only shown.
	{`grep -rn "error" src | head`, "src/a.go:3:2: error: cold", 0, "passed"},
	{`tail -20 build.log; ls`, "make: *** [all] Error 1", 0, "passed"},
	{`gh run view 12 --log-failed | tail`, "--- FAIL: TestA (0s)\nexit status 1", 0, "passed"},
	{`go build ./... ; grep -n cold a.go b.go`, "a.go:3: // cannot be cold", 0, "passed build+"},
	{`git push 2>&1 | tail`, "Error: the upload of metrics failed\nTo host:kiln\n   1a2b3c4..5d6e7f8  main -> main", 0, "passed"},
	{`cat notes`, "[main 1a2b3c4] Add the ramp", 0, "passed"},
	{`npm test`, "Error: on purpose\n  2 passing (4ms)", 0, "passed test+"},

	// Probes.
	{`grep -rn cone src`, "", 1, "failed harmless"},
	{`cat a && ls b`, "throw new Error: x\nls: b: No such file or directory", 2, "failed harmless: ls: b: No such file or directory"},
	{`glaze --version`, "bash: glaze: command not found", 127, "failed harmless: bash: glaze: command not found"},
	{`rg "(" src`, "rg: regex parse error:\n    (\nerror: unclosed group", 2, "failed: error: unclosed group"},
	{`ls src/(a)/*.ts`, "zsh:1: no matches found: src/(a)/*.ts", 1, "failed: zsh:1: no matches found: src/(a)/*.ts"},
	{`cat > /etc/kiln`, "bash: /etc/kiln: Permission denied", 1, "failed: bash: /etc/kiln: Permission denied"},

	// Tools of which there is no recording.
	{`bundle exec rspec`, "F\nFailures:\n  1) Kiln cools\n     Failure/Error: expect(rate).to eq(60)\n       expected: 60\n            got: 40\n1 example, 1 failure", 1,
		"failed test-: Failure/Error: expect(rate).to eq(60) expected: 60 got: 40"},
	{`mix test`, "  1) test cools (KilnTest)\n     test/kiln_test.exs:4\n     Assertion with == failed\n     code:  assert rate() == 60\n     stacktrace:\n1 test, 1 failure", 2,
		"failed test-: Assertion with == failed code: assert rate() == 60 (in cools)"},
	{`mix compile --warnings-as-errors`, "warning: variable \"x\" is unused\nCompilation failed due to warnings while using the --warnings-as-errors option", 1,
		`failed build-: warning: variable "x" is unused`},
	{`./gradlew :app:testDebugUnitTest`, "KilnTest > cools FAILED\n    java.lang.AssertionError at KilnTest.kt:9\n2 tests completed, 1 failed\nBUILD FAILED in 2s", 1,
		"failed test-: java.lang.AssertionError at KilnTest.kt:9 (in cools)"},
	{`dotnet build | tail`, "/w/a/b/Kiln.cs(3,9): error CS0103: No name 'heat'\nBuild FAILED.", 0, "failed hidden build-: b/Kiln.cs(3,9): error CS0103: No name 'heat'"},
	{`biome check . | tail`, "a.ts:3:7 lint/style/useConst ━━━━━━\n  × This let is never reassigned.\nFound 1 error.", 0,
		"failed hidden lint-: a.ts:3:7 lint/style/useConst × This let is never reassigned."},
	{`biome check . | tail`, "a.ts:3:7 lint/style/useConst ━━━━━━\n  ! This let is never reassigned.\nFound 1 warning.", 0, "passed lint+"},
	{`docker build .`, "#7 [3/4] RUN make\n#7 0.412 a.c:1:1: error: no type\n#7 ERROR: process did not complete\nERROR: failed to solve: exit code: 2", 1,
		"failed build-: a.c:1:1: error: no type"},
	{`make check`, "go vet ./...\ngo test ./...\nok  \tkiln\t0.1s", 0, "passed lint+ test+"},
	{`pnpm check`, "> tsc --noEmit && eslint .\na.ts(1,1): error TS2304: No name\n ELIFECYCLE  Command failed with exit code 2.", 2,
		"failed build-: a.ts(1,1): error TS2304: No name"},
	{`./scripts/run_tests.sh | tail -1`, "4 passed, 1 failed", 0, "failed hidden test-: 4 passed, 1 failed"},
	{`npm test`, "Command timed out after 2m 0s\n RUN  v1", 143, "failed test-: Command timed out after 2m 0s"},
	{`./fire`, "━━━", 1, "failed"},
	{strings.Repeat("make; ", 1000), "make: no cone", 2, "failed: make: no cone"},
	{`if then fi ((`, "bash: syntax error near unexpected token `then'", 2, "failed: bash: syntax error near unexpected token `then'"},
	{`Set-Location web; & npm.cmd test @args (`, "Tests: 1 failed, 1 total", 1, "failed test-: Tests: 1 failed, 1 total"},
}

func TestRules(t *testing.T) {
	for _, c := range ruleCases {
		if call := (run{c.command, c.output, c.exitCode}).judged(); brief(&call) != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.command, brief(&call), c.want)
		}
	}
}

func TestErrorsWithoutAnExitCode(t *testing.T) {
	for _, c := range []struct {
		command, text string
		want          Status
	}{
		{"npm test", "Blocked: a long sleep comes first", Stopped},
		{"npm test", "Cancelled: parallel tool call errored", Stopped},
		{"npm test", "This command requires approval", Stopped},
		{"npm test", "1 passed\n[Request interrupted by user for tool use]", Stopped},
		{"npm test", "let us try the other runner", Stopped},
		{"git commit -m x", "Commit blocked by a hook: the code is not formatted", Failed},
		{"git push", "To host:kiln\n ! [rejected] main -> main (fetch first)", Failed},
		{"./fire", "fire: no cone", Failed},
		{"./fire", "", Failed},
	} {
		event := run{c.command, c.text, 0}.event()
		event.Tool.Result.Error = true
		if got := OfEvent(&event).Status; got != c.want {
			t.Errorf("%s with %q is %s, want %s", c.command, c.text, got, c.want)
		}
	}
}
