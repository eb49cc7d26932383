package sqlite

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"clew/reader/disk"
)

// A process loses its POSIX locks on a file when it closes any descriptor of that file. So ours,
// through which the header is read, stays open for as long as a connection may hold a lock.
type descriptor struct {
	file  *os.File
	info  fs.FileInfo
	users int
}

var descriptors struct {
	sync.Mutex
	open []*descriptor
}

func openDescriptor(path string) (*descriptor, error) {
	info, err := statRegular(path)
	if err != nil {
		return nil, err
	}
	descriptors.Lock()
	defer descriptors.Unlock()
	for _, d := range descriptors.open {
		if os.SameFile(d.info, info) {
			d.users++
			return d, nil
		}
	}
	file, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	d := &descriptor{file, info, 1}
	descriptors.open = append(descriptors.open, d)
	return d, nil
}

func (d *descriptor) release() {
	descriptors.Lock()
	defer descriptors.Unlock()
	d.users--
	if d.users == 0 {
		_ = d.file.Close()
		descriptors.open = slices.DeleteFunc(descriptors.open, func(other *descriptor) bool { return other == d })
	}
}

func (d *descriptor) header() ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(d.file, 0, versionOffset+1))
}

// recentlyRead is the databases that were read last, the latest at the end. Some clients keep one for
// each session, and their idle connections would use up the process's descriptors.
var recentlyRead struct {
	sync.Mutex
	dbs []*DB
}

func noteIdle(db *DB) {
	const most = 6
	recentlyRead.Lock()
	defer recentlyRead.Unlock()
	recentlyRead.dbs = append(slices.DeleteFunc(recentlyRead.dbs, func(other *DB) bool { return other == db }), db)
	if len(recentlyRead.dbs) > most {
		recentlyRead.dbs[0].Close()
		recentlyRead.dbs = slices.Delete(recentlyRead.dbs, 0, 1)
	}
}
