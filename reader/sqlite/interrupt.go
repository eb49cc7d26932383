package sqlite

import (
	"context"
	"reflect"
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// handleOf returns the SQLite handle of a driver's connection. The driver keeps it in a private
// field, so a version that has no such field gives 0.
func handleOf(connection any) uintptr {
	value := reflect.Indirect(reflect.ValueOf(connection))
	if value.Kind() != reflect.Struct {
		return 0
	}
	field := value.FieldByName("db")
	if field.Kind() != reflect.Uintptr {
		return 0
	}
	return uintptr(field.Uint())
}

// interruptOn ends whatever statement runs once ctx is done, until stop is called. The driver does
// so only up to a query's first row. Without a handle, a query ends at its next row.
func (c *conn) interruptOn(ctx context.Context) (stop func()) {
	if c.handle == 0 {
		return func() {}
	}
	stopped, finished := make(chan struct{}), make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(finished)
		tls := libc.NewTLS()
		defer tls.Close()
		for { // an interrupt between two statements is forgotten
			lib.Xsqlite3_interrupt(tls, c.handle)
			select {
			case <-stopped:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	return func() {
		close(stopped)
		if !cancel() {
			<-finished
		}
	}
}
