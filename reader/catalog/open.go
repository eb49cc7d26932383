package catalog

import (
	"context"
	"slices"

	"clew/reader"
	"clew/thread"
	"clew/thread/secrets"
)

// A Thread is an open thread, and whose it is.
type Thread struct {
	*thread.Thread
	Owner    *Session
	Session  *thread.Session
	Subagent *thread.Subagent // nil for the main thread
}

// Address returns the address of one event, or with 0 of the thread.
func (c *Thread) Address(ref int) thread.Address {
	address := thread.Address{Session: c.Session.HexID, Ref: ref}
	if c.Subagent != nil {
		address.Subagent = c.Subagent.ID
	}
	return address
}

// Open rebuilds the thread of a subagent, or with nil the main one. Its events are masked if the
// catalog redacts. The caller closes it, and decides whether to report its Warnings.
func (f *Session) Open(ctx context.Context, subagent *thread.Subagent, options reader.Options) (*Thread, error) {
	open, err := f.OpenUnmasked(ctx, subagent, options)
	if err == nil && f.catalog.Redact {
		open.Thread = secrets.MaskThread(open.Thread)
	}
	return open, err
}

// OpenUnmasked is Open for work that needs the recorded text, such as matching a query or replaying
// edits. What it passes on of that text must go through Catalog.Mask.
func (f *Session) OpenUnmasked(ctx context.Context, subagent *thread.Subagent, options reader.Options) (*Thread, error) {
	return f.OpenWith(ctx, subagent, func(ctx context.Context) (*thread.Thread, error) {
		if cache := f.catalog.Cache; cache != nil {
			if t := cache.Open(ctx, f, subagent, options); t != nil {
				return t, nil
			}
		}
		return f.Rebuild(ctx, subagent, options)
	})
}

// OpenWith is OpenUnmasked for a thread that is rebuilt in another way, as from the cache.
func (f *Session) OpenWith(ctx context.Context, subagent *thread.Subagent, rebuild func(context.Context) (*thread.Thread, error)) (*Thread, error) {
	session, err := f.Describe(ctx)
	if err != nil {
		return nil, err
	}
	c := &Thread{Owner: f, Session: session, Subagent: subagent}
	err = guard(func() (err error) {
		c.Thread, err = rebuild(f.Reporting(ctx))
		return err
	})
	if err != nil {
		return nil, err
	}
	c.Warnings = slices.Concat(c.Warnings, f.unknownTypes(c.Thread, subagent))
	return c, nil
}

// Runs lists the workflow runs of an open main thread, masked if the catalog redacts.
func (c *Thread) Runs(ctx context.Context) ([]thread.Run, error) {
	runner, ok := c.Owner.Handle.(reader.WorkflowRunner)
	if !ok {
		return nil, nil
	}
	runs, err := runner.Runs(ctx, c.Thread, c.Owner.catalog.Warn)
	if c.Owner.catalog.Redact {
		secrets.MaskRuns(runs)
	}
	return runs, err
}

// Has returns a LookupError unless the thread has an event with a ref that the user gave.
func (c *Thread) Has(ref int) error {
	if ref < 1 || ref > c.Len() {
		return NotFound("Session entry #%d does not exist. The last is #%d.", ref, c.Len())
	}
	return nil
}

// Event loads the event with a ref that the user gave.
func (c *Thread) Event(ref int, detail thread.Detail) (thread.Event, error) {
	if err := c.Has(ref); err != nil {
		return thread.Event{}, err
	}
	return c.Load(ref, detail)
}
