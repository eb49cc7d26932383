package main

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite"
)

// A home is a folder that stands for a user's, with some agents' stores in it.
type home struct {
	name, dir string
	scripts   bool // dir holds SQL scripts, whose first lines say where each database belongs
}

// fileTime is that of every copied file, since some sessions have no other.
var fileTime = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// findHomes lists the fixture homes of a repository, then each folder called "home" below the
// others. A fixture home is named for its package, and another for the two folders above it.
func findHomes(repo string, others []string) ([]home, error) {
	homes := []home{
		{name: "demo", dir: filepath.Join(repo, "testdata", "demo")},
		{name: "databases", dir: filepath.Join(repo, "testdata", "databases"), scripts: true},
	}
	fixtures, err := foldersCalledHome(filepath.Join(repo, "reader"))
	if err != nil {
		return nil, err
	}
	for _, dir := range fixtures {
		homes = append(homes, home{name: ancestorName(dir, 2), dir: dir})
	}
	for _, other := range others {
		dirs, err := foldersCalledHome(other)
		if err != nil {
			return nil, err
		}
		if len(dirs) == 0 {
			return nil, fmt.Errorf("no folder called home below %s", other)
		}
		for _, dir := range dirs {
			homes = append(homes, home{name: ancestorName(dir, 2) + "/" + ancestorName(dir, 1), dir: dir})
		}
	}
	return homes, nil
}

func foldersCalledHome(root string) (dirs []string, err error) {
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || entry.Name() != "home" {
			return err
		}
		dirs = append(dirs, filepath.Clean(path))
		return fs.SkipDir
	})
	return dirs, err
}

func ancestorName(path string, levels int) string {
	for range levels {
		path = filepath.Dir(path)
	}
	return filepath.Base(path)
}

// copyInto returns a copy of the home below parent. The copy is named for its content and reused,
// so that the paths in the output, and the tokens that they cost, are the same on every run.
func (h home) copyInto(parent string) (string, error) {
	hash, err := hashTree(h.dir)
	if err != nil {
		return "", err
	}
	dir, err := filepath.Abs(filepath.Join(parent, hash))
	if err != nil || exists(dir) {
		return dir, err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(parent, "draft")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := h.fill(draft); err != nil {
		return "", err
	}
	err = os.Rename(draft, dir)
	if exists(dir) { // another run may have made it meanwhile
		return dir, nil
	}
	return "", err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (h home) fill(dir string) (err error) {
	if h.scripts {
		err = buildDatabases(h.dir, dir)
	} else {
		err = os.CopyFS(dir, os.DirFS(h.dir))
	}
	if err != nil {
		return err
	}
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		return os.Chtimes(path, fileTime, fileTime)
	})
}

func buildDatabases(scripts, dir string) error {
	names, err := filepath.Glob(filepath.Join(scripts, "*.sql"))
	if err != nil {
		return err
	}
	for _, name := range names {
		script, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		place, _, _ := strings.Cut(strings.TrimPrefix(string(script), "-- "), "\n")
		if err := buildDatabase(filepath.Join(dir, place), string(script)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func buildDatabase(path, script string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	_, err = db.Exec("PRAGMA journal_mode=WAL;" + script)
	return errors.Join(err, db.Close())
}

// hashTree sums the names and the contents of the files below a folder.
func hashTree(dir string) (string, error) {
	var listing []byte
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		hash, err := hashFile(filepath.Join(dir, name))
		listing = fmt.Appendln(listing, name, hash)
		return err
	})
	return hashOf(listing), err
}

func hashFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	return hashOf(data), err
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}
