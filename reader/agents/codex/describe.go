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
	// echoReach is how far past a user's message without an echo one with an echo is sought.
	echoReach = 256 << 10
	// modelReach is how far from the end the latest model is sought before the first one will do.
	modelReach = 1 << 20
)

// An overview gathers what a listing needs from the two ends of a thread.
type overview struct {
	first        turnSettings
	prompt       string
	firstName    string // the last that the head gives the thread
	lastName     string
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
		Title: h.title(ctx, own, cmp.Or(g.lastName, g.firstName)), FirstPrompt: g.prompt,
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
	var start threadStart
	report, err := f.Each(ctx, jsonl.Options{SkipValues: bulk}, func(r *jsonl.Record) bool {
		live := true
		decode(r, false, func(rec record) {
			live = seg.live.keeps(rec.ordinal, r.Span.Offset)
			if !live {
				return
			}
			g.first.fillFrom(rec.settings)
			g.hasSomething = g.hasSomething || rec.isConversation() || rec.kind == unknownRecord || rec.kind == goalUpdate
			if rec.kind == threadName {
				g.firstName = rec.name
			}
			start.add(item{Span: r.Span, Value: rec})
		})
		return live && !start.isEnough(r.Span.Offset, g.first.model != "")
	})
	if err != nil {
		return err
	}
	g.hasSomething = g.hasSomething || report.Skipped()
	g.prompt, err = fetchText(f, start.firstPrompt(report.Damaged > 0))
	g.prompt = thread.Ends(g.prompt)
	return err
}

// A threadStart collects a file's records until they tell which is the first prompt.
type threadStart struct {
	items     []item
	candidate *item  // the first that may be it
	digest    uint64 // of the latest message that needs an echo
	echoed    bool
	settled   bool
}

func (s *threadStart) add(it item) {
	r := &it.Value
	if s.candidate == nil && (r.isPrompt() || r.kind == goalUpdate) {
		s.candidate = new(it)
	}
	if s.candidate == nil && r.kind != turnStart {
		return
	}
	s.items = append(s.items, it)
	switch {
	case r.needsEcho:
		s.digest = r.digest
		s.settled = s.settled || r.millis == 0 // the bare layout has neither times nor echoes
	case r.isPromptEcho():
		s.echoed = true
		s.settled = s.settled || r.digest == s.digest
	case r.kind == goalUpdate, r.isPrompt(), s.echoed && r.isModelOutput():
		s.settled = true
	}
}

// isEnough allows for the turn's settings, which name the model, to follow its prompt.
func (s *threadStart) isEnough(offset int64, hasModel bool) bool {
	if s.candidate == nil {
		return false
	}
	past := offset - s.candidate.Span.Offset
	return s.settled && (hasModel || past >= firstTail) || past >= echoReach+int64(s.candidate.Span.Length)
}

func (s *threadStart) firstPrompt(damaged bool) []piece {
	if !damaged {
		markInjected(s.items)
	}
	for i := range s.items {
		if r := &s.items[i].Value; r.isPrompt() || r.kind == goalUpdate {
			return r.pieces
		}
	}
	return nil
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
		var name string
		_, err := f.Each(ctx, stretch, func(r *jsonl.Record) bool {
			decode(r, false, func(rec record) {
				if rec.settings != nil && rec.settings.model != "" {
					settings = *rec.settings
				}
				if rec.kind == threadName {
					name = rec.name
				}
				if rec.isConversation() {
					millis = max(millis, rec.millis)
				}
			})
			return true
		})
		g.last.fillFrom(&settings)
		g.lastMillis, g.lastName = cmp.Or(g.lastMillis, millis), cmp.Or(g.lastName, name)
		if err != nil || f.Packed() || g.lastMillis != 0 && (g.last.model != "" || length >= modelReach) {
			return err
		}
	}
	return nil
}
