package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTheCacheChangesNoOutput(t *testing.T) {
	home := demoHome(t)
	for _, query := range []string{"retry", "BUDGET", "go test", "e", "zeppelin"} {
		for _, flags := range []string{
			"", "--format json --in all --subagents --abandoned", "--format ndjson --context 1", "--in all --tokens 300",
			"--count", "--ids --limit 1", "--rank --scores --half-life 0", "--regex --role user", "--in tools --heading",
		} {
			args := slices.Concat([]string{"search", "--all", query}, strings.Fields(flags))
			want := clewIn(home, args...)
			if got := clewIn(home, append(args, "--cache")...); got != want {
				t.Errorf("%q:\ngot  %+v\nwant %+v", args, got, want)
			}
			if query == "retry" && want.status != exitDone {
				t.Errorf("%q finds nothing: %s", args, want.stderr)
			}
		}
	}
	if status := clewIn(home, "cache").stdout; !strings.Contains(status, "ready") || !strings.Contains(status, " 0 changed, 0 missing") {
		t.Errorf("the searches left this:\n%s", status)
	}
}

func TestTheCacheChangesNoOutputOfAnySource(t *testing.T) {
	eachHome(t, func(t *testing.T, home string) {
		commands := [][]string{
			{"stats", "--all", "-f", "json"}, {"sessions", "--all", "--min-messages", "2"}, {"log", "--all", "--since", "2000-01-01"},
			{"fix", "not found", "--all"}, {"ran", "--like", "test", "--all"}, {"blame", "main.go", "--all"},
			{"search", "--all", "--rank", "what is the plan"},
		}
		for id := range strings.FieldsSeq(clewIn(home, searchEverywhere("--regex", ".", "--ids")...).stdout) {
			commands = append(commands, []string{"outline", id, "--tokens", "400"}, []string{"recap", id}, []string{"ran", id})
		}
		clewIn(home, "cache", "build")
		for _, args := range commands {
			if got, want := clewIn(home, append(args, "--cache")...), clewIn(home, args...); got != want {
				t.Errorf("%q:\ngot  %+v\nwant %+v", args, got, want)
			}
		}
	})
}

func TestAKilledCacheBuild(t *testing.T) {
	home := demoHome(t)
	want := clewIn(home, "search", "--all", "retry")
	clew := func(args ...string) *exec.Cmd {
		command := exec.Command("clew", args...)
		command.Env = []string{"HOME=" + home, "USERPROFILE=" + home}
		return command
	}
	for delay := time.Duration(0); delay < 80*time.Millisecond; delay += 8 * time.Millisecond {
		clewIn(home, "cache", "clear")
		build := clew("cache", "build")
		if err := build.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(delay)
		_, _ = build.Process.Kill(), build.Wait()
		if got, err := clew("search", "--all", "retry", "--cache").CombinedOutput(); err != nil || string(got) != want.stdout {
			t.Errorf("killed after %v: %v\ngot  %s\nwant %s", delay, err, got, want.stdout)
		}
	}
}
