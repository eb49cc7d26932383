package manifest

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

func segments(pattern string) []string {
	return slices.DeleteFunc(strings.Split(filepath.ToSlash(pattern), "/"), func(s string) bool { return s == "" || s == "." })
}

// glob returns the files and folders below root that a pattern matches, each folder's own before
// those of its subfolders. A packed file matches by its plain name, unless that file is there too.
// "**" follows no link, and so no loop.
func glob(ctx context.Context, root, pattern string, warn reader.Warn) (matches []string) {
	// rests are what remains of the pattern, in each way of matching the path so far.
	var walk func(dir string, rests []int)
	parts := segments(pattern)
	if len(parts) > 0 && parts[len(parts)-1] == "**" {
		parts = append(parts, "*")
	}
	walk = func(dir string, rests []int) {
		var below []func()
		taken := map[string]bool{}
		for _, entry := range kit.ReadDir(dir, warn) {
			name, plain := filepath.Join(dir, entry.Name()), jsonl.PlainName(entry.Name())
			next, whole := advance(parts, rests, entry)
			if whole && !taken[plain] {
				matches, taken[plain] = append(matches, name), true
			}
			if len(next) > 0 && (entry.IsDir() || entry.Type()&fs.ModeSymlink != 0) {
				below = append(below, func() { walk(name, next) })
			}
		}
		for i := 0; i < len(below) && ctx.Err() == nil; i++ {
			below[i]()
		}
	}
	walk(root, []int{0})
	return matches
}

// advance matches an entry against the parts at rests. It returns the parts that what lies within
// the entry may match, and whether the entry matches the last.
func advance(parts []string, rests []int, entry fs.DirEntry) (next []int, whole bool) {
	for _, at := range rests {
		for ; at < len(parts) && parts[at] == "**"; at++ {
			if entry.IsDir() {
				next = append(next, at)
			}
		}
		if at == len(parts) {
			continue
		}
		asNamed, _ := path.Match(parts[at], entry.Name())
		if at == len(parts)-1 {
			asPlain, _ := path.Match(parts[at], jsonl.PlainName(entry.Name()))
			whole = whole || asNamed || asPlain
		} else if asNamed {
			next = append(next, at+1)
		}
	}
	slices.Sort(next)
	return slices.Compact(next), whole
}

// confined returns the path of what a manifest names below a root. It is false if nothing is
// there, or if a link leads out of the root, which is reported.
func confined(root, name string, warn reader.Warn) (string, bool) {
	path := filepath.Join(root, name)
	if packed, found := jsonl.Locate(path); found {
		path = packed
	}
	target, err := filepath.EvalSymlinks(path)
	if err == nil && !slices.ContainsFunc(catalog.Spellings(root), func(dir string) bool { return thread.Within(target, dir) }) {
		err = errors.New("a link leads out of the manifest's root")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warn(reader.Unreadable(path, err))
	}
	return path, err == nil
}
