package codex

import (
	"cmp"
	"context"
	"slices"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const (
	// firstTail is the size of the first stretch that is read from a file's end.
	firstTail = 16 << 10
	// modelReach is how far from the end the latest model is sought before the first one will do.
	modelReach = 1 << 20
)

// An overview gathers what a listing needs from the two ends of a thread.
type overview struct {
	first        turnSettings
	prompt       string
	hasSomething bool // more than settings and injected context
	last         turnSettings
	lastMillis   int64
}

func (h *handle) Describe(ctx context.Context) (thread.Session, error) {
	history, err := h.history(ctx)
	if err != nil {
		return thread.Session{}, err
	}
	var g overview
	for i := 0; i < len(history.segments) && g.prompt == "" && err == nil; i++ {
		err = g.readStart(ctx, &history.segments[i])
	}
	own := slices.DeleteFunc(slices.Clone(history.segments), func(seg segment) bool { return seg.inherited })
	for i := len(own) - 1; i >= 0 && g.lastMillis == 0 && err == nil; i-- {
		err = g.readEnd(ctx, own[i].path)
	}
	if err != nil {
		return thread.Session{}, err
	}
	if !g.hasSomething && g.lastMillis == 0 {
		return thread.Session{}, reader.ErrNoSession
	}
	oldest, newest := own[0].head, own[len(own)-1].head
	session := thread.Session{
		ID: h.newest().threadID, Transcript: h.newest().path, ForkedFrom: oldest.forkedFrom,
		Title: h.store.titles().byID[h.newest().threadID], FirstPrompt: g.prompt,
		Project: cmp.Or(oldest.cwd, newest.cwd, g.first.cwd, g.last.cwd),
		Created: oldest.created, LastActivity: kit.FromMillis(g.lastMillis),
		Branch: cmp.Or(newest.branch, oldest.branch), Version: cmp.Or(newest.version, oldest.version),
		Model: cmp.Or(g.last.model, g.first.model), Mode: cmp.Or(g.last.mode, g.first.mode),
	}
	if g.lastMillis == 0 && oldest.forkedFrom != "" {
		session.LastActivity = oldest.created
	}
	for _, seg := range own {
		session.Size += seg.size
	}
	for _, seg := range history.segments[:len(history.segments)-1] {
		session.Continues = append(session.Continues, thread.Predecessor{ID: seg.threadID, Transcript: seg.path})
	}
	return session, nil
}

// readStart reads up to the first prompt that is still part of the thread.
func (g *overview) readStart(ctx context.Context, seg *segment) error {
	f, err := jsonl.Open(seg.path)
	if err != nil {
		return err
	}
	defer f.Close()
	var prompt []piece
	report, err := f.Each(ctx, jsonl.Options{SkipValues: bulk}, func(r *jsonl.Record) (more bool) {
		more = true
		decode(r, false, func(rec record) {
			if !seg.live.keeps(rec.ordinal, r.Span.Offset) {
				more = false
				return
			}
			g.first.fillFrom(rec.settings)
			g.hasSomething = g.hasSomething || rec.isConversation() || rec.kind == unknownRecord
			if rec.isPrompt() && prompt == nil {
				prompt = rec.pieces
			}
		})
		// The turn's settings, which name the model, may follow its prompt.
		return more && (prompt == nil || g.first.model == "" && r.Span.Offset < prompt[0].Offset+firstTail)
	})
	if err != nil {
		return err
	}
	g.hasSomething = g.hasSomething || report.Skipped()
	g.prompt, err = fetchText(f, prompt)
	return err
}

// readEnd reads ever longer stretches from the end until it has the time of the last message. Each
// is read forwards, which passes over a huge line that began before it without holding it.
func (g *overview) readEnd(ctx context.Context, path string) error {
	f, err := jsonl.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	for to, length := f.Size, int64(firstTail); to > 0; to, length = to-length, min(8*length, modelReach) {
		stretch := jsonl.Options{From: max(to-length, 0), To: to, SkipValues: bulk}
		if f.Packed() {
			stretch.From, stretch.To = 0, 0
		}
		var settings turnSettings
		var millis int64
		_, err := f.Each(ctx, stretch, func(r *jsonl.Record) bool {
			decode(r, false, func(rec record) {
				if rec.settings != nil && rec.settings.model != "" {
					settings = *rec.settings
				}
				if rec.isConversation() {
					millis = max(millis, rec.millis)
				}
			})
			return true
		})
		g.last.fillFrom(&settings)
		g.lastMillis = cmp.Or(g.lastMillis, millis)
		if err != nil || f.Packed() || g.lastMillis != 0 && (g.last.model != "" || length >= modelReach) {
			return err
		}
	}
	return nil
}
