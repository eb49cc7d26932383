package reader

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"clew/reader/jsonl"
	"clew/thread"
)

// Unreadable returns the warning for a file, folder or database that could not be read.
func Unreadable(path string, err error) thread.Warning {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		path, err = onPath.Path, onPath.Err
	}
	return thread.Warning{Code: thread.WarnUnreadable, Path: path, Message: "cannot read it: " + err.Error()}
}

// ReadDir lists a folder in order of name. A folder that does not exist is empty; one that cannot
// be read is reported to warn.
func ReadDir(dir string, warn Warn) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		warn(Unreadable(dir, err))
	}
	return entries
}

// Ignore is the Warn of a caller for whom another step reports the same trouble.
func Ignore(thread.Warning) {}

// ScreenFiles reports whether the prefilter accepts any of the files, packed or not.
func ScreenFiles(ctx context.Context, filter Prefilter, paths []string) (bool, error) {
	for _, path := range paths {
		if found, err := jsonl.Contains(ctx, path, filter); found || err != nil {
			return found, err
		}
	}
	return false, nil
}
