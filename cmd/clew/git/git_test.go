package git

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTracked(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" || runtime.GOOS == "windows" {
		t.Skip("needs git and a POSIX shell")
	}
	root := t.TempDir()
	env := map[string]string{"PATH": os.Getenv("PATH"), "HOME": t.TempDir()}
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `
		git init -q . && git init -q inner
		touch 'é "a".txt' loose.txt inner/b.txt && git add 'é "a".txt' && git -C inner add b.txt
		printf '#!/bin/sh\ntouch "%s/started"\n' "$PWD" > monitor && chmod +x monitor
		git config core.fsmonitor "$PWD/monitor" && git config core.pager "$PWD/monitor"
		git ls-files > /dev/null && rm started # plain git does start it
		mkdir -p broken && echo nonsense > broken/.git`)
	setUp.Dir, setUp.Env = root, []string{"PATH=" + env["PATH"], "HOME=" + env["HOME"]}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	want := map[string]bool{root + `/é "a".txt`: true, root + "/inner/b.txt": true, root + "/loose.txt": false, root + "/gone/c.txt": false}
	paths := []string{root + "/broken/d.txt"}
	for path := range want {
		paths = append(paths, path)
	}
	got, err := Tracked(t.Context(), paths, func(name string) string { return env[name] })
	if !maps.Equal(got, want) || err == nil || !strings.Contains(err.Error(), "broken it says: fatal") {
		t.Errorf("got %v, %v; want %v and the broken repository's error", got, err, want)
	}
	if _, err := os.Stat(filepath.Join(root, "started")); err == nil {
		t.Error("the repository's configuration started a program")
	}
}
