// Package sqlite reads the databases of clients that may be writing them, and never creates or
// changes a file beside them.
//
// SQLite's own read-only mode does both, so the way in depends on the files that are present:
//
//	no -wal, rollback journal    read-only, with SQLite's locks
//	no -wal, WAL mode            as immutable; if the files change meanwhile, again beside the writer
//	-wal and -shm                read-only, with the -shm mapped read-only
//	-wal alone, a hot journal,   a private copy, which loses its name as soon as it is open
//	or no working locks
//
// Statements can only select: writing, attaching and setting pragmas are refused, whoever wrote
// the SQL.
package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"
)

const (
	busyTimeout = 2 * time.Second  // how long a Read tries again
	busyBackoff = 30 * time.Second // how long Reads do not wait after one has given up
	idleTimeout = 500 * time.Millisecond
	// A private copy is expensive to make again, and is in nobody's way.
	copyIdleTimeout = 10 * time.Second
)

// A DB is a database file. Reads that follow each other share connections, which close by
// themselves when idle, so handles may share a DB and need not close it. It is safe for
// concurrent use.
type DB struct {
	path    string
	copying chan struct{} // held by the one Read that uses the private copy

	mu       sync.Mutex
	idle     []*conn
	closer   *time.Timer
	gaveUp   time.Time
	mustCopy bool // opening in place has failed in a way that a copy cures
}

// At returns the database at path. It does no I/O.
func At(path string) *DB {
	return &DB{path: path, copying: make(chan struct{}, 1)}
}

// Path returns the path that At was given.
func (db *DB) Path() string { return db.path }

// Read returns what read makes of one consistent state of the database. If a writer gets in the
// way, read is called again, so it should change nothing but its result; after two seconds the
// error is ErrBusy. It must not start another Read of db.
//
// Beside an error it returns what read did, so that the rows before a damaged page can be kept.
func Read[T any](ctx context.Context, db *DB, read func(*Tx) (T, error)) (T, error) {
	var deadline time.Time
	var client clientCatcher
	defer client.release()
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		var result, none T
		err := db.attempt(ctx, func(tx *Tx) (err error) {
			result, err = read(tx)
			return err
		})
		switch {
		case ctx.Err() != nil:
			return none, ctx.Err()
		case err == nil:
			return result, nil
		case !isTransient(err):
			return result, db.failure(err)
		case deadline.IsZero():
			deadline = db.deadline()
		case time.Now().After(deadline):
			db.giveUp()
			return none, db.failure(ErrBusy)
		}
		client.await(db.path, pause)
	}
}

// Rows returns all the rows of one query.
func (db *DB) Rows(ctx context.Context, query string, args ...any) ([]Row, error) {
	return Read(ctx, db, func(tx *Tx) ([]Row, error) { return tx.Rows(query, args...) })
}

// Close closes the idle connections now. The DB can still be read.
func (db *DB) Close() {
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, c := range db.idle {
		c.close()
	}
	db.idle = nil
}

func (db *DB) attempt(ctx context.Context, read func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	found, err := statFiles(db.path)
	if err != nil {
		return err
	}
	db.mu.Lock()
	copied := db.mustCopy || found.onlyCopyWorks()
	db.mu.Unlock()
	if copied {
		select {
		case db.copying <- struct{}{}:
			defer func() { <-db.copying }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	c := db.take(found, copied)
	if c == nil {
		c, err = connect(ctx, found, copied)
	}
	if err == nil {
		err = c.transact(ctx, read)
		if c.access == immutable && !found.current() {
			err = errChanged
		}
		db.release(c, err)
	}
	if !copied && needsCopy(err) {
		db.mu.Lock()
		defer db.mu.Unlock()
		db.mustCopy = found.current()
		return errChanged
	}
	return err
}

// take returns an idle connection that suits the files as they are now, or nil.
func (db *DB) take(found files, copied bool) *conn {
	db.mu.Lock()
	defer db.mu.Unlock()
	for len(db.idle) > 0 {
		c := db.idle[len(db.idle)-1]
		db.idle = db.idle[:len(db.idle)-1]
		if (c.access == private) == copied && c.isValidFor(found) {
			return c
		}
		c.close()
	}
	return nil
}

func (db *DB) release(c *conn, err error) {
	// A copy that still has a name would outlive a process that exits before the timer.
	if c.broken || isTransient(err) || c.leftover != "" {
		c.close()
		return
	}
	defer noteIdle(db)
	wait := idleTimeout
	if c.access == private {
		wait = copyIdleTimeout
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.idle, db.gaveUp = append(db.idle, c), time.Time{}
	if db.closer == nil {
		db.closer = time.AfterFunc(wait, db.Close)
	} else {
		db.closer.Reset(wait)
	}
}

// deadline keeps a thousand sessions of a locked database from waiting in turn.
func (db *DB) deadline() time.Time {
	db.mu.Lock()
	defer db.mu.Unlock()
	if time.Since(db.gaveUp) < busyBackoff {
		return time.Now()
	}
	return time.Now().Add(busyTimeout)
}

func (db *DB) giveUp() {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.gaveUp = time.Now()
}

// failure names the database in an error.
func (db *DB) failure(err error) error {
	if _, named := errors.AsType[*fs.PathError](err); named || !isDatabaseError(err) {
		return err
	}
	return &fs.PathError{Op: "read", Path: db.path, Err: err}
}
