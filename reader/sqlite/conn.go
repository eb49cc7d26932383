package sqlite

import (
	"context"
	"database/sql/driver"
	"os"
	"strings"
	"unsafe"

	"modernc.org/sqlite"

	"clew/reader"
)

// A conn is one connection, used by one Read at a time.
type conn struct {
	raw      driver.Conn
	handle   uintptr // SQLite's own, or 0 if the driver does not give it away
	access   access
	found    files                  // as they were when it was made
	leftover string                 // the folder of a private copy that could not be removed yet
	prepared map[string]driver.Stmt // statements that are not running
	filter   reader.Prefilter
	trusted  bool // the running statement is one of this package's own
	broken   bool
	// faulted says that SQLite was left in mid-step by a fault on its mapping, so that no call is safe.
	faulted bool

	descriptor *descriptor // nil for a private copy
}

func newConn(uri string, how access, found files) (*conn, error) {
	c := &conn{access: how, found: found, prepared: map[string]driver.Stmt{}}
	var opener sqlite.Driver
	err := opener.RegisterFunction("may_match", &sqlite.FunctionImpl{NArgs: 1, VolatileArgs: true, Scalar: c.mayMatch})
	if err != nil {
		return nil, err
	}
	c.raw, err = opener.Open(uri)
	if err != nil {
		return nil, err
	}
	c.handle = handleOf(c.raw)
	if err := c.raw.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(c.authorize); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// close has nothing to report, since nothing was written.
func (c *conn) close() {
	if !c.faulted {
		for _, statement := range c.prepared {
			_ = statement.Close()
		}
		_ = c.raw.Close()
	}
	if c.descriptor != nil {
		c.descriptor.release()
	}
	if c.leftover != "" {
		_ = os.RemoveAll(c.leftover)
	}
}

func (c *conn) authorize(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
	allowed := c.trusted
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		allowed = true
	case sqlite.AuthPragma:
		allowed = allowed || strings.EqualFold(name, "table_info")
	}
	if allowed {
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

// mayMatch sees the value in SQLite's own memory.
func (c *conn) mayMatch(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	if c.filter == nil {
		return true, nil
	}
	switch value := args[0].(type) {
	case string:
		return c.filter.Index(unsafe.Slice(unsafe.StringData(value), len(value))) >= 0, nil
	case []byte:
		return c.filter.Index(value) >= 0, nil
	}
	return args[0] != nil, nil
}

func (c *conn) transact(ctx context.Context, read func(*Tx) error) error {
	c.filter = nil
	if err := c.control("BEGIN"); err != nil {
		return err
	}
	stop := c.interruptOn(ctx)
	defer func() {
		stop()
		c.broken = c.faulted || c.control("ROLLBACK") != nil
	}()
	return read(&Tx{ctx: ctx, conn: c})
}

func (c *conn) control(statement string) error {
	c.trusted = true
	defer func() { c.trusted = false }()
	_, err := c.raw.(driver.ExecerContext).ExecContext(context.Background(), statement, nil)
	return err
}
