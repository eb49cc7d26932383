package hook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"clew/reader"
	"clew/reader/ownfile"
	"clew/thread"
)

// markers are the empty files by which one hook of a session tells a later one of a compaction.
// Hooks of parallel calls run at once, so each claim is one atomic operation on a file.
type markers struct {
	prefix string // of their paths
}

// The names of markers. One more, named by its ref, stands for each compaction that had its recap.
const (
	owed    = "owed"    // a compaction has begun
	watched = "watched" // only the transcript shows this session's compactions
)

// keepFor is the age at which a marker is deleted. At worst its session then gets a recap twice.
const keepFor = 30 * 24 * time.Hour

func markersOf(env reader.Env, session string) (markers, error) {
	prefix, err := ownfile.In(env.DataHome(), "hooks", thread.HexID(session)+".")
	return markers{prefix}, err
}

func (m markers) has(name string) bool {
	_, err := os.Stat(m.prefix + name)
	return err == nil
}

// take removes a marker, and reports whether it was there.
func (m markers) take(name string) bool { return os.Remove(m.prefix+name) == nil }

// setFirst sets a marker, and reports whether it was the first to.
func (m markers) setFirst(name string) bool { return ownfile.Create(m.prefix+name, nil) == nil }

func (m markers) set(name string) error {
	err := ownfile.Create(m.prefix+name, nil)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	deleteOld(filepath.Dir(m.prefix))
	return err
}

// deleteOld does what it can: a marker that stays costs nothing but its name.
func deleteOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
