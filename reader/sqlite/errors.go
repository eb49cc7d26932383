package sqlite

import (
	"errors"

	driver "modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"clew/reader"
	"clew/thread"
)

// ErrBusy says that a database stayed locked, or never held still for long enough to be read.
var ErrBusy = errors.New("another program keeps the database locked; try again")

var (
	errChanged = errors.New("the database changed while it was read")
	errNoLocks = errors.New("the file system has no locks")
	errNotFile = errors.New("not a regular file")
)

// Warning returns the warning for an error of Read.
func Warning(path string, err error) thread.Warning {
	if errors.Is(err, ErrBusy) {
		return thread.Warning{Code: thread.WarnBusy, Path: path, Message: ErrBusy.Error()}
	}
	return reader.Unreadable(path, err)
}

// IsCorrupt reports whether err comes from a damaged page, so that other rows may yet be read.
func IsCorrupt(err error) bool { return code(err)&0xff == lib.SQLITE_CORRUPT }

// IsRefused reports whether err comes from a statement that does more than select.
func IsRefused(err error) bool { return code(err)&0xff == lib.SQLITE_AUTH }

// code returns SQLite's extended result code, whose low byte is the primary one, or 0.
func code(err error) int {
	if failure, ok := errors.AsType[*driver.Error](err); ok {
		return failure.Code()
	}
	return 0
}

func isDatabaseError(err error) bool { return code(err) != 0 || errors.Is(err, ErrBusy) }

func isTransient(err error) bool {
	switch code(err) & 0xff {
	case lib.SQLITE_BUSY, lib.SQLITE_PROTOCOL:
		return true
	}
	return code(err) == lib.SQLITE_READONLY_RECOVERY || code(err) == lib.SQLITE_READONLY_CANTINIT ||
		errors.Is(err, errChanged) || errors.Is(err, ErrBusy)
}

// needsCopy reports whether reading in place needs a write or a lock that we cannot have.
func needsCopy(err error) bool {
	switch code(err) {
	case lib.SQLITE_CANTOPEN, lib.SQLITE_READONLY_ROLLBACK, lib.SQLITE_READONLY_CANTLOCK,
		lib.SQLITE_IOERR_LOCK, lib.SQLITE_IOERR_RDLOCK,
		lib.SQLITE_IOERR_SHMOPEN, lib.SQLITE_IOERR_SHMMAP, lib.SQLITE_IOERR_SHMLOCK:
		return true
	}
	return errors.Is(err, errNoLocks)
}
