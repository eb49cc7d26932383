package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"clew/cmd/clew/cli"
)

const (
	plantedSecret = "Zq7madeUp41xKp"
	plantedText   = "connect with DB_PASSWORD=" + plantedSecret + " today"
)

// plantedHome holds one session with a secret in every text. names replaces ID, FILE and PROJECT.
func plantedHome(t *testing.T) (home string, s *transcript, names *strings.Replacer) {
	home = t.TempDir()
	s = newTranscript(t, home, 1, filepath.Join(home, "shop"))
	succeed(t, os.Mkdir(s.cwd, 0o700))
	file := filepath.Join(s.cwd, "notes")
	s.prompt(plantedText)
	s.record("assistant", []object{{"type": "thinking", "thinking": plantedText}})
	s.call("Bash", object{"command": "make " + plantedText})("Exit code 1\nerror: cannot "+plantedText, true)
	s.call("Write", object{"file_path": file, "content": plantedText + "\n"})("", false)
	s.call("Edit", object{"file_path": file, "old_string": "today", "new_string": plantedText})("", false)
	s.call("Bash", object{"command": "make " + plantedText})("ok", false)
	s.call("Bash", object{"command": "git commit -m '" + plantedText + "'"})("[main 1a2b3c4] "+plantedText, false)
	s.call("TodoWrite", object{"todos": []object{{"content": plantedText, "status": "pending"}}})("", false)
	s.call("ExitPlanMode", object{"plan": plantedText})(plantedText, false)
	s.reply(plantedText)
	s.line(object{"type": "custom-title", "customTitle": plantedText})

	agent := *s
	agent.path = filepath.Join(strings.TrimSuffix(s.path, ".jsonl"), "subagents", "agent-a1.jsonl")
	succeed(t, os.MkdirAll(filepath.Dir(agent.path), 0o700))
	agent.prompt(plantedText)
	meta := `{"description":"` + plantedText + `"}`
	succeed(t, os.WriteFile(strings.TrimSuffix(agent.path, "jsonl")+"meta.json", []byte(meta), 0o600))
	return home, s, strings.NewReplacer("ID", s.hexID(), "FILE", filepath.ToSlash(file), "PROJECT", s.cwd)
}

// plantedLines has command lines for every command of the table. Each runs in all its formats.
var plantedLines = []string{
	"projects",
	"sessions --all",
	"search --all connect --in all --subagents --context 1",
	"search --all connect --in all --cache --heading",
	"search --all --rank connect",
	"search --all --meaning connect",
	"model",
	"outline ID --thinking",
	"outline ID --last 1",
	"outline ID@a1",
	"read ID --thinking --results",
	"read ID#3 --tokens 300",
	"ran ID",
	"ran --all --like make",
	"fix cannot connect",
	"commits --all",
	"commits 1a2b3c4",
	"workflows ID",
	"recap ID",
	"export ID --thinking",
	"files ID",
	"blame FILE",
	"blame FILE:1",
	"diff ID",
	"log --all",
	"timeline PROJECT",
	"restore FILE",
	"restore FILE --list",
	"resume ID",
	"handoff ID --to codex --dry-run",
	"tag ID",
	"archive --all",
	"cache build",
	"config",
	"stats --all",
	"tokens",
	"doctor --deep",
	"doctor --schema",
	"hook",
	"setup codex",
	"complete --words -- read 0000",
	"help",
	"hide --list",
	"rename ID plain",
}

// plantedCalls has a call of every MCP tool, and says whether its result holds recorded text.
var plantedCalls = map[string]bool{
	`recap {"session":"ID"}`:                true,
	`outline {"session":"ID"}`:              true,
	`read {"session":"ID","results":true}`:  true,
	`read {"session":"connect nonesuch"}`:   true, // the error names the nearest titles
	`search {"query":"connect","all":true}`: true,
	`fix {"error":"cannot connect"}`:        true,
	`ran {"session":"ID"}`:                  true,
	`list_sessions {"all":true}`:            true,
	`list_files {"session":"ID"}`:           true,
	`blame {"path":"FILE"}`:                 true,
	`restore {"path":"FILE"}`:               true,
	`list_sources {}`:                       false,
	`resume_command {"session":"ID"}`:       false,
	`tags {"session":"ID"}`:                 false,
}

func hasFlag(c cli.Command, name string) bool {
	return slices.ContainsFunc(c.Flags, func(f cli.Flag) bool { return f.Name == name })
}

// TestNoCommandPrintsASecret runs each command as it masks: by default, with --redact, or by the
// setting. One that has a flag for it must print the secret without, or its line proves nothing.
func TestNoCommandPrintsASecret(t *testing.T) {
	home, s, names := plantedHome(t)
	settings := filepath.Join(home, "redacting.json")
	succeed(t, os.WriteFile(settings, []byte(`{"redact":true}`), 0o600))
	printed := func(line, config string, flags ...string) string {
		var output strings.Builder
		args := strings.Fields(line)
		for i := range args {
			args[i] = names.Replace(args[i])
		}
		proc := processIn(home, slices.Concat(args[:1], flags, args[1:])...)
		proc.Stdout, proc.Stderr, proc.Stdin = &output, &output, strings.NewReader(`{"session_id":"`+s.id+`"}`)
		proc.Getenv = func(name string) string {
			return map[string]string{"HOME": home, "USERPROFILE": home, "CLEW_CONFIG": config}[name]
		}
		if status := run(t.Context(), proc); status > exitNothing {
			t.Errorf("%s %s exits with %d: %s", line, flags, status, &output)
		}
		return output.String()
	}
	// The picker's own tests plant a secret, and the server has the test below.
	covered := map[string]bool{"pick": true, "mcp": true}
	for _, line := range plantedLines {
		c := commandNamed(t, strings.Fields(line)[0])
		for _, form := range c.Formats {
			masked, plain := printed(line, settings, "-f", form), plantedSecret
			if hasFlag(c, "reveal") {
				masked, plain = printed(line, "", "-f", form), printed(line, "", "-f", form, "--reveal")
			} else if hasFlag(c, "redact") {
				masked, plain = masked+printed(line, "", "-f", form, "--redact"), printed(line, "", "-f", form)
			}
			covered[c.Name] = covered[c.Name] || strings.Contains(plain, plantedSecret)
			if strings.Contains(masked, plantedSecret[:6]) {
				t.Errorf("%s as %s prints the secret:\n%s", line, form, masked)
			}
		}
	}
	for _, c := range cli.Commands() {
		if !covered[c.Name] {
			t.Errorf("plantedLines has no line for %s, or none that prints the secret when it is not masked", c.Name)
		}
	}
}

func TestNoToolReturnsASecret(t *testing.T) {
	home, _, names := plantedHome(t)
	masking, revealing := connectMCP(t, home), connectMCP(t, home, "--reveal")
	covered := map[string]bool{}
	for call, holdsText := range plantedCalls {
		covered[strings.Fields(call)[0]] = true
		if text, _ := callTool(t, masking, names.Replace(call)); strings.Contains(text, plantedSecret[:6]) {
			t.Errorf("%s returns the secret:\n%s", call, text)
		}
		if text, _ := callTool(t, revealing, names.Replace(call)); strings.Contains(text, plantedSecret) != holdsText {
			t.Errorf("%s returns under --reveal:\n%s", call, text)
		}
	}
	for tool, err := range masking.Tools(t.Context(), nil) {
		succeed(t, err)
		if !covered[tool.Name] {
			t.Errorf("plantedCalls has no call of %s", tool.Name)
		}
	}
}

func TestFollowMasksWhatArrivesLater(t *testing.T) {
	for _, form := range []string{"text", "ndjson"} {
		home, s, _ := plantedHome(t)
		ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
		output, stdout := io.Pipe()
		go func() {
			proc := processIn(home, "outline", s.hexID(), "--follow", "--redact", "-f", form)
			proc.Stdout = stdout
			run(ctx, proc)
			_ = stdout.Close()
		}()
		lines, arrived := bufio.NewScanner(output), false
		for first := true; lines.Scan(); first = false {
			if first {
				s.prompt("later, " + plantedText)
			}
			if strings.Contains(lines.Text(), plantedSecret) {
				t.Errorf("%s prints %s", form, lines.Text())
			}
			if strings.Contains(lines.Text(), "later, connect") {
				arrived = true
				interrupt()
			}
		}
		interrupt()
		if !arrived {
			t.Errorf("the later prompt was not printed as %s", form)
		}
	}
}
