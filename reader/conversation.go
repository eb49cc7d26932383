package reader

import (
	"context"

	"clew/thread"
)

// A Conversation is an open thread, and whose it is.
type Conversation struct {
	*thread.Thread
	Found    *Found
	Session  *thread.Session
	Subagent *thread.Subagent // nil for the main thread
}

// Address returns the address of one event, or with 0 of the thread.
func (c *Conversation) Address(ref int) thread.Address {
	address := thread.Address{Session: c.Session.HexID, Ref: ref}
	if c.Subagent != nil {
		address.Subagent = c.Subagent.ID
	}
	return address
}

// Open rebuilds the thread of a subagent, or with nil the main one. The caller closes it, and
// decides whether to report its Warnings.
func (f *Found) Open(ctx context.Context, subagent *thread.Subagent, options Options) (*Conversation, error) {
	session, err := f.Session(ctx)
	if err != nil {
		return nil, err
	}
	c := &Conversation{Found: f, Session: session, Subagent: subagent}
	err = guard(func() (err error) {
		if subagent == nil {
			c.Thread, err = f.Handle.Open(f.Reporting(ctx), options)
		} else {
			c.Thread, err = f.Handle.(Spawner).OpenSubagent(f.Reporting(ctx), *subagent, options)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.Warnings = append(c.Warnings, f.Warnings...)
	return c, nil
}

// Runs lists the workflow runs of an open main thread.
func (c *Conversation) Runs(ctx context.Context) ([]thread.Run, error) {
	if runner, ok := c.Found.Handle.(WorkflowRunner); ok {
		return runner.Runs(ctx, c.Thread, c.Found.catalog.Warn)
	}
	return nil, nil
}

// Has returns a Miss unless the thread has an event with a ref that the user gave.
func (c *Conversation) Has(ref int) error {
	if ref < 1 || ref > c.Len() {
		return NotFound("Session entry #%d does not exist. The last is #%d.", ref, c.Len())
	}
	return nil
}

// Event loads the event with a ref that the user gave.
func (c *Conversation) Event(ref int, detail thread.Detail) (thread.Event, error) {
	if err := c.Has(ref); err != nil {
		return thread.Event{}, err
	}
	return c.Load(ref, detail)
}
