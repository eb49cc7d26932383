package doctor

import (
	"cmp"
	"context"
	"fmt"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// Contents is what reading everything adds to a report.
type Contents struct {
	Subagents, Events int
	Damaged           int            // lines, rows or documents that were skipped in whole or in part
	Unknown           map[string]int // record types that the reader does not know
}

func (e *exam) readAll(ctx context.Context, found *catalog.Session) {
	e.readThread(ctx, found, nil)
	for _, agent := range found.Subagents(ctx) {
		e.readThread(ctx, found, &agent)
	}
}

func (e *exam) readThread(ctx context.Context, found *catalog.Session, agent *thread.Subagent) {
	path := found.Location.Path
	if agent != nil {
		path = cmp.Or(agent.Transcript, path)
	}
	defer func() {
		if fault := recover(); fault != nil {
			e.warn(reader.Unreadable(path, fmt.Errorf("a fault in clew's reader, please report it: %v", fault)))
		}
	}()
	conversation, err := found.Open(ctx, agent, reader.Options{})
	if err != nil {
		e.warn(reader.Unreadable(path, err))
		return
	}
	defer conversation.Close()
	for ref := 1; ref <= conversation.Len() && err == nil && ctx.Err() == nil; ref++ {
		_, err = conversation.Load(ref, thread.Plain)
		if err != nil {
			e.warn(reader.Unreadable(path, err))
		}
	}
	for _, w := range conversation.Warnings {
		e.warn(w)
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	contents := e.report.Contents
	contents.Events += conversation.Len()
	if agent != nil {
		contents.Subagents++
	}
	for name, count := range conversation.Unknown {
		contents.Unknown[name] += count
	}
}

// countDamage goes by the warnings, so that a file which several threads run through counts once.
func (c *Contents) countDamage(problems []thread.Warning) {
	for _, w := range problems {
		switch w.Code {
		case thread.WarnDamaged, thread.WarnLimit, thread.WarnCutTail:
			c.Damaged += max(w.Count, 1)
		}
	}
}
