package antigravity

import (
	"context"

	"clew/reader/kit"
	"clew/thread"
)

// promptsOnly returns a session whose conversation is encrypted or gone.
func (s *store) promptsOnly(id string) *kit.Session {
	location, _ := kit.FileLocation(id, s.historyPath())
	if location.Modified.IsZero() {
		location.Path = s.database
	}
	return &kit.Session{
		ID: id, Path: location.Path, Modified: kit.Later(location.Modified, s.summaries[id].modified),
		Records: kit.Replay{Read: readPrompts}, Format: &promptsFormat, Data: s,
	}
}

// Its words are whole, but the history is shared and already in memory, so screening it would gain nothing.
var promptsFormat = kit.Format{Decode: decodePrompt, Fix: warnOfReplies, Describe: describePrompts, Assembled: true}

func readPrompts(ctx context.Context, s *kit.Session, add func(string, thread.Origin) bool) ([]thread.Warning, error) {
	for _, prompt := range storeOf(s).prompts(ctx, s.ID) {
		add(prompt.record, thread.Origin{Line: prompt.line})
	}
	return nil, nil
}

func decodePrompt(row kit.Value, out *kit.Out) {
	out.Time = kit.FromMillis(row.Get("timestamp").Int())
	out.Message(thread.User, kit.Literal(row.Get("display").Str()))
}

func warnOfReplies(sk *kit.Skeleton) error {
	sk.Warn(thread.WarnMissingHistory,
		"only the prompts are shown: the replies of conversation "+sk.Session.ID+" are encrypted or gone")
	return nil
}

func describePrompts(ctx context.Context, s *kit.Session, d *kit.Description) error {
	st := storeOf(s)
	d.Title, d.Project = st.summaries[s.ID].title, st.project(ctx, s.ID)
	d.Empty = d.Empty && d.Title == ""
	d.LastActivity = kit.Later(d.LastActivity, st.summaries[s.ID].modified)
	for _, prompt := range st.prompts(ctx, s.ID) {
		d.Size += int64(len(prompt.record))
	}
	return nil
}
