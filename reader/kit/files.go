// Package kit holds what every agent's reader would otherwise write again.
package kit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"clew/reader"
	"clew/reader/jsonl"
)

// IsMissing reports whether an error says that nothing is at a path, or that a file stands in
// place of its folder.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// ReadDir lists a folder in order of name. A folder that does not exist is empty; one that cannot
// be read is reported to warn.
func ReadDir(dir string, warn reader.Warn) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil && !IsMissing(err) {
		warn(reader.Unreadable(dir, err))
	}
	return entries
}

// ScreenFiles reports whether the prefilter accepts any of the files, packed or not.
func ScreenFiles(ctx context.Context, filter reader.Prefilter, paths []string) (bool, error) {
	for _, path := range paths {
		if found, err := jsonl.Contains(ctx, path, filter); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// Existing returns the paths under which those of the files that exist are found, plain or packed.
func Existing(plainPaths ...string) (paths []string) {
	for _, plain := range plainPaths {
		if path, found := jsonl.Locate(plain); found {
			paths = append(paths, path)
		}
	}
	return paths
}

// FileLocation returns the stub of a session that is one file, and the file's size. A file that is
// gone has no time and no size, and is reported when it is read.
func FileLocation(id, path string) (reader.Location, int64) {
	info, err := os.Stat(path)
	if err != nil {
		return reader.Location{ID: id, Path: path}, 0
	}
	return reader.Location{ID: id, Path: path, Modified: info.ModTime()}, info.Size()
}

// Head returns the start of a file, unpacked and without leading space: enough to tell its format.
func Head(path string) (string, error) {
	f, err := jsonl.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	head, err := io.ReadAll(io.NewSectionReader(f, 0, 64<<10))
	return strings.TrimLeft(string(head), "\uFEFF \t\r\n"), err
}
