package outcome

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
)

// recordings returns what real tools printed, by "TOOL/CASE".
func recordings(t testing.TB) map[string]run {
	paths, _ := filepath.Glob("testdata/*.txtar")
	runs := map[string]run{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			command, rest, _ := strings.Cut(strings.TrimPrefix(string(file.Data), "$ "), "\n")
			end := strings.LastIndex(rest, "[exit ")
			code, _ := strconv.Atoi(strings.Trim(rest[end:], "[exit ]\n"))
			runs[strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name] = run{command, rest[:end], code}
		}
	}
	return runs
}

var recordedOutcomes = map[string]string{
	"cargo/build":           "failed build-: error[E0308]: mismatched types at src/lib.rs:1:39",
	"cargo/clippy":          "failed lint-: error: unused variable: `spare` at src/lib.rs:1:34",
	"cargo/expect":          "failed test-: thread 'opens' (5243) panicked at src/lib.rs:4:57: the door is stuck",
	"cargo/fmt":             "failed lint-: Diff in /work/kiln/src/lib.rs:1: -pub fn rate(n: i32) -> i32 { let spare = 1; return n * 2; }",
	"cargo/pass":            "passed test+",
	"cargo/test":            "failed test-: thread 'rate_triples' (5213) panicked at src/lib.rs:3:29: assertion `left == right` failed left: 40 right: 60",
	"cargo/warning":         "passed build+",
	"gcc/compile":           "failed build-: ramp.c:3:10: error: ‘heat’ undeclared (first use in this function)",
	"gcc/link":              "failed build-: ramp.c:(.text+0x5): undefined reference to `heat'",
	"gcc/make":              "failed build-: ramp.c:3:10: error: ‘heat’ undeclared (first use in this function)",
	"gcc/missing":           "failed test-: make: ./probe: No such file or directory",
	"gcc/no-rule":           "failed: make: *** No rule to make target 'glaze'. Stop.",
	"gcc/warning":           "passed build+",
	"git/amend":             "passed [main c2ccb30 Raise the ramp to 2]",
	"git/commit-then-push":  "failed [main a21bf21 Raise it to 3]: fatal: No configured push destination.",
	"git/conflict":          "failed: CONFLICT (content): Merge conflict in ramp",
	"git/differs":           "failed harmless",
	"git/hook":              "failed: door.py:3:1: F401 os imported but unused",
	"git/ignored":           "failed: The following paths are ignored by one of your .gitignore files: out",
	"git/merge":             "passed [Merge glaze]",
	"git/nothing":           "failed: nothing to commit, working tree clean",
	"git/push":              "failed: fatal: No configured push destination.",
	"git/quiet":             "passed [cf17363 Raise the ramp]",
	"git/rebase":            "passed [c725469 Glaze at 4]",
	"git/rebase-conflict":   "failed: CONFLICT (content): Merge conflict in ramp",
	"git/root":              "passed [main 6c9c2e5 Add the ramp]",
	"go/build":              "failed build-: ./say.go:2:14: undefined: cool",
	"go/build-then-test":    "failed build-: ./say.go:2:14: undefined: cool",
	"go/build-then-vet":     `failed build+ lint-: say.go:3:26: fmt.Printf format %d has arg "hot" of wrong type string`,
	"go/gofmt":              "failed hidden lint-: ramp_test.go",
	"go/panic":              "failed test-: panic: assignment to entry in nil map [recovered, repanicked] (in TestPanics)",
	"go/pass":               "passed test+",
	"go/subtest":            "failed test-: ramp_test.go:5: the kiln stayed cold (in TestTable/cold)",
	"go/subtest-verbose":    "failed test-: ramp_test.go:5: the kiln stayed cold (in TestTable)",
	"go/test":               "failed test-: ramp_test.go:4: Rate(20) = 40, want 60",
	"go/test-build":         "failed test-: ./say.go:2:14: undefined: cool",
	"go/verbose":            "failed test-: ramp_test.go:4: Rate(20) = 40, want 60 (in TestRate)",
	"go/vet":                `failed lint-: say.go:3:26: fmt.Printf format %d has arg "hot" of wrong type string`,
	"mvn/compile":           "failed build-: [ERROR] java/Ramp.java:[1,53] cannot find symbol symbol: variable heat",
	"mvn/pass":              "passed test+",
	"mvn/test":              "failed test-: java.lang.AssertionError: expected:<60> but was:<40> (in triples(RampTest))",
	"node/check":            "failed lint-: 2:7 error 'spare' is assigned a value but never used no-unused-vars",
	"node/eslint":           "failed lint-: 2:7 error 'spare' is assigned a value but never used no-unused-vars",
	"node/eslint-warning":   "passed lint+",
	"node/jest":             "failed test-: expect(received).toBe(expected) // Object.is equality Expected: 60 Received: 40 (in triples the rate)",
	"node/jest-import":      "failed test-: Cannot find module './glaze' from 'gone.test.js' (in Test suite failed to run)",
	"node/jest-pass":        "passed test+",
	"node/lint-then-test":   "failed lint+ test-: expect(received).toBe(expected) // Object.is equality Expected: 60 Received: 40 (in triples the rate)",
	"node/no-script":        `failed: npm error Missing script: "fire"`,
	"node/node-test":        "failed test-: error: |- Expected values to be strictly equal: 40 !== 60 (in holds the heat)",
	"node/three":            "failed hidden build- lint- test+: ramp.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.",
	"node/throw":            "failed: TypeError: Cannot read properties of null (reading 'fire')",
	"node/tsc":              "failed build-: ramp.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.",
	"node/tsc-pretty":       "failed build-: ramp.ts:1:14 - error TS2322: Type 'string' is not assignable to type 'number'.",
	"node/typecheck":        "failed build-: ramp.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.",
	"node/vitest":           "failed test-: AssertionError: expected { rate: 40 } to deeply equal { rate: 60 } (in cools slowly)",
	"node/vitest-colour":    "failed test-: AssertionError: expected { rate: 40 } to deeply equal { rate: 60 } (in cools slowly)",
	"node/vitest-pass":      "passed test+",
	"python/collect":        "failed test-: ModuleNotFoundError: No module named 'thermo' (in ERROR collecting test_probe.py)",
	"python/lint-then-test": "failed hidden lint- test+: F401 [*] `os` imported but unused at test_ramp.py:1:8",
	"python/mypy":           `failed build-: ramp.py:1: error: Incompatible types in assignment (expression has type "str", variable has type "int") [assignment]`,
	"python/none":           "failed test-: 3 deselected in 0.01s",
	"python/pass":           "passed test+",
	"python/pytest":         "failed test-: assert 40 == 60 (in test_rate)",
	"python/quiet":          "failed test-: FAILED test_ramp.py::test_rate - assert 40 == 60",
	"python/ruff":           "failed lint-: F401 [*] `os` imported but unused at test_ramp.py:1:8",
	"python/ruff-concise":   "failed lint-: test_ramp.py:1:8: F401 [*] `os` imported but unused",
	"python/ruff-format":    "failed lint-: unformatted: File would be reformatted at test_ramp.py:2:1",
	"python/short":          "failed test-: assert 40 == 60",
	"python/traceback":      "failed: ValueError: no cone is set",
	"python/unittest":       "failed test-: AssertionError: 'shut' != 'open' (in test_opens)",
}

func TestRealTools(t *testing.T) {
	runs := recordings(t)
	if len(runs) != len(recordedOutcomes) {
		t.Errorf("%d recordings, but %d outcomes", len(runs), len(recordedOutcomes))
	}
	for name, r := range runs {
		if call := r.judged(); brief(&call) != recordedOutcomes[name] {
			t.Errorf("%s:\n got %s\nwant %s", name, brief(&call), recordedOutcomes[name])
		}
	}
}

func TestRealToolsBehindAPipe(t *testing.T) {
	for name, r := range recordings(t) {
		want := r.judged()
		if want.Harmless {
			continue // it prints nothing
		}
		want.Hidden = want.Status == Failed
		got := run{"(" + r.command + ") 2>&1 | tail -100", r.output, 0}.judged()
		if brief(&got) != brief(&want) {
			t.Errorf("%s:\n got %s\nwant %s", name, brief(&got), brief(&want))
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, r := range recordings(f) {
		f.Add(r.command, r.output, r.exitCode)
	}
	for _, c := range ruleCases {
		f.Add(c.command, c.output, c.exitCode)
	}
	f.Fuzz(func(t *testing.T, command, output string, exitCode int) {
		first, again := run{command, output, exitCode}, run{command, "", 0}
		for _, call := range reportOf(t, first.event(), again.event()).Calls {
			if utf8.RuneCountInString(call.Cause) > CauseLength || call.Status != Failed && (call.Hidden || call.Cause != "") {
				t.Errorf("%+v", call)
			}
		}
	})
}
