package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"clew/cmd/bench/corpus"
)

const bareProgram = `package main

import "fmt"

func main() { fmt.Println("bare") }
`

func benchStartup(b *bench) error {
	runs := 20 * b.runs // of a few milliseconds each
	source := filepath.Join(b.scratch, "bare.go")
	if err := os.WriteFile(source, []byte(bareProgram), 0o644); err != nil {
		return err
	}
	bare, err := b.build("bare", source)
	if err != nil {
		return err
	}
	s, err := b.shapedStore("one-session", corpus.Shape{})
	if err != nil {
		return err
	}
	version := race{name: "version", ours: b.clewIn(s.home, prints("(commit"), "--version"), peer: "bare Go", peers: []command{b.peer(bare)}, target: 3, runs: runs}
	if err := b.race(version); err != nil || !b.wants("absent sources") {
		return err
	}
	listed := lists(1, s.Answers.ID)
	o, err := b.alternate(race{
		ours:  b.clewIn(s.home, listed, "sessions", "--all"),
		peers: []command{b.clewIn(s.home, listed, "sessions", "--all", "--source", "claude-code")}, runs: runs,
	})
	if err != nil {
		return err
	}
	added := o.ours.Wall - o.theirs.Wall
	b.report("absent sources", added < time.Millisecond, o.wrong, fmt.Sprintf("%+6.2f ms %-8s %s  target 1 ms", milliseconds(added), "added", o))
	return nil
}
