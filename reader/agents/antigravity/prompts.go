package antigravity

import (
	"context"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// A promptsOnly is a session whose conversation is encrypted or gone.
type promptsOnly struct {
	store    *store
	location reader.Location
}

func (s *store) promptsOnly(id string) *promptsOnly {
	location, _ := kit.FileLocation(id, s.historyPath())
	if location.Modified.IsZero() {
		location.Path = s.database
	}
	location.Modified = kit.Later(location.Modified, s.summaries[id].modified)
	return &promptsOnly{s, location}
}

func (p *promptsOnly) Location() reader.Location { return p.location }

func (p *promptsOnly) Files(context.Context, reader.Scope) []string { return []string{p.location.Path} }

func (p *promptsOnly) Describe(ctx context.Context) (thread.Session, error) {
	s, prompts := p.store.describe(ctx, p.location.ID), p.store.prompts(ctx, p.location.ID)
	if len(prompts) == 0 && s.Title == "" {
		return s, reader.ErrNoSession
	}
	s.LastActivity = p.store.summaries[s.ID].modified
	for i, prompt := range prompts {
		if s.Size += int64(prompt.span.Length); i == 0 {
			s.Created, s.FirstPrompt = prompt.time, prompt.text
		}
		s.LastActivity = kit.Later(s.LastActivity, prompt.time)
	}
	return s, nil
}

func (p *promptsOnly) Open(ctx context.Context, _ reader.Options) (*thread.Thread, error) {
	var events []thread.Event
	for _, prompt := range p.store.prompts(ctx, p.location.ID) {
		origin := thread.Origin{Path: p.location.Path, Line: int(prompt.span.Line)}
		events = append(events, thread.Event{Kind: thread.Message, Role: thread.User, Text: prompt.text, Time: prompt.time, Origin: origin})
	}
	t := thread.FromEvents(events)
	t.Warnings = []thread.Warning{{Code: thread.WarnMissingHistory, Path: p.location.Path, Message: "only the prompts are shown: the replies of conversation " + p.location.ID + " are encrypted or gone"}}
	return t, nil
}
