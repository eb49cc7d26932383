//go:build !unix

package claude

import (
	"os"
	"path/filepath"
	"time"
)

func openFolder(path string) (*os.File, error) { return os.Open(path) }

func statIn(dir *os.File, name string) (size int64, modified time.Time, err error) {
	info, err := os.Stat(filepath.Join(dir.Name(), name))
	if err != nil {
		return 0, time.Time{}, err
	}
	return info.Size(), info.ModTime(), nil
}
