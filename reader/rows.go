package reader

import "context"

// A RowOwner is a Handle whose session is rows of a database. The archive copies those rows into a
// database of their own, with the same schema and name, which the source's Detect must read.
type RowOwner interface {
	// OwnedRows returns the session's rows in one of its Files. With no Tables, that file is not copied.
	OwnedRows(ctx context.Context, database string) Rows
}

// Rows says which rows of a database belong to a session.
type Rows struct {
	IDs    []string // of the session and of all its subagents
	Tables []Table
}

// A Table names rows that the source reads, or that its client needs to reopen the session. It
// never names credentials. A table that the database lacks is passed over.
type Table struct {
	Name string
	// Where is an SQL condition, in which ?1 is each of the IDs in turn. If it is empty, all rows count.
	Where string
}
