package main

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"
)

func TestFollowPrintsEventsAsTheyArrive(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	s.prompt("Run the tests.")
	ctx, interrupt := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		proc := processIn(home, "outline", s.hexID(), "--follow")
		proc.Stdout = stdout
		status <- run(ctx, proc)
		_ = stdout.Close()
	}()
	lines := bufio.NewScanner(output)
	expect := func(want string) {
		t.Helper()
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "#") {
		}
		if lines.Text() != want {
			t.Fatalf("got %q, want %q", lines.Text(), want)
		}
	}
	expect("#1 user Run the tests.")
	finish := s.call("Bash", object{"command": "make test"})
	expect("#2 Bash make test [running]")
	finish("Exit code 2\nno rule for test", true)
	expect("#2 Bash make test [error] exit 2: no rule for test")
	s.reply("There is no such rule.")
	expect("#3 assistant There is no such rule.")
	interrupt()
	if <-status != exitInterrupted {
		t.Error("an interruption must exit 130")
	}
}
