package sqlite

import (
	"cmp"
	"context"
	"errors"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/parallel"
)

// A Screen rules sessions out of a search with one pass over whole tables, on all cores. For each
// byte that costs about half of going through an index, but a search of one session or project
// should not pay for the rest, so the pass is made only once many sessions have been asked about.
type Screen struct {
	DB       *DB
	Tables   []string // each has rowids
	Session  string   // the expression for a row's session; by default the column session_id
	Where    string   // if set, the condition for the rows that count
	Column   string   // that holds the text
	Sessions int      // how many there are

	mu       sync.Mutex
	filter   reader.Prefilter // the one last asked about
	asked    int
	accepted map[string]bool // nil unless the pass has succeeded
}

// RulesOut is true only if filter accepts no row of the sessions. Otherwise nothing is known, and
// the caller reads them, which is also how it learns of any error.
func (s *Screen) RulesOut(ctx context.Context, filter reader.Prefilter, sessions ...string) bool {
	if !reflect.ValueOf(filter).Comparable() {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.filter != filter {
		s.filter, s.asked, s.accepted = filter, 0, nil
	}
	s.asked++
	if s.asked == 4+s.Sessions/32 {
		s.accepted = s.pass(ctx, filter)
	}
	return s.accepted != nil && !slices.ContainsFunc(sessions, func(id string) bool { return s.accepted[id] })
}

func (s *Screen) pass(ctx context.Context, filter reader.Prefilter) map[string]bool {
	const partSize = 8 << 20 // bounds what is mapped at one time
	info, err := os.Stat(s.DB.path)
	if err != nil {
		return nil
	}
	parts := parallel.Workers() + int(info.Size()/partSize)
	accepted := map[string]bool{}
	for _, table := range s.Tables {
		ends, err := s.DB.Rows(ctx, "SELECT (SELECT min(rowid) FROM "+table+"), (SELECT max(rowid) FROM "+table+")")
		if err != nil || ends[0].Int(0) < 0 || ends[0].Int(1) > 1<<62 {
			return nil
		}
		first, size := ends[0].Int(0), (ends[0].Int(1)-ends[0].Int(0))/int64(parts)+1
		sessionsWhere := "SELECT DISTINCT " + cmp.Or(s.Session, "session_id") + " FROM " + table + " NOT INDEXED WHERE " + cmp.Or(s.Where, "1")
		query := sessionsWhere + " AND rowid >= ?1 AND rowid < ?1 + ?2 AND may_match(" + s.Column + ")"
		found, failures := make([][]Row, parts), make([]error, parts)
		parallel.Each(parts, func(i int) {
			found[i], failures[i] = Read(ctx, s.DB, func(tx *Tx) ([]Row, error) {
				tx.SetFilter(filter)
				return tx.mappedRows(query, first+int64(i)*size, size)
			})
		})
		// A client that rewrites a session's rows moves them to the end, maybe from a part not yet read.
		late, err := Read(ctx, s.DB, func(tx *Tx) ([]Row, error) {
			return tx.Rows(sessionsWhere+" AND rowid > ?", ends[0].Int(1))
		})
		if errors.Join(append(failures, err)...) != nil {
			return nil
		}
		for _, row := range slices.Concat(append(found, late)...) {
			accepted[row.Text(0)] = true
		}
	}
	return accepted
}

// mappedRows is Rows with the file mapped meanwhile, which spares a system call for each page: a
// third of a scan's time. If the file shrinks under the mapping, the fault becomes an error.
func (tx *Tx) mappedRows(query string, args ...any) (rows []Row, err error) {
	if err := tx.conn.control("PRAGMA mmap_size=2147418112"); err != nil {
		return nil, err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch fault := recover().(type) {
		case nil:
			err = errors.Join(err, tx.conn.control("PRAGMA mmap_size=0"))
		case interface{ Addr() uintptr }:
			rows, err, tx.conn.faulted = nil, errChanged, true
		default:
			panic(fault)
		}
	}()
	return tx.Rows(query, args...)
}
