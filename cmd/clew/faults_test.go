//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
)

// asUser runs work without root's right to read and write everything.
func asUser(t *testing.T, work func()) {
	const nobody = 65534
	if os.Geteuid() == 0 {
		if err := syscall.Seteuid(nobody); err != nil {
			t.Skip("permissions do not bind root, and it cannot become another user:", err)
		}
		defer func() { succeed(t, syscall.Seteuid(0)) }()
	}
	work()
}

// Times and sizes end the rows of a listing, and change with any file.
var rowEnds = regexp.MustCompile(`(?m) [0-9-]{10} [0-9:]{5} +[0-9.]+ \w*B$|^-.*`)

// lacking returns a line of want that got does not have, or "".
func lacking(got, want string) string {
	got = strings.Join(strings.Fields(got), " ")
	for line := range strings.Lines(rowEnds.ReplaceAllString(want, "")) {
		if !strings.Contains(got, strings.Join(strings.Fields(line), " ")) {
			return line
		}
	}
	return ""
}

// A fault takes the place of a file or folder.
type fault struct {
	name    string
	folders bool // it applies to them too
	put     func(path string, wasFolder bool) error
}

func holding(content string) func(string, bool) error {
	return func(path string, _ bool) error { return os.WriteFile(path, []byte(content), 0o644) }
}

const tooDeep = "nested too deep"

var faults = []fault{
	{"a named pipe", false, func(path string, _ bool) error { return syscall.Mkfifo(path, 0o644) }},
	{"a device", false, func(path string, _ bool) error { return os.Symlink("/dev/zero", path) }},
	{"a looping link", true, func(path string, _ bool) error { return os.Symlink(path, path) }},
	{"forbidden", true, func(path string, wasFolder bool) error {
		if wasFolder {
			return os.Mkdir(path, 0)
		}
		return os.WriteFile(path, []byte("{}"), 0)
	}},
	{tooDeep, false, holding(`{"messages":` + deepJSON + "}\n")},
}

// Each file and folder of each home is replaced in turn. A command then either gives its whole
// answer or says on standard error that it could not.
func TestNothingUnreadableIsPassedOverInSilence(t *testing.T) {
	// Recursion through all that is nested too deep would overflow this.
	defer debug.SetMaxStack(debug.SetMaxStack(4 << 20))
	eachHome(t, func(t *testing.T, home string) {
		var whole []outcome
		for _, args := range surveys {
			whole = append(whole, clewIn(home, args...))
		}
		if whole[everyEvent].status != exitDone {
			t.Fatalf("the home has no events: %+v", whole[everyEvent])
		}
		aside := filepath.Join(t.TempDir(), "aside")
		for _, path := range pathsIn(t, home) {
			info, err := os.Stat(path)
			succeed(t, err)
			succeed(t, os.Rename(path, aside))
			for _, fault := range faults {
				if info.IsDir() && !fault.folders || fault.name == tooDeep && !strings.Contains(filepath.Ext(path), "json") {
					continue
				}
				succeed(t, fault.put(path, info.IsDir()))
				asUser(t, func() {
					if trouble := dishonesty(home, whole, fault.name == tooDeep); trouble != "" {
						t.Errorf("%s is %s: %s", path[len(home):], fault.name, trouble)
					}
				})
				succeed(t, os.Remove(path))
			}
			succeed(t, os.Rename(aside, path))
		}
	})
}

// dishonesty says what is wrong with the surveys of a home that has a fault, or "". Damage within
// a file need only be reported by the search that opens it.
func dishonesty(home string, whole []outcome, within bool) string {
	lostEvents := false
	for i, args := range surveys {
		got := clewIn(home, args...)
		lost := lacking(got.stdout, whole[i].stdout)
		complains := strings.Contains(got.stderr, "Error:") || strings.Contains(got.stderr, "Warning:") && got.stderr != whole[i].stderr
		switch {
		case strings.Contains(got.stderr, "a fault in clew"):
			return got.stderr
		case within && i != everyEvent:
		case lost != "" && !complains:
			return fmt.Sprintf("%q lost in silence: %s", args, lost)
		case lostEvents && got.status == exitNothing:
			return fmt.Sprintf("%q exits as if there were nothing to find", args)
		}
		lostEvents = lostEvents || i == everyEvent && strings.Count(got.stdout, "\n") < strings.Count(whole[i].stdout, "\n")
	}
	return ""
}

func TestAMalformedSidecarIsReported(t *testing.T) {
	for source, name := range map[string]string{
		"copilot": ".copilot/session-state/kiln-main/workspace.yaml",
		"codex":   ".codex/session_index.jsonl",
		"cursor":  ".cursor/chats/0/typed/prompt_history.json",
		"vscode":  ".config/Code/User/workspaceStorage/a1/workspace.json",
	} {
		home := t.TempDir()
		copyOf("../../reader/agents/"+source+"/testdata/home")(t, home)
		succeed(t, os.WriteFile(filepath.Join(home, name), []byte("name: [cut\n"), 0o600))
		if got := clewIn(home, "sessions", "--all"); got.status != exitDone || !strings.Contains(got.stderr, filepath.Base(name)) {
			t.Errorf("%s: %+v", source, got)
		}
	}
}
