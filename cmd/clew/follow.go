package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"clew/format"
	"clew/outline"
	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
)

const followInterval = 250 * time.Millisecond

// follow prints the events that arrive after those of an open thread, until it is interrupted.
func (a *app) follow(ctx context.Context, c *catalog.Thread, flags *viewFlags, shown []int, times bool) error {
	follower := outline.Follower{Selection: flags.selection, Dirs: a.out.Dirs(c.Session), Seen: c.Len()}
	if err := follower.Await(c.Thread, shown); err != nil {
		return err
	}
	address, files, state := a.addressOf(ctx, c, 0), watchedFiles(ctx, c), ""
	for {
		if err := a.flush(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(followInterval):
		}
		now := fileStates(files)
		if now == state {
			continue
		}
		grown, err := a.reopen(ctx, address)
		if err != nil {
			return err
		}
		files, state = watchedFiles(ctx, grown), now
		if successor := grown.Session.ContinuedIn; successor != "" && grown.Subagent == nil {
			address, state = grown.Session.Source+":"+successor, ""
		}
		if grown.Len() < follower.Seen {
			a.note("The transcript has shrunk from %d events to %d; following it from there.", follower.Seen, grown.Len())
		}
		rows, err := follower.Advance(grown.Thread)
		if err = cmp.Or(err, grown.Close()); errors.Is(err, jsonl.ErrChanged) {
			state = ""
		} else if err != nil {
			return err
		}
		a.printRows(rows, times)
	}
}

// reopen finds a thread again in a fresh catalog, since its files may have moved or multiplied.
// Damage is not reported again: a last line that is still being written is to be expected.
func (a *app) reopen(ctx context.Context, address string) (*catalog.Thread, error) {
	if err := a.openCatalog(); err != nil {
		return nil, err
	}
	named, err := new(targetFlags).resolve(ctx, a, []string{address})
	if err != nil {
		return nil, err
	}
	return named.found.Open(ctx, named.subagent, reader.Options{})
}

func (a *app) printRows(rows []outline.Row, times bool) {
	if a.out.Format == format.Text {
		a.out.Rows(rows, times)
		return
	}
	for _, row := range rows {
		a.out.Item(a.out.RowJSON(row))
	}
}

func watchedFiles(ctx context.Context, c *catalog.Thread) []string {
	path := c.Session.Transcript
	if c.Subagent != nil {
		path = c.Subagent.Transcript
	}
	return append(c.Owner.Handle.Files(ctx, reader.Scope{}), path, path+"-wal")
}

// fileStates returns a text that changes whenever one of the files does.
func fileStates(paths []string) string {
	states := []byte("files")
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			states = fmt.Appendf(states, " %d@%d", info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(states)
}
