package archive

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"clew/reader/jsonl"
)

// An action is what a run does with one copy.
type action int

const (
	leave   action = iota // it is up to date
	refuse                // the original is only the start of it, or is a sidecar that has been damaged
	create                // there is none
	extend                // the original holds all of it
	replace               // the original may lack some of its events
)

// A task brings one copy up to date, for all the sessions that have the file.
type task struct {
	dir        string
	wanted     file
	rows       ownedRows
	appendOnly bool
	// held is the entry of the copy as it stands, which the task keeps true. It has no Path if there is none.
	held file

	action  action
	mended  bool
	refused bool // for the first time
	written bool
	err     error
}

// decide chooses the action. On the way it mends a damaged copy, if that takes no judgement.
func (t *task) decide(ctx context.Context) (action, error) {
	if t.held.Path == "" {
		return create, nil
	}
	held, damage := examine(t.dir, t.held)
	if damage != nil {
		held, t.mended = mend(ctx, t.dir, t.held)
	}
	t.held = held
	isSound := damage == nil || t.mended
	now, err := t.wanted.present()
	switch {
	case err != nil:
		return leave, originalError{err}
	case t.wanted.isDatabase():
		return t.decideOnRows(ctx, now, isSound)
	case !isSound && t.wanted.Sidecar:
		return create, nil
	case !isSound:
		return replace, nil
	case now == held.stamp:
		if held.Ends == 0 {
			t.held.Ends = held.originalEnds()
		}
		return leave, nil
	case now == held.Refused:
		return leave, nil
	}
	action, err := t.decideOnBytes()
	if action == refuse {
		t.held.Refused, t.refused = now, true
	}
	return action, err
}

func (t *task) decideOnRows(ctx context.Context, now stamp, isSound bool) (action, error) {
	sum, err := t.rows.db.Checksum(ctx, t.rows.Rows)
	switch {
	case err != nil:
		return leave, originalError{err}
	case sum == t.held.Rows && isSound:
		t.held.stamp, t.held.Refused = now, stamp{}
		return leave, nil
	case sum == t.held.Rows:
		t.mended = true
		return create, nil
	case now == t.held.Refused && isSound:
		return leave, nil
	}
	return replace, nil
}

func (t *task) decideOnBytes() (action, error) {
	copyEnded, originalEnded, err := compareStarts(t.held.in(t.dir), t.wanted.Path)
	switch {
	case err != nil:
		return leave, err
	case copyEnded && (originalEnded || t.appendOnly):
		return extend, nil
	case originalEnded:
		return refuse, nil
	case !t.wanted.Sidecar:
		return replace, nil
	case isValidDocument(t.held.in(t.dir)) && !isValidDocument(t.wanted.Path):
		return refuse, nil
	}
	return create, nil
}

func isValidDocument(path string) bool {
	if filepath.Ext(jsonl.PlainName(path)) != ".json" {
		return false
	}
	content, err := jsonl.ReadAll(path)
	return err == nil && jsonl.Valid(string(content))
}

func (t *task) writes() bool { return t.err == nil && t.action >= create }

// write makes the copy.
func (t *task) write(ctx context.Context) error {
	fresh, err := t.copy(ctx)
	if err != nil {
		return err
	}
	old := t.held
	t.held, t.written = fresh, true
	if old.Path == "" || old.in(t.dir) == fresh.in(t.dir) {
		return nil
	}
	// The client has packed or unpacked the original since.
	if err := os.Remove(old.in(t.dir)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func (t *task) copy(ctx context.Context) (file, error) {
	if t.wanted.isDatabase() {
		return extract(ctx, t.wanted, t.rows, t.dir)
	}
	o, err := openOriginal(t.wanted.Path)
	if err != nil {
		return file{}, err
	}
	defer o.disk.Close()
	o.Sidecar = t.wanted.Sidecar
	err = o.pack(ctx, t.dir, func(temp string) error {
		if t.action != extend {
			return nil
		}
		// No earlier version is kept, so what was seen of the original must still be so.
		copyEnded, _, err := compareStarts(t.held.in(t.dir), temp)
		if err == nil && !copyEnded {
			err = originalError{jsonl.ErrChanged}
		}
		return err
	})
	return o.file, err
}
