package ownfile

import (
	"errors"
	"path/filepath"
)

// ErrNoHome says that there is nowhere to keep clew's own files.
var ErrNoHome = errors.New("HOME is not set, so clew has no folder for its own files")

// In returns the path of one of clew's files, given the platform's folder for files of its kind,
// such as reader.Env.DataHome.
func In(platformDir string, name ...string) (string, error) {
	if !filepath.IsAbs(platformDir) {
		return "", ErrNoHome
	}
	return filepath.Join(append([]string{platformDir, "clew"}, name...)...), nil
}
