package codex

import (
	"context"
	"errors"
	"slices"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// A handle is one thread of a store.
type handle struct {
	store *store
	files []*rollout // oldest first
	named bool       // by its path, so that it counts as a session even if it is a subagent's
}

func (h *handle) newest() *rollout { return h.files[len(h.files)-1] }

func (h *handle) Location() reader.Location {
	location := reader.Location{ID: h.newest().threadID, Path: h.newest().path}
	for _, file := range h.files {
		location.Modified = kit.Later(location.Modified, file.modified)
	}
	return location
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
		for _, agent := range h.Subagents(ctx, reader.WarnIn(ctx)) {
			for _, file := range h.store.threads[agent.ID] {
				paths = append(paths, file.path)
			}
		}
	}
	if scope.Sidecars && h.store.index().byID[h.newest().threadID] != "" {
		paths = append(paths, h.store.index().path)
	}
	return paths
}

// maxPrefiltered is the size past which a rollout is likely to have huge lines. The prefilter holds each
// whole, so it is cheaper to open the thread, which streams past their bulk.
const maxPrefiltered = 32 << 20

func (h *handle) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	switch history, err := h.history(ctx); {
	case errors.Is(err, reader.ErrNoSession):
		return false, nil
	case err != nil:
		return false, err
	case slices.ContainsFunc(history.segments, func(seg segment) bool { return seg.size > maxPrefiltered }):
		return true, nil
	}
	return kit.ScreenFiles(ctx, filter, h.Files(ctx, reader.Scope{Subagents: scope.Subagents}))
}
