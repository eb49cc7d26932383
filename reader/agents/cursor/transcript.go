package cursor

import (
	"context"
	"errors"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// logTranscript returns the form of a .jsonl transcript.
func logTranscript(id, path string) *form {
	return newForm(id, path, kit.Lines{}, kit.Format{Decode: decodeMessage, Fix: fixMessages, Describe: describeLog})
}

func describeLog(_ context.Context, _ *kit.Session, d *kit.Description) error {
	if d.OnlyDamage {
		return errors.New("none of its lines is a whole record")
	}
	d.LastActivity = d.LastRecord // which may be a notification
	return nil
}

// isLogTranscript reports whether a file opens with a role beside its message, where other agents
// have it inside.
func isLogTranscript(ctx context.Context, path string) (ours bool) {
	_, _ = jsonl.EachIn(ctx, path, jsonl.Options{To: 1 << 20}, func(r *jsonl.Record) bool { // what cannot be read is not claimed
		ours = r.Get("role").IsString() && r.Get("message", "content").Exists() && !r.Get("type").Exists() && !r.Get("message", "role").Exists()
		return !ours && r.Span.Line < 5
	})
	return ours
}

// promptList returns the form of a prompt_history.json.
func promptList(id, path string) *form {
	return newForm(id, path, kit.Replay{Read: readPrompts}, kit.Format{
		Decode: func(prompt kit.Value, out *kit.Out) { out.Message(thread.User, kit.Literal(prompt.Get("text").Str())) },
		Fix: func(sk *kit.Skeleton) error {
			sk.Warn(thread.WarnMissingHistory, "only the prompts are shown: no database or transcript holds the replies")
			return nil
		},
	})
}

func readPrompts(_ context.Context, s *kit.Session, add func(string, thread.Origin) bool) ([]thread.Warning, error) {
	list, warnings, err := jsonl.ReadValue(s.Path)
	if err == nil && len(warnings) > 0 && !list.Get("0").Exists() {
		return nil, errors.New(warnings[0].Message)
	}
	for _, prompt := range list.Array() {
		if prompt.Str != "" && jsonl.Valid(prompt.Raw) && !add(`{"text":`+prompt.Raw+"}", thread.Origin{}) {
			break
		}
	}
	return warnings, err
}
