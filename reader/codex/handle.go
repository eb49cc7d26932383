package codex

import (
	"context"
	"errors"

	"clew/reader"
	"clew/thread"
)

// A handle is one thread of a store.
type handle struct {
	store *store
	files []*rollout // oldest first
	named bool       // by its path, so that it counts as a session even if it is a subagent's
}

func (h *handle) newest() *rollout { return h.files[len(h.files)-1] }

func (h *handle) Stub() reader.Stub {
	stub := reader.Stub{ID: h.newest().threadID, Path: h.newest().path}
	for _, file := range h.files {
		if file.modified.After(stub.Modified) {
			stub.Modified = file.modified
		}
	}
	return stub
}

// history returns reader.ErrNoSession for a subagent that was not asked for.
func (h *handle) history(ctx context.Context) (*history, error) {
	head, err := h.newest().head(ctx)
	switch {
	case err != nil:
		return nil, err
	case head.subagent && !h.named:
		return nil, reader.ErrNoSession
	}
	return h.store.history(ctx, h.files, !head.subagent)
}

func (h *handle) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	history, err := h.history(ctx)
	if err != nil {
		return nil, err
	}
	return h.store.open(ctx, history, options)
}

func (h *handle) Files(ctx context.Context, scope reader.Scope) []string {
	history, err := h.history(ctx)
	if err != nil {
		return []string{h.newest().path}
	}
	paths := history.paths()
	if scope.Subagents {
		for _, agent := range h.Subagents(ctx, reader.Ignore) {
			for _, file := range h.store.threads[agent.ID] {
				paths = append(paths, file.path)
			}
		}
	}
	if scope.Sidecars && h.store.titles().byID[h.newest().threadID] != "" {
		paths = append(paths, h.store.titles().path)
	}
	return paths
}

func (h *handle) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	if _, err := h.history(ctx); errors.Is(err, reader.ErrNoSession) {
		return false, nil
	}
	return reader.ScreenFiles(ctx, filter, h.Files(ctx, reader.Scope{Subagents: scope.Subagents}))
}
