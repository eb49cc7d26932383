//go:build !unix

package jsonl

import (
	"io/fs"
	"os"
	"time"

	"clew/reader/disk"
)

func openUnchecked(path string) (*os.File, error) { return disk.Open(path) }

func openDisk(path string) (file diskFile, size int64, modified time.Time, err error) {
	opened, err := openUnchecked(path)
	if err != nil {
		return nil, 0, modified, err
	}
	info, err := opened.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	if err != nil {
		_ = opened.Close()
		return nil, 0, modified, err
	}
	return opened, info.Size(), info.ModTime(), nil
}
