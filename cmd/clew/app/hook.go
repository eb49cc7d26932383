package app

import (
	"context"
	"errors"
	"fmt"

	"clew/outline/budget"
	"clew/reader/catalog"
)

// hookBytes stays under the 10,000 characters past which Claude Code passes on only a preview.
const hookBytes = 9900

// Hook prints the recap of the session that a client's hook names. It is the hook's JSON input.
type Hook struct {
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`
}

func (Hook) isPassedOn() {}

// Run implements Request.
func (r Hook) Run(ctx context.Context, a *App) error {
	if r.Source == "startup" || r.Source == "clear" {
		return nil // a new session has no history
	}
	session, err := r.session(ctx, a)
	if err != nil {
		return err
	}
	result, err := a.recapOf(ctx, namedThread{owner: session}, brief{bound: budget.Bound{Bytes: hookBytes}, printer: a.Printer})
	if err == nil {
		a.show(result)
	}
	return err
}

// session never falls back on the project's newest session: another's history would mislead.
func (r Hook) session(ctx context.Context, a *App) (*catalog.Session, error) {
	var failure error
	if r.Transcript != "" {
		session, err := a.Catalog.Select(ctx, a.Catalog.Abs(r.Transcript), "")
		if err == nil || r.SessionID == "" {
			return session, err
		}
		failure = err
	}
	id := r.SessionID
	if id == "" {
		id = a.callerID()
	}
	if id == "" {
		return nil, errors.New("neither standard input nor the environment names a session; `clew recap` takes one by name")
	}
	for _, session := range a.Catalog.All(ctx) {
		if session.Location.ID == id || session.HexID() == id {
			return session, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("session %s is in no store", id), failure)
}
