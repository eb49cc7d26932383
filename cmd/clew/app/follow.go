package app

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
func (r Outline) follow(ctx context.Context, a *App, t *catalog.Thread, shown []int) error {
	follower := outline.Follower{Selection: r.selection(false), Dirs: a.Printer.Dirs(t.Session), Seen: t.Len()}
	if err := follower.Await(t.Thread, shown); err != nil {
		return err
	}
	address, files, state := a.addressOf(ctx, t), watchedFiles(ctx, t), ""
	for {
		if err := a.Flush(); err != nil {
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
			a.Note("The transcript has shrunk from %d events to %d; following it from there.", follower.Seen, grown.Len())
		}
		rows, err := follower.Advance(grown.Thread)
		err = cmp.Or(err, grown.Close())
		if errors.Is(err, jsonl.ErrChanged) {
			state = ""
		} else if err != nil {
			return err
		}
		a.show(format.NewRows{Rows: rows, Times: r.Times})
	}
}

// reopen finds a thread again in a fresh catalog, since its files may have moved or multiplied.
// Damage is not reported again: a last line that is still being written is to be expected.
func (a *App) reopen(ctx context.Context, address string) (*catalog.Thread, error) {
	if err := a.OpenCatalog(); err != nil {
		return nil, err
	}
	named, err := a.resolve(ctx, Target{Session: address})
	if err != nil {
		return nil, err
	}
	return named.owner.Open(ctx, named.subagent, reader.Options{})
}

func watchedFiles(ctx context.Context, t *catalog.Thread) []string {
	path := t.Session.Transcript
	if t.Subagent != nil {
		path = t.Subagent.Transcript
	}
	return append(t.Owner.Handle.Files(ctx, reader.Scope{}), path, path+"-wal")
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
