package sqlite

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
	driver "modernc.org/sqlite"
)

// useDescriptorLocks ties SQLite's locks to its own descriptors, so that they outlast another source's look
// at the file's head, and pin's.
var useDescriptorLocks = sync.OnceFunc(func() {
	_, _ = driver.OFDLocking(true) // without them, plain locks still work
})

// pin takes the read lock that every SQLite reader holds, under which no client removes its -wal.
func pin(path string) (unpin func(), err error) {
	const sharedFirst, sharedSize = 1<<30 + 2, 510
	if !driver.OFDLockingEnabled() {
		return func() {}, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	err = unix.FcntlFlock(f.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_RDLCK, Start: sharedFirst, Len: sharedSize})
	if err == nil {
		return func() { _ = f.Close() }, nil
	}
	_ = f.Close()
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		return nil, ErrBusy
	}
	return nil, errNoLocks
}
