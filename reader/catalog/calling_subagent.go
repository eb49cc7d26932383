package catalog

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"clew/reader"
	"clew/thread"
	"clew/thread/shell"
)

const (
	// runningWithin is how lately a subagent's transcript was written if it may be running.
	runningWithin = 10 * time.Minute
	mostRunning   = 16
	// A client writes a call down a moment after it starts it.
	writeDelay, writeRetries = 100 * time.Millisecond, 5
	// lastEntries is how far from its end a thread may have a call that is still waiting.
	lastEntries = 30
)

// A waitingThread has called clew, and has no result yet.
type waitingThread struct {
	subagent *thread.Subagent
	since    time.Time
}

// callingSubagent tells which of a session's threads is calling, where its client gives them all
// one id: the one that waits for clew. It returns nil for the main thread.
func (c *Catalog) callingSubagent(ctx context.Context, session *Session) *thread.Subagent {
	var waiting []waitingThread
	for range writeRetries {
		running := runningSubagents(ctx, session)
		if len(running) == 0 {
			return nil
		}
		var busy bool
		waiting, busy = waitingThreads(ctx, session, append(running, nil))
		if len(waiting) > 0 || !busy {
			break
		}
		time.Sleep(writeDelay)
	}
	if len(waiting) == 0 {
		return nil
	}
	latest := slices.MaxFunc(waiting, func(a, b waitingThread) int { return a.since.Compare(b.since) })
	if len(waiting) > 1 {
		address := thread.Address{Session: session.HexID()}
		if latest.subagent != nil {
			address.Subagent = latest.subagent.ID
		}
		c.Warn(thread.Warning{
			Code:    thread.WarnAssumedCaller,
			Message: "several threads of this session are calling at once; assumed " + address.String() + ". If yours is another, name it",
		})
	}
	return latest.subagent
}

// SubagentWroteLast reports whether a subagent's transcript is newer than the session's own.
func (f *Session) SubagentWroteLast(ctx context.Context) bool {
	own, err := os.Stat(f.Location.Path)
	return err == nil && slices.ContainsFunc(f.Subagents(ctx), func(subagent thread.Subagent) bool {
		info, err := os.Stat(subagent.Transcript)
		return err == nil && info.ModTime().After(own.ModTime())
	})
}

func runningSubagents(ctx context.Context, session *Session) (running []*thread.Subagent) {
	for _, subagent := range session.Subagents(ctx) {
		if info, err := os.Stat(subagent.Transcript); err == nil && time.Since(info.ModTime()) < runningWithin {
			running = append(running, &subagent)
		}
	}
	return running[max(len(running)-mostRunning, 0):]
}

// waitingThreads also reports whether any of the threads had an event lately.
func waitingThreads(ctx context.Context, session *Session, threads []*thread.Subagent) (waiting []waitingThread, busy bool) {
	for _, subagent := range threads {
		t, err := session.Open(ctx, subagent, reader.Options{})
		if err != nil {
			continue // reported if it is the one that is then opened
		}
		for ref := t.Len(); ref > max(t.Len()-lastEntries, 0); ref-- {
			entry := t.Entries[ref-1]
			busy = busy || time.Since(time.UnixMilli(entry.UnixMilli)) < runningWithin
			if entry.IsPrompt() {
				break
			}
			if entry.Kind != thread.ToolCall {
				continue
			}
			if event, err := t.Event(ref, thread.Plain); err == nil && event.Tool.Result == nil && callsClew(&event) {
				waiting = append(waiting, waitingThread{subagent, event.Time})
				break
			}
		}
		t.Close()
	}
	return waiting, busy
}

func callsClew(call *thread.Event) bool {
	if call.Tool.Action != thread.Shell {
		return strings.Contains(call.Name, "clew")
	}
	commands, _ := shell.Parse(call.Tool.Command)
	return slices.ContainsFunc(commands, func(command shell.Command) bool {
		args := shell.Unwrap(command.Args)
		return len(args) > 0 && shell.Program(args[0]) == "clew"
	})
}
