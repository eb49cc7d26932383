package sqlite

import (
	"context"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"clew/reader/disk"
)

// access is one of the ways into a database that the package comment lists.
type access uint8

const (
	locked access = iota
	immutable
	live
	private
)

func connect(ctx context.Context, found files, copied bool) (*conn, error) {
	useDescriptorLocks()
	if copied {
		return connectCopy(ctx, found)
	}
	d, err := openDescriptor(found.path)
	if err != nil {
		return nil, err
	}
	c, err := connectInPlace(ctx, found, d)
	if err != nil {
		d.release()
		return nil, err
	}
	c.descriptor = d
	return c, nil
}

func connectInPlace(ctx context.Context, found files, d *descriptor) (*conn, error) {
	if found.shared() {
		return connectLive(ctx, found)
	}
	header, err := d.header()
	if err != nil {
		return nil, err
	}
	if len(header) > versionOffset && header[versionOffset] == 1 && found.wal == nil {
		return newConn(uri(found.path, "mode=ro"), locked, found)
	}
	return newConn(uri(found.path, "mode=ro&immutable=1"), immutable, found)
}

// connectLive joins the connections of a running or killed client. If that client closed between
// our look and our first read it would take its -wal away, and SQLite would create another.
func connectLive(ctx context.Context, found files) (*conn, error) {
	unpin, err := pin(found.path)
	if err != nil {
		return nil, err
	}
	defer unpin()
	found, err = statFiles(found.path)
	if err != nil || !found.shared() {
		return nil, errChanged
	}
	return started(ctx, uri(found.path, "mode=ro&readonly_shm=1"), live, found)
}

// connectCopy opens a copy and at once removes it, so that no way of exiting leaves it behind.
// Where open files cannot be removed, closing the connection does it.
func connectCopy(ctx context.Context, found files) (c *conn, err error) {
	dir, err := os.MkdirTemp("", "clew-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if os.RemoveAll(dir) != nil && c != nil {
			c.leftover = dir
		}
	}()
	path := filepath.Join(dir, "copy.db")
	for suffix, info := range map[string]os.FileInfo{"": found.main, "-wal": found.wal, "-journal": found.journal} {
		if info != nil && err == nil {
			err = copyFile(ctx, path+suffix, found.path+suffix)
		}
	}
	switch {
	case !found.current():
		return nil, errChanged
	case err != nil:
		return nil, err
	case found.journal != nil:
		return started(ctx, uri(path, "mode=rw"), private, found) // the first read rolls it back
	}
	return started(ctx, uri(path, "mode=ro"), private, found)
}

// started returns a connection that has read once, and so holds all of its files open.
func started(ctx context.Context, uri string, how access, found files) (*conn, error) {
	c, err := newConn(uri, how, found)
	if err != nil {
		return nil, err
	}
	err = c.transact(ctx, func(tx *Tx) error {
		_, err := tx.Rows("SELECT 1 FROM sqlite_schema LIMIT 1")
		return err
	})
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// isValidFor reports whether a connection that was made earlier sees the files as they are now.
func (c *conn) isValidFor(now files) bool {
	if c.access == live {
		return now.shared() && os.SameFile(c.found.main, now.main) && os.SameFile(c.found.wal, now.wal)
	}
	return c.found.equal(now)
}

func copyFile(ctx context.Context, to, from string) error {
	in, err := disk.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	for err == nil {
		err = ctx.Err()
		if err == nil {
			_, err = io.CopyN(out, in, 16<<20)
		}
	}
	if closed := out.Close(); err == io.EOF {
		return closed
	}
	return err
}

func uri(path, options string) string {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	// Sorting would otherwise spill into temporary files.
	return "file://" + (&url.URL{Path: path}).EscapedPath() + "?" + options + "&_pragma=temp_store(memory)"
}
