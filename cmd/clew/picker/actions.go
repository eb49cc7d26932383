package picker

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"clew/cmd/clew/launch"
	"clew/cmd/clew/settings"
	"clew/format"
	"clew/thread"
)

// act handles the keys that work on a session in both the list and the reading view, and reports
// whether name is one.
func (m *model) act(r *row, name string) bool {
	switch {
	case name == "ctrl+s":
		m.bookmark(r)
	case name == "ctrl+y":
		m.ask("Copy", "", m.copyOptions(r)...)
	case name != "ctrl+r" && name != "ctrl+x":
		return false
	case m.Print:
		m.fail(errors.New("no agent is started while the choice is to be printed"))
	case name == "ctrl+r":
		m.resume(r)
	default:
		m.chooseAgent(r)
	}
	return true
}

func (m *model) bookmark(r *row) {
	add, remove, done := []string{settings.Bookmark}, []string(nil), "Bookmarked."
	if r.bookmarked() {
		add, remove, done = remove, add, "Bookmark removed."
	}
	session := *r.session
	if err := m.Retag(&session, add, remove); err != nil {
		m.fail(err)
		return
	}
	r.session = &session
	m.list.admit()
	m.say(done)
}

func (m *model) copyOptions(r *row) []option {
	var line string
	command, err := launch.Resume(r.found, r.session, launch.Options{})
	if err == nil {
		line = format.LaunchLine(command)
	}
	return []option{
		{"i", "Hex ID", r.session.HexID, func() { m.copy("the Hex ID", r.session.HexID) }},
		{"n", "Native ID", r.session.ID, func() { m.copy("the native ID", format.Line(r.session.ID)) }},
		{"p", "First prompt", r.session.FirstPrompt, func() { m.copyFirstPrompt(r) }},
		{"r", "Resume command", line, func() {
			m.fail(err)
			if err == nil {
				m.copy("the resume command", line)
			}
		}},
	}
}

// copy sets the clipboard by OSC 52. The text is cleaned, since it may be pasted into a terminal.
func (m *model) copy(what, text string) {
	m.command = tea.SetClipboard(format.Clean(text))
	m.say("Copied " + what + ".")
}

// copyFirstPrompt reads the whole prompt, of which a listing has only the start.
func (m *model) copyFirstPrompt(r *row) {
	m.start(&m.copying, 0, func(ctx context.Context, apply applier) error {
		c, err := m.open(ctx, r.found, nil)
		if err != nil {
			return err
		}
		defer c.Close()
		at := slices.IndexFunc(c.Entries, func(e thread.Entry) bool { return e.IsPrompt() && !e.Abandoned })
		if at < 0 {
			return errors.New("this session has no prompt")
		}
		event, err := c.Load(at+1, thread.Plain)
		if err == nil {
			apply(func() { m.copy("the first prompt", event.Text) })
		}
		return err
	})
}

// resume leaves the picker only if the session can be reopened.
func (m *model) resume(r *row) {
	command, err := launch.Resume(r.found, r.session, launch.Options{})
	if err == nil {
		_, err = launch.Check(command)
	}
	m.fail(err)
	if err == nil {
		m.quit(Choice{Action: Resume, Address: r.address()})
	}
}

func (m *model) chooseAgent(r *row) {
	var options []option
	known := launch.Agents(m.Agents)
	for _, name := range known {
		if path, err := exec.LookPath(name); err == nil {
			options = append(options, option{label: name, note: path, do: func() { m.confirmHandoff(r, name) }})
		}
	}
	if len(options) == 0 {
		m.fail(fmt.Errorf("no agent to hand off to is on PATH; clew can start %s", strings.Join(known, ", ")))
		return
	}
	m.ask("Hand off to", "", numbered(options, 1)...)
}

func (m *model) confirmHandoff(r *row, name string) {
	var command thread.Command
	agent, err := launch.AgentNamed(m.Agents, name)
	if err == nil {
		command, err = agent.Start(r.session, "")
	}
	if err == nil {
		_, err = launch.Check(command)
	}
	m.fail(err)
	if err != nil {
		return
	}
	question := fmt.Sprintf("Start %s in %s, and send it the recap of “%s”?", name, m.place(r.session.Project), format.Cut(titleOf(r.session), 60))
	m.ask("Hand off", question,
		option{"n", "No", "", func() {}},
		option{"y", "Yes", "", func() { m.quit(Choice{Action: Handoff, Address: r.address(), Agent: name}) }},
	)
}
