package antigravity

import (
	"context"

	"clew/reader"
	"clew/thread"
)

// A promptsOnly is a session whose conversation is encrypted or gone.
type promptsOnly struct {
	store *store
	stub  reader.Stub
}

func (s *store) promptsOnly(id string) *promptsOnly {
	stub, _ := reader.FileStub(id, s.historyPath())
	if stub.Modified.IsZero() {
		stub.Path = s.database
	}
	stub.Modified = reader.Later(stub.Modified, s.summaries[id].modified)
	return &promptsOnly{s, stub}
}

func (p *promptsOnly) Stub() reader.Stub { return p.stub }

func (p *promptsOnly) Files(context.Context, reader.Scope) []string { return []string{p.stub.Path} }

func (p *promptsOnly) Describe(ctx context.Context) (thread.Session, error) {
	s, prompts := p.store.describe(ctx, p.stub.ID), p.store.prompts(ctx, p.stub.ID)
	if len(prompts) == 0 && s.Title == "" {
		return s, reader.ErrNoSession
	}
	s.LastActivity = p.store.summaries[s.ID].modified
	for i, prompt := range prompts {
		if s.Size += int64(prompt.span.Length); i == 0 {
			s.Created, s.FirstPrompt = prompt.time, prompt.text
		}
		s.LastActivity = reader.Later(s.LastActivity, prompt.time)
	}
	return s, nil
}

func (p *promptsOnly) Open(ctx context.Context, _ reader.Options) (*thread.Thread, error) {
	var events []thread.Event
	for _, prompt := range p.store.prompts(ctx, p.stub.ID) {
		origin := thread.Origin{Path: p.stub.Path, Line: int(prompt.span.Line)}
		events = append(events, thread.Event{Kind: thread.Message, Role: thread.User, Text: prompt.text, Time: prompt.time, Origin: origin})
	}
	t := thread.FromEvents(events)
	t.Warnings = []thread.Warning{{Code: thread.WarnMissingHistory, Path: p.stub.Path, Message: "only the prompts are shown: the replies of conversation " + p.stub.ID + " are encrypted or gone"}}
	return t, nil
}
