package picker

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"clew/cmd/clew/settings"
	"clew/reader"
	"clew/reader/agents"
	"clew/reader/catalog"
	"clew/thread"
)

const (
	demo     = "../../../testdata/demo"
	payments = "/home/dev/code/payments"
)

// A sitting is a model without a terminal.
type sitting struct {
	*model
	t     *testing.T
	inbox chan tea.Msg
}

func sit(t *testing.T, home, dir string, change ...func(*Options)) *sitting {
	home, _ = filepath.Abs(home)
	labels := filepath.Join(t.TempDir(), "labels.json")
	options := Options{
		Catalog: &catalog.Catalog{Sources: agents.Builtin(), Env: reader.Env{Home: home, OS: "linux"}, Dir: dir, Warn: reader.Ignore},
		Retag: func(s *thread.Session, add, remove []string) (err error) {
			s.Tags, err = settings.Retag(labels, s, add, remove)
			return err
		},
	}
	for _, c := range change {
		c(&options)
	}
	s := &sitting{model: newModel(t.Context(), options), t: t, inbox: make(chan tea.Msg, 1<<12)}
	s.post = func(msg tea.Msg) { s.inbox <- msg }
	s.now = func() time.Time { return time.Date(2026, 3, 12, 12, 0, 0, 0, time.UTC) }
	t.Cleanup(s.stopJobs)
	s.load()
	s.settle()
	return s
}

// settle lets all jobs end, and those that they lead to.
func (s *sitting) settle() {
	for s.workers.Wait(); len(s.inbox) > 0; s.workers.Wait() {
		s.Update(<-s.inbox)
	}
}

// send presses named keys and types any other text, without waiting for what that starts.
func (s *sitting) send(keys ...string) {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "down": tea.KeyDown, "right": tea.KeyRight, "backspace": tea.KeyBackspace}
	for _, key := range keys {
		if code, ok := named[key]; ok {
			s.Update(tea.KeyPressMsg{Code: code})
		} else if letter, ok := strings.CutPrefix(key, "^"); ok {
			s.Update(tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
		} else {
			for _, r := range key {
				s.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
}

func (s *sitting) keys(keys ...string) *sitting {
	for _, key := range keys {
		s.send(key)
		s.settle()
		s.View()
	}
	return s
}

func (s *sitting) screen() string { return ansi.Strip(s.View().Content) }

// shows checks that the screen holds each text, or lacks one that begins with "!".
func (s *sitting) shows(wanted ...string) {
	s.t.Helper()
	for _, text := range wanted {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(s.screen(), text) == absent {
			s.t.Errorf("holding %q is %t:\n%s", text, absent, s.screen())
		}
	}
}

// lists checks the rows by the first words of their titles.
func (s *sitting) lists(want ...string) {
	s.t.Helper()
	var got []string
	for _, r := range s.list.shown {
		got = append(got, strings.Fields(r.session.Title)[0])
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the rows are %q, want %q", got, want)
	}
}

// write adds a Claude Code session whose messages alternate, the user's first. A fork repeats the
// ids of its parent's messages.
func write(t *testing.T, home, id, forkedFrom, cwd string, messages ...string) {
	var text []byte
	var parent any
	for i, message := range messages {
		role, uuid := []string{"user", "assistant"}[i%2], fmt.Sprintf("%d-%x", i, thread.HexID(message))
		line, _ := json.Marshal(map[string]any{
			"type": role, "uuid": uuid, "parentUuid": parent, "cwd": cwd, "sessionId": id, "gitBranch": cwd,
			"forkedFrom": map[string]string{"sessionId": forkedFrom}, "timestamp": time.Date(2026, 3, 1, 9, i, 0, 0, time.UTC),
			"message": map[string]any{"role": role, "content": []map[string]string{{"type": "text", "text": message}}},
		})
		text, parent = append(append(text, line...), '\n'), uuid
	}
	dir := filepath.Join(home, ".claude", "projects", "p")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, id+".jsonl"), text, 0o600); err != nil {
		t.Fatal(err)
	}
}

func id(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }
