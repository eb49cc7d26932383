//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// busyTranscript returns a Claude Code transcript of prompts that say "bell N".
func busyTranscript(session, prompts int) []byte {
	var text bytes.Buffer
	for i := range prompts {
		parent := "null"
		if i > 0 {
			parent = fmt.Sprintf(`"%d-%d"`, session, i-1)
		}
		fmt.Fprintf(&text, `{"parentUuid":`+parent+`,"type":"user","uuid":"%d-%d","sessionId":"s%[1]d","cwd":"/srv","timestamp":"2026-01-02T03:04:05Z",`+
			`"message":{"role":"user","content":"bell %[2]d %s"}}`+"\n", session, i, strings.Repeat("ding ", 60))
	}
	return text.Bytes()
}

func busyPath(home string, session int) string {
	return filepath.Join(home, ".claude", "projects", "-srv", fmt.Sprintf("00000000-0000-4000-8000-%012d.jsonl", session))
}

func busyHome(t *testing.T, sessions, prompts int) string {
	home := t.TempDir()
	succeed(t, os.MkdirAll(filepath.Dir(busyPath(home, 0)), 0o700))
	for i := range sessions {
		succeed(t, os.WriteFile(busyPath(home, i), busyTranscript(i, prompts), 0o600))
	}
	return home
}

// spawned returns a command that runs clew as a process of its own, after some lines of shell.
func spawned(t *testing.T, home, prelude string, args ...string) (*exec.Cmd, *strings.Builder) {
	program, err := exec.LookPath("clew") // TestMain has put it on PATH
	succeed(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "/bin/sh", slices.Concat([]string{"-c", prelude + "\n" + `exec "$0" "$@"`, program}, args)...)
	stderr := new(strings.Builder)
	cmd.Env, cmd.Dir, cmd.Stderr = []string{"HOME=" + home, "TMPDIR=" + home}, home, stderr
	return cmd, stderr
}

func TestFewOpenFiles(t *testing.T) {
	home := busyHome(t, 300, 2)
	buildDatabases(t, home)
	for _, args := range [][]string{surveys[0], surveys[everyEvent], {"search", "--all", "--rank", "bell"}, {"search", "--all", "-c1", "bell"}, {"stats", "--all"}} {
		cmd, stderr := spawned(t, home, "ulimit -n 64; export GOMAXPROCS=128", args...)
		got, err := cmd.Output()
		if want := clewIn(home, args...); err != nil || string(got) != want.stdout || stderr.String() != want.stderr {
			t.Errorf("%q: %v, %d bytes for %d\n%s", args, err, len(got), len(want.stdout), stderr)
		}
	}
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	home := busyHome(t, 3, 500)
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	unread, closed, err := os.Pipe()
	succeed(t, err)
	defer closed.Close()
	succeed(t, unread.Close())
	session := busyPath(home, 0)
	for _, args := range [][]string{surveys[0], surveys[everyEvent], {"read", session}, {"outline", session, "-f", "json"}, {"export", session}, {"--help"}} {
		cmd, stderr := spawned(t, home, "", args...)
		cmd.Stdout = full
		if cmd.Run() == nil || cmd.ProcessState.ExitCode() != exitError || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%q on a full disk: %v\n%s", args, cmd.ProcessState, stderr)
		}
		cmd, stderr = spawned(t, home, "", args...)
		cmd.Stdout = closed
		if cmd.Run() != nil || strings.Contains(stderr.String(), "Error") {
			t.Errorf("%q on a closed pipe: %v\n%s", args, cmd.ProcessState, stderr)
		}
	}
}

func TestInterruptWhileOutputIsBlocked(t *testing.T) {
	cmd, stderr := spawned(t, busyHome(t, 8, 2000), "", surveys[everyEvent]...)
	stdout, err := cmd.StdoutPipe()
	succeed(t, err)
	succeed(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	succeed(t, err)
	succeed(t, cmd.Process.Signal(syscall.SIGINT))
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("%v\n%s", cmd.ProcessState, stderr)
	}
}

// Each command is cancelled ever later, until it is done first.
func TestInterruptAtAnyMoment(t *testing.T) {
	home := busyHome(t, 6, 100)
	buildDatabases(t, home)
	t.Setenv("TMPDIR", home)
	for _, args := range [][]string{
		surveys[0], surveys[everyEvent], {"search", "--all", "--cache", "bell"}, {"stats", "--all"}, {"archive", "--all"},
		{"export", busyPath(home, 0), "--output", "out.md", "--force"}, // an interrupt may come just after the file is written
	} {
		for delay, status := time.Duration(0), exitInterrupted; status == exitInterrupted; delay += delay/2 + 100*time.Microsecond {
			ctx, cancel := context.WithCancel(t.Context())
			timer := time.AfterFunc(delay, cancel)
			var stderr strings.Builder
			proc := processIn(home, args...)
			proc.Stderr = &stderr
			status = run(ctx, proc)
			timer.Stop()
			cancel()
			if status != exitInterrupted && status != exitDone || strings.Contains(stderr.String(), "Warning") {
				t.Errorf("%q after %v: status %d\n%s", args, delay, status, &stderr)
			}
			for _, path := range pathsIn(t, home) {
				if name := filepath.Base(path); strings.HasPrefix(name, "clew-") || strings.HasPrefix(name, ".clew") || strings.Contains(name, ".tmp") {
					t.Fatalf("%q after %v left %s", args, delay, path)
				}
			}
		}
	}
}

func TestReadOnlyHome(t *testing.T) {
	eachHome(t, func(t *testing.T, home string) {
		want := clewIn(home, surveys[everyEvent]...)
		chmodAll := func(mode os.FileMode) {
			for _, path := range append(pathsIn(t, home), home) {
				succeed(t, os.Chmod(path, mode))
			}
		}
		chmodAll(0o555)
		defer chmodAll(0o755)
		asUser(t, func() {
			if got := clewIn(home, surveys[everyEvent]...); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if got := clewIn(home, searchEverywhere("--cache", "--regex", ".")...); got.stdout != want.stdout || got.status != exitDone {
				t.Errorf("with --cache: %+v", got)
			}
			if got := clewIn(home, "tag", want.stdout[:14], "kept"); got.status != exitError || !strings.Contains(got.stderr, "permission denied") {
				t.Errorf("tag: %+v", got)
			}
		})
	})
}

func TestNoHome(t *testing.T) {
	dir := busyHome(t, 1, 1)
	before := pathsIn(t, dir)
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"sessions"}, exitNothing, "HOME"},
		{[]string{"search", "bell"}, exitNothing, "HOME"},
		{[]string{"search", "--root", ".", "--all", "--cache", "bell"}, exitDone, "bell 0"},
		{[]string{"read", busyPath(dir, 0)}, exitDone, "bell 0"},
		{[]string{"tag", "--root", ".", busyPath(dir, 0), "kept"}, exitError, "HOME"},
		{[]string{"archive", "--root", ".", "--all"}, exitError, "HOME"},
	} {
		var said strings.Builder
		proc := processIn(dir, c.args...)
		proc.Getenv, proc.Stdout, proc.Stderr = func(string) string { return "" }, &said, &said
		if status := run(t.Context(), proc); status != c.status || !strings.Contains(said.String(), c.says) {
			t.Errorf("%q: status %d\n%s", c.args, status, &said)
		}
	}
	if after := pathsIn(t, dir); !slices.Equal(before, after) {
		t.Errorf("it wrote to the current directory: %q", after)
	}
}

// Whatever is done to the other transcripts, the still one has all of its hits, and every hit is
// one that some version of its file held.
func TestReadingWhileFilesChange(t *testing.T) {
	const prompts = 400 // enough for a file to be mapped
	home := busyHome(t, 5, prompts)
	possible := map[string]bool{}
	for line := range strings.Lines(clewIn(home, "search", "--all", "bell").stdout) {
		possible[line] = true
	}
	still := clewIn(home, "search", "--session", "00000000-0000-4000-8000-000000000000", "bell").stdout
	changes := []func(path string, content []byte){
		func(path string, content []byte) { // cut and appended to, in pieces that split lines
			f, _ := os.Create(path)
			for piece := range slices.Chunk(content, 5000) {
				_, _ = f.Write(piece)
			}
			_ = f.Close()
		},
		func(path string, content []byte) {
			_ = os.Truncate(path, int64(len(content)/3))
			time.Sleep(time.Millisecond)
			_ = os.WriteFile(path, content, 0o600)
		},
		func(path string, content []byte) {
			_ = os.WriteFile(path+".new", content, 0o600)
			_ = os.Rename(path+".new", path)
		},
		func(path string, content []byte) {
			_ = os.Remove(path)
			_ = os.WriteFile(path, content, 0o600)
		},
	}
	ctx, stop := context.WithCancel(t.Context())
	var writers sync.WaitGroup
	defer writers.Wait()
	defer stop()
	for i, change := range changes {
		writers.Go(func() {
			for content := busyTranscript(i+1, prompts); ctx.Err() == nil; time.Sleep(time.Millisecond) {
				change(busyPath(home, i+1), content)
			}
		})
	}
	for round := range 24 {
		got := clewIn(home, "search", "--all", "bell", []string{"--no-cache", "--cache"}[round%2])
		if !strings.Contains(got.stdout, still) || strings.Count(still, "\n") != prompts || strings.Contains(got.stderr, "a fault in clew") {
			t.Fatalf("status %d, %d bytes\n%s", got.status, len(got.stdout), got.stderr)
		}
		for line := range strings.Lines(got.stdout) {
			if !possible[line] {
				t.Fatalf("an invented hit: %s%s", line, got.stderr)
			}
		}
		read := clewIn(home, "read", busyPath(home, 1+round%len(changes)))
		if strings.Contains(read.stderr, "a fault in clew") || read.status != exitDone && !strings.Contains(read.stderr, "Error:") {
			t.Fatalf("read: status %d\n%s", read.status, read.stderr)
		}
	}
}
