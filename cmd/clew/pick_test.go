//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"clew/format"
)

// A pane is a real terminal, in a tmux server of its own, where a shell line runs in a project
// with two sessions. The agents on its PATH are stand-ins that print their arguments.
type pane struct {
	t            *testing.T
	tmux         []string
	alpha, bravo *transcript
	scratch      string
}

func newPane(t *testing.T, script string) *pane {
	t.Parallel()
	scratch, err := os.MkdirTemp("", "pick") // short, for the socket
	if err == nil {
		scratch, err = filepath.EvalSymlinks(scratch)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(scratch) })
	p := &pane{t: t, scratch: scratch, tmux: []string{needProgram(t, "tmux"), "-u", "-f", os.DevNull, "-S", filepath.Join(scratch, "socket")}}
	p.alpha, p.bravo = newTranscript(t, scratch, 1, scratch), newTranscript(t, scratch, 2, scratch)
	p.alpha.prompt("Alpha 日本語 \x1b]2;owned\a work")
	p.alpha.reply("Done.")
	p.bravo.prompt("Bravo work")
	for _, name := range []string{"claude", "codex", "tmux"} {
		standIn := "#!/bin/sh\necho \"$PWD $*\" >" + format.Quote(filepath.Join(scratch, name+".ran")) + "\n"
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(standIn), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	path := scratch + ":" + filepath.Dir(needProgram(t, "clew"))
	stty := format.Quote(needProgram(t, "stty"))
	script = "before=$(" + stty + " -g); " + script + `; status=$?; [ "$before" = "$(` + stty + ` -g)" ] && echo "restored, exit $status"; read -r _`
	p.run("start-server", ";", "set", "-g", "set-clipboard", "on", ";", "new-session", "-d", "-x", "80", "-y", "24", "-c", scratch,
		needProgram(t, "env"), "-i", "HOME="+scratch, "PATH="+path, "TERM=tmux-256color", "TMUX=stand-in", "/bin/sh", "-c", script)
	t.Cleanup(func() { p.run("kill-server") })
	return p
}

func (p *pane) run(args ...string) string {
	p.t.Helper()
	command := exec.Command(p.tmux[0], append(p.tmux[1:], args...)...)
	command.Env = []string{"HOME=" + p.scratch, "LC_ALL=C.UTF-8"}
	out, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %s: %v: %s", args, err, out)
	}
	return string(out)
}

// await polls what a tmux command prints until it holds a text.
func (p *pane) await(text string, args ...string) {
	p.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(p.run(args...), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never saw %q in\n%s", text, p.run(args...))
		}
	}
}

// sees waits for a text on the screen, and then presses keys.
func (p *pane) sees(text string, keys ...string) {
	p.t.Helper()
	p.await(text, "capture-pane", "-p")
	if len(keys) > 0 {
		p.run(append([]string{"send-keys"}, keys...)...)
	}
}

// ran returns the directory and the arguments that a stand-in was started with, or "".
func (p *pane) ran(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.scratch, name+".ran"))
	return string(text)
}

func TestPickerOpensBareAndCancels(t *testing.T) {
	p := newPane(t, "clew")
	p.sees("Request  Alpha 日本語 ␛]2;owned␇ work")
	p.run("resize-window", "-x", "150", "-y", "30")
	p.sees("│ Request  Alpha", "C-y", "i")
	p.await(p.alpha.hexID(), "list-buffers")
	p.sees("Copied the Hex ID.", "Escape")
	p.sees("restored, exit 130")
	if state := p.run("display", "-p", "#{alternate_on} #{cursor_flag} #{pane_title}"); !strings.HasPrefix(state, "0 1 ") || strings.Contains(state, "owned") {
		t.Errorf("the terminal was left as %q", state)
	}
	if p.ran("tmux") != "" {
		t.Error("the picker started tmux")
	}
}

func TestPickerComposes(t *testing.T) {
	p := newPane(t, `clew read "$(clew pick --print </dev/null)"`)
	p.sees("2 sessions", "brvo", "Enter")
	p.sees(`hexId: "` + p.bravo.hexID())
	p.sees("restored, exit 0")
}

func TestPickerResumes(t *testing.T) {
	p := newPane(t, "clew pick bravo")
	p.sees("▌ Bravo work", "C-r")
	p.sees("restored, exit 0")
	if got, want := p.ran("claude"), p.scratch+" --resume "+p.bravo.id+"\n"; got != want {
		t.Errorf("claude got %q, want %q", got, want)
	}
}

func TestPickerHandsOffOnlyWhenConfirmed(t *testing.T) {
	p := newPane(t, "clew pick bravo")
	p.sees("▌ Bravo work", "C-x", "2")
	p.sees("Start codex in", "Enter")
	p.sees("enter read", "C-x", "2")
	p.sees("Start codex in")
	if p.ran("codex") != "" {
		t.Error("codex started unconfirmed")
	}
	p.sees("Yes", "y")
	p.sees("restored, exit 0")
	if got := p.ran("codex"); !strings.Contains(got, "Take over the work") || !strings.Contains(got, "Bravo work") {
		t.Errorf("codex got %q", got)
	}
}

func TestPickerBookmarksWithATag(t *testing.T) {
	p := newPane(t, "clew; clew sessions --tag bookmark")
	p.sees("2 sessions", "Down", "C-s")
	p.sees("★ Bravo", "C-c")
	p.sees(p.bravo.hexID() + "  Bravo work  bookmark")
}

func TestPickerSearchesWithTheCache(t *testing.T) {
	p := newPane(t, "CLEW_CACHE=1 clew; clew cache status")
	p.sees("2 sessions", "done.")
	p.sees("assistant: Done.", "C-c")
	p.sees("2 current")
}

func TestPickerColours(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d+;)*3[0-8][;m]`)
	for script, want := range map[string]bool{"clew": true, "NO_COLOR=1 clew": false} {
		t.Run(script, func(t *testing.T) {
			p := newPane(t, script)
			p.sees("Request  Alpha")
			if colour.MatchString(p.run("capture-pane", "-p", "-e")) != want {
				t.Errorf("colour is %t", !want)
			}
		})
	}
}

func TestPickerRestoresTheTerminalWhenTerminated(t *testing.T) {
	p := newPane(t, `/bin/sh -c 'echo $$ >pid; exec clew'`)
	p.sees("2 sessions")
	if out, err := exec.Command("/bin/sh", "-c", `kill "$(cat "$0"/pid)"`, p.scratch).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	p.sees("restored, exit 130")
}

func TestBareClewListsWhereThePickerWouldBeInTheWay(t *testing.T) {
	for script, want := range map[string]string{
		"clew --limit 1": "Hex ID", "clew </dev/null": "Hex ID", "TERM=dumb clew": "Hex ID", "CLAUDE_CODE_SESSION_ID=x clew": "Hex ID", "clew -f ndjson": "hexId",
	} {
		t.Run(script, func(t *testing.T) {
			p := newPane(t, script)
			p.sees("restored, exit 0")
			p.sees(want)
		})
	}
}
