// Package history tells what sessions did to files: the operations of one session, the sessions
// that touched a file or a directory, and the versions of a file that can be rebuilt from them.
//
// Subagents' operations count, and so do those of rewound turns, which really happened. Failed
// ones do not. Nothing here looks at the files themselves.
package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// An Operation is one thing that a call did to one file. Its paths are absolute if the session's
// directory is known.
type Operation struct {
	thread.FileOp
	Session   *thread.Session
	Address   thread.Address
	Tool      string
	Time      time.Time // zero if not recorded
	Abandoned bool      // its turn was rewound
	// Unconfirmed says that the call has no recorded result.
	Unconfirmed bool

	when moment
	call callKey
}

// Ops are the kinds of operation to keep. None means all.
type Ops []thread.Op

func (o Ops) has(op thread.Op) bool { return len(o) == 0 || slices.Contains(o, op) }

// OfSession returns a session's operations in order, its subagents' among them. With a subagent it
// returns only that one's.
func OfSession(ctx context.Context, f *catalog.Session, only *thread.Subagent, ops Ops, warn reader.Warn) ([]Operation, error) {
	threads := []*thread.Subagent{only}
	if only == nil {
		threads = f.Threads(ctx)
	}
	var all []Operation
	for i, subagent := range threads {
		c, err := f.OpenUnmasked(ctx, subagent, reader.Options{})
		if err == nil {
			report(c.Warnings, warn)
			err = eachCall(ctx, c, thread.Plain, mayTouch, func(e *thread.Event, when moment) {
				all = append(all, operationsOf(c, e, when, func(op *thread.FileOp) bool { return ops.has(op.Op) })...)
			})
			c.Close()
		}
		if err != nil && i == 0 {
			return nil, err
		} else if err != nil {
			f.Warn(err)
		}
	}
	inOrder(all)
	return all, ctx.Err()
}

func report(warnings []thread.Warning, warn reader.Warn) {
	for i := 0; i < len(warnings) && warn != nil; i++ {
		warn(warnings[i])
	}
}

// mayTouch does not go by the action: some clients record what a command read or changed.
func mayTouch(e *thread.Entry) bool { return e.Kind == thread.ToolCall && !e.CannotMatch }

// eachCall loads the wanted events in order. It goes on past one that cannot be loaded, and
// returns the first such error.
func eachCall(ctx context.Context, c *catalog.Thread, detail thread.Detail, wanted func(*thread.Entry) bool, visit func(*thread.Event, moment)) (failure error) {
	clock := newClock(c)
	for ref := 1; ref <= c.Len() && ctx.Err() == nil; ref++ {
		if !wanted(c.Entry(ref)) {
			continue
		}
		event, err := c.Load(ref, detail)
		failure = cmp.Or(failure, err)
		if err == nil {
			visit(&event, clock.of(&event))
		}
	}
	return failure
}

func operationsOf(c *catalog.Thread, e *thread.Event, when moment, keep func(*thread.FileOp) bool) (ops []Operation) {
	var call callKey
	for _, op := range e.FileOps(c.Session.Project) {
		if !keep(&op) {
			continue
		}
		if ops == nil {
			call = keyOf(e)
		}
		ops = append(ops, Operation{
			FileOp: op, Session: c.Session, Address: c.Address(e.Ref), Tool: e.Name, Time: e.Time,
			Abandoned: e.Abandoned, Unconfirmed: e.Tool.Result == nil && !op.Applied, when: when, call: call,
		})
	}
	return ops
}

// inOrder sorts operations by time. Those of one thread keep their order.
func inOrder(ops []Operation) {
	slices.SortStableFunc(ops, func(a, b Operation) int { return cmp.Compare(a.when.at, b.when.at) })
}
