package sqlite

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	magic         = "SQLite format 3\x00"
	versionOffset = 18 // of the header's byte that is 2 in WAL mode
)

// Is reports whether path is a regular file that starts as a SQLite database does.
func Is(path string) bool {
	d, err := openDescriptor(path)
	if err != nil {
		return false
	}
	defer d.release()
	header, _ := d.header()
	return bytes.HasPrefix(header, []byte(magic))
}

// Files returns the files that hold the rows of the database at path: itself and any -wal.
func Files(path string) []string {
	if found, err := statFiles(path); err == nil && found.wal != nil {
		return []string{path, found.path + "-wal"}
	}
	return []string{path}
}

// statRegular refuses pipes and devices, on which opening or reading may never end.
func statRegular(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errNotFile}
	}
	return info, err
}

// files is the state of a database's files at one moment. Those that are absent are nil.
type files struct {
	path                    string // absolute and without links, since the other files lie beside the real one
	main, wal, shm, journal fs.FileInfo
}

func statFiles(path string) (files, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return files{}, err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return files{}, err
		}
	}
	found := files{path: path}
	found.main, err = statRegular(path)
	if err != nil {
		return files{}, err
	}
	for suffix, info := range map[string]*fs.FileInfo{"-wal": &found.wal, "-shm": &found.shm, "-journal": &found.journal} {
		*info, err = statRegular(path + suffix)
		if err != nil && !os.IsNotExist(err) {
			return files{}, err
		}
	}
	return found, nil
}

// shared reports whether the files through which WAL connections cooperate are there. Beside an
// empty database they do not count, since SQLite would delete the -wal.
func (f files) shared() bool { return f.wal != nil && f.shm != nil && f.main.Size() > 0 }

func (f files) onlyCopyWorks() bool {
	return f.wal != nil && f.shm == nil && f.wal.Size() > 0 && f.main.Size() > 0
}

// current reports whether nothing has been written since f was taken.
func (f files) current() bool {
	now, err := statFiles(f.path)
	return err == nil && f.equal(now)
}

func (f files) equal(g files) bool {
	sameContent := unchanged(f.main, g.main) && unchanged(f.wal, g.wal) && unchanged(f.journal, g.journal)
	return sameContent && (f.shm == nil) == (g.shm == nil)
}

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
