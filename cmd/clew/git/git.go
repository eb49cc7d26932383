// Package git asks git which files it tracks. The repository may be anyone's, so git runs by
// argument list, reads only the index, and has every setting by which it could start another
// program overridden.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const timeout = 20 * time.Second

// Tracked says of each path whether git tracks it. A path that git could not be asked about is left
// out, and the error gives the first cause.
func Tracked(ctx context.Context, paths []string, getenv func(string) string) (tracked map[string]bool, failure error) {
	tracked = map[string]bool{}
	indexes := map[string]map[string]bool{}
	for _, path := range paths {
		root, inside, ok := locate(path)
		if !ok {
			failure = cmp.Or(failure, fmt.Errorf("%s is in no git repository on this machine", filepath.Dir(path)))
			continue
		}
		index, asked := indexes[root]
		if !asked {
			var err error
			index, err = listIndex(ctx, root, getenv)
			indexes[root], failure = index, cmp.Or(failure, err)
		}
		if index != nil {
			tracked[path] = index[inside]
		}
	}
	return tracked, failure
}

// locate returns the innermost work tree that holds a path, and the path within it.
func locate(path string) (root, inside string, ok bool) {
	if !filepath.IsAbs(path) {
		return "", "", false
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	for root = filepath.Dir(path); ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			inside, err = filepath.Rel(root, path)
			return root, filepath.ToSlash(inside), err == nil
		}
		if root == filepath.Dir(root) {
			return "", "", false
		}
	}
}

func listIndex(ctx context.Context, root string, getenv func(string) string) (map[string]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// Reading the index can start a file monitor, a hook, or for a partial clone a fetch.
	git := exec.CommandContext(ctx, "git", "--no-pager", "--no-optional-locks", "-C", root,
		"-c", "core.fsmonitor=", "-c", "core.hooksPath="+os.DevNull, "ls-files", "-z", "--cached", "--full-name")
	git.Env = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}
	for _, name := range []string{"PATH", "HOME", "XDG_CONFIG_HOME", "USERPROFILE", "SYSTEMROOT"} {
		if value := getenv(name); value != "" {
			git.Env = append(git.Env, name+"="+value)
		}
	}
	git.WaitDelay = time.Second
	out, err := git.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		first, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		return nil, fmt.Errorf("in %s it says: %s", root, first)
	} else if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("it is not on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("in %s: %w", root, cmp.Or(ctx.Err(), err))
	}
	index := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		index[name] = true
	}
	return index, nil
}
