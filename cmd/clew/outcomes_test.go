package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func (s *transcript) shell(command, output string, exitCode int) {
	if exitCode != 0 {
		output = fmt.Sprintf("Exit code %d\n%s", exitCode, output)
	}
	s.call("Bash", object{"command": command})(output, exitCode != 0)
}

// kilnHome holds a session that fixes a hidden failure, commits, and leaves a test failing, and one
// of another project in which the person pastes an error.
func kilnHome(t *testing.T) (home, id string) {
	home = t.TempDir()
	s := newTranscript(t, home, 1, "/work/kiln")
	s.prompt("Make the kiln ramp up slowly")
	s.shell("pytest 2>&1 | tail -5", "\x1b[31mE   ModuleNotFoundError\x1b[0m: No module named 'thermo'\n1 error in 0.2s", 0)
	s.shell("grep -r thermo .", "", 1)
	s.shell("pip install thermo", "Successfully installed thermo-2.1", 0)
	s.call("Edit", object{"file_path": "/work/kiln/ramp.py", "old_string": "RATE = 90", "new_string": "RATE = 60"})("ok", false)
	s.shell("pytest", "3 passed in 0.1s", 0)
	s.prompt("commit")
	s.shell(`git commit -am "Slow the ramp"`, "[main 4be71c0] Slow the ramp\n 1 file changed, 1 insertion(+)", 0)
	s.shell("git push", "fatal: The current branch slow-ramp has no upstream branch.", 128)
	s.shell("pytest test_floor.py", "/work/kiln/test_floor.py:7: ValueError: the floor is 150 degrees\n1 failed in 0.1s", 1)
	s.shell("cat notes", "ModuleNotFoundError: No module named 'glaze'\n[main 9f9f9f9] Only quoted", 0)

	other := newTranscript(t, home, 2, "/work/wheel")
	other.prompt("it stops with\nOSError: [Errno 98] Address already in use\nwhy?")
	other.call("Edit", object{"file_path": "/work/wheel/serve.py", "old_string": "8000", "new_string": "8001"})("ok", false)
	other.reply("It has another port now.")
	other.prompt("publish it")
	other.shell("git push", "fatal: The current branch port has no upstream branch.", 128)
	other.shell("git push -u origin port", "", 0)
	return home, s.hexID()
}

func TestAnswersFromOutcomes(t *testing.T) {
	home, id := kilnHome(t)
	for _, c := range []struct {
		args        []string
		query, want string
		status      int
	}{
		{[]string{"ran", id, "--failed"}, "calls.#.[ref,hidden,harmless,resolvedAt]", "[[2,true,6],[3,true],[9],[10]]", 0},
		{[]string{"ran", id, "--open"}, "calls.#.ref", "[9,10]", 0},
		{[]string{"ran", id, "--checks"}, "calls.#.checks.0.passed", "[false,true,false]", 0},
		{[]string{"ran", id, "--after", "11"}, "calls", "[]", 1},
		{[]string{"ran", "--all", "--like", "pytest"}, "commands.#.[command,passes,runs]", `[["pytest",1,2],["pytest test_floor.py",0,1]]`, 0},
		{[]string{"ran", "--all", "--like", "git ramp"}, "commands", "[]", 1},
		{[]string{"ran", id, "--like", "pytest"}, "error.code", `"usage"`, 2},
		{[]string{"outline", id, "--errors"}, "events.#.[ref,error,hidden]", "[[2,false,true],[3,true],[9,true],[10,true]]", 0},
		{[]string{"search", "--all", "--errors", "No module"}, "matches.0.messages.#.ref", "[2]", 0},

		{[]string{"fix", "Traceback (most recent call last):\r\n  File \"/srv/a.py\", line 8\r\nModuleNotFoundError: No module named 'thermo'"},
			"failures.#.[verdict,steps.#.text,steps.1.diff,pass.ref]", `[["fixed",["pip install thermo","ramp.py"],["- RATE = 90","+ RATE = 60"],6]]`, 0},
		{[]string{"fix", `C:\src\t.py:912: ValueError: the floor is 7 degrees`}, "failures.#.[verdict,firstRef]", `[["open",10]]`, 0},
		{[]string{"fix", "OSError: [Errno 48] Address already in use"}, "failures.#.[verdict,command,steps.#.text]", `[["unconfirmed",null,["serve.py"]]]`, 0},
		{[]string{"fix", "fatal: The current branch slow-ramp has no upstream branch."}, "[similar,failures.#.verdict]", `[true,["fixed","open"]]`, 0},
		{[]string{"fix", "ModuleNotFoundError: No module named 'glaze'"}, "failures", "[]", 1},
		{[]string{"fix"}, "error.code", `"usage"`, 2},
		{[]string{"fix", "/a/b.go:12:3"}, "error.code", `"usage"`, 2},

		{[]string{"commits", "4BE71C0D5E6F708192A3B4C5D6E7F8091A2B3C4D"}, "commits.#.[hash,branch,request.ref]", `[["4be71c0","main",1]]`, 0},
		{[]string{"commits", "--all", "RAMP", "slow"}, "commits.#.subject", `["Slow the ramp"]`, 0},
		{[]string{"commits", "--all"}, "commits.#.address", `["` + id + `#8"]`, 0},
		{[]string{"commits", "9f9f9f9"}, "commits", "[]", 1},
	} {
		got := clewIn(home, append(c.args, "--format", "json")...)
		if value := gjson.Get(got.stdout, c.query+"|@ugly").Raw; value != c.want || got.status != c.status {
			t.Errorf("%q: exit %d with %s, want %d with %s\n%s", c.args, got.status, value, c.status, c.want, got.stderr)
		}
	}
}

func TestFixReadsStandardInput(t *testing.T) {
	home, _ := kilnHome(t)
	const message = "ModuleNotFoundError: No module named 'thermo'\r\n"
	for input, want := range map[string]string{
		"":                 "The error is empty",
		"\uFEFF" + message: "pip install thermo",
		"\xff\xfe" + strings.Join(strings.Split(message, ""), "\x00") + "\x00": "pip install thermo",
		message + strings.Repeat("compiling\n", 1<<20):                         "Only the first 8.0 MB",
	} {
		var output strings.Builder
		proc := processIn(home, "fix", "-")
		proc.Stdin, proc.Stdout, proc.Stderr = strings.NewReader(input), &output, &output
		run(t.Context(), proc)
		if !strings.Contains(output.String(), want) {
			t.Errorf("%.40q gives %s, want %s", input, &output, want)
		}
	}
}

func TestPagesOfOutcomesHoldEachItemOnce(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/kiln")
	const rounds = 12
	for i := range rounds {
		s.prompt(strings.Repeat("Fire the kiln. ", 40))
		s.shell(fmt.Sprintf("make fire CONE=c%d", i), "error: the door is stuck "+strings.Repeat("very ", 60), 2)
		s.call("Edit", object{"file_path": "/work/kiln/door", "old_string": "shut", "new_string": strings.Repeat("open\n", 40)})("ok", false)
		s.shell(fmt.Sprintf("make fire CONE=c%d", i), "", 0)
		s.shell("git commit -am x", fmt.Sprintf("[main %07x] %s", 0xa00000+i, strings.Repeat("Open the door. ", 20)), 0)
	}
	for line, query := range map[string]string{
		"ran " + s.hexID() + " --failed": "calls.#.ref", "ran --all --like make -n 99": "commands.#.address",
		"fix the door is stuck -n 99": "failures.#.address", "commits --all": "commits.#.address",
	} {
		for _, tokens := range []int{300, 1500} {
			var items []string
			args := append(strings.Fields(line), "--format", "json", "--tokens", fmt.Sprint(tokens))
			for pages := 0; args != nil && pages <= rounds; pages++ {
				page := clewWithin(t, home, tokens, args).stdout
				for _, item := range gjson.Get(page, query).Array() {
					items = append(items, item.String())
				}
				args = nil
				if gjson.Get(page, "next").Exists() {
					args = strings.Fields(strings.ReplaceAll(gjson.Get(page, "next").Str, "'", ""))[1:]
				}
			}
			slices.Sort(items)
			if len(items) != rounds || len(slices.Compact(items)) != rounds {
				t.Errorf("%s within %d tokens yields %v", line, tokens, items)
			}
			clewWithin(t, home, tokens, append(strings.Fields(line), "--tokens", fmt.Sprint(tokens)))
		}
	}
}

func TestPollsFoldIntoTheirCommand(t *testing.T) {
	const id = "019d0000-0000-7000-8000-000000000001"
	lines := []string{`{"timestamp":"2026-01-05T09:00:00Z","type":"session_meta","payload":{"id":"` + id + `","cwd":"/work/kiln"}}`}
	for i, call := range [][3]string{
		{"exec_command", `{"cmd":"pytest"}`, "Process running with session ID 7\nOutput:\n"},
		{"write_stdin", `{"session_id":7,"chars":""}`, "Process running with session ID 7\nOutput:\nE   assert 40 == 60\n"},
		{"write_stdin", `{"session_id":7,"chars":""}`, "Process exited with code 1\nOutput:\n1 failed\n"},
	} {
		const item = `{"timestamp":"2026-01-05T09:00:01Z","type":"response_item","payload":{"call_id":"c%d",%s}}`
		lines = append(lines,
			fmt.Sprintf(item, i, fmt.Sprintf(`"type":"function_call","name":%q,"arguments":%q`, call[0], call[1])),
			fmt.Sprintf(item, i, fmt.Sprintf(`"type":"function_call_output","output":%q`, "Chunk ID: 1\n"+call[2])))
	}
	home := t.TempDir()
	path := filepath.Join(home, "rollout-2026-01-05T09-00-00-"+id+".jsonl")
	succeed(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))

	_, rows, _ := strings.Cut(clewIn(home, "outline", path).stdout, "---\n\n")
	if want := "#1 exec_command pytest [failed at #3] exit 1: assert 40 == 60\n"; rows != want {
		t.Errorf("the outline is %q, want %q", rows, want)
	}
	for _, c := range []struct{ line, query, want string }{
		{"outline PATH", "events.#.[ref,partOf]", "[[1],[2,1],[3,1]]"},
		{"outline PATH --errors", "events.#.ref", "[1,3]"},
		{"ran PATH", "calls.#.[ref,status,exitCode,endRef]", `[[1,"failed",1,3]]`},
	} {
		args := strings.Fields(c.line + " --format json")
		args[1] = path
		if got := gjson.Get(clewIn(home, args...).stdout, c.query+"|@ugly").Raw; got != c.want {
			t.Errorf("%s: got %s, want %s", c.line, got, c.want)
		}
	}
}
