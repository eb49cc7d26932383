//go:build live

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// settle is the time that a client's terminal needs before it takes keys again.
const settle = 4 * time.Second

// tmux drives the suite's one terminal. A failure shows as a screen that does not change.
func tmux(args ...string) string {
	text, _ := output("tmux", append([]string{"-u", "-L", "live"}, args...)...)
	return text
}

func screen() string {
	return strings.Join(strings.Fields(tmux("capture-pane", "-p")), " ")
}

// openTerminal starts an interactive session, and answers the client's questions as a person would.
func (s *suite) openTerminal() error {
	start := []string{"new-session", "-d", "-x", "160", "-y", "50", "-c", project, "env", s.client.program}
	tmux(slices.Concat(start, s.client.terminal)...)
	ready := eventually(func() bool {
		before := screen()
		time.Sleep(settle)
		for _, d := range s.client.dialogs {
			if strings.Contains(screen(), d.text) {
				tmux(append([]string{"send-keys"}, d.keys...)...)
				return false
			}
		}
		return strings.Contains(before, s.client.ready)
	})
	if !ready {
		return fmt.Errorf("no prompt came: %s", screen())
	}
	return nil
}

func closeTerminal() {
	tmux("kill-server")
	time.Sleep(settle)
}

// enter pastes a line, since a typed "?" or "@" may be a shortcut.
func enter(line string) {
	tmux("set-buffer", line, ";", "paste-buffer", "-p")
	time.Sleep(settle / 2)
	tmux("send-keys", "Enter")
}

// converse enters a turn's prompt and waits for its last reply.
func converse(t *turn) error {
	enter(t.prompt)
	if !eventually(func() bool { return isClosed(t.done) }) {
		return fmt.Errorf("the turn %q did not end: %s", t.prompt, screen())
	}
	time.Sleep(settle)
	return nil
}

func (s *suite) compactByHand() error {
	before := s.model.summariesWritten()
	enter(s.client.compact)
	if !eventually(func() bool { return s.model.summariesWritten() > before }) {
		return fmt.Errorf("%s asked for no summary: %s", s.client.compact, screen())
	}
	time.Sleep(3 * settle)
	return nil
}
