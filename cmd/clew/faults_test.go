//go:build unix

package main

import (
	"os"
	"path/filepath"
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

// lacking returns a line of want that got does not have, or "".
func lacking(got, want string) string {
	got = strings.Join(strings.Fields(got), " ")
	for line := range strings.Lines(want) {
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
	{"nested too deep", false, holding(`{"messages":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}\n")},
}

// Each file and folder of each home is replaced in turn. A command then either gives its whole
// answer or says on standard error that it could not.
func TestNothingUnreadableIsPassedOverInSilence(t *testing.T) {
	// Recursion through all that is nested too deep would overflow this.
	defer debug.SetMaxStack(debug.SetMaxStack(8 << 20))
	eachHome(t, func(t *testing.T, home string) {
		var whole []outcome
		for _, args := range surveys {
			whole = append(whole, clewIn(home, args...))
		}
		if whole[1].status != exitDone {
			t.Fatalf("the home has no events: %+v", whole[1])
		}
		aside := filepath.Join(t.TempDir(), "aside")
		for _, path := range pathsIn(t, home) {
			info, err := os.Stat(path)
			succeed(t, err)
			succeed(t, os.Rename(path, aside))
			for _, fault := range faults {
				if info.IsDir() && !fault.folders || filepath.Base(path) == ".project_root" && fault.name == "nested too deep" {
					continue
				}
				succeed(t, fault.put(path, info.IsDir()))
				asUser(t, func() {
					for i, args := range surveys {
						got := clewIn(home, args...)
						if trouble := dishonesty(got, whole[i]); trouble != "" {
							t.Errorf("%s is %s: %s %s: %s", path[len(home):], fault.name, args[0], args[len(args)-1], trouble)
						}
					}
				})
				succeed(t, os.Remove(path))
			}
			succeed(t, os.Rename(aside, path))
		}
	})
}

// dishonesty says what is wrong with the outcome of a command on a damaged home, or "".
func dishonesty(got, whole outcome) string {
	lost := lacking(got.stdout, whole.stdout)
	complains := strings.Contains(got.stderr, "Error:") || strings.Contains(got.stderr, "Warning:") && got.stderr != whole.stderr
	switch {
	case strings.Contains(got.stderr, "a fault in clew"):
		return got.stderr
	case lost != "" && !complains:
		return "lost in silence: " + lost
	case got.status == exitNothing && whole.status == exitDone:
		return "it exits as if there were nothing to find: " + got.stderr
	}
	return ""
}
