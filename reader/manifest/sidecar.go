package manifest

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A prompted is a session with its lines of a sidecar.
type prompted struct {
	reader.Handle
	prompts []thread.Event
	cwd     string
}

// attach returns handles with what the sidecar below root says of each.
func (s *Sidecar) attach(ctx context.Context, root string, handles []reader.Handle, warn reader.Warn) []reader.Handle {
	path, found := confined(root, s.File, warn)
	if !found || len(handles) == 0 {
		return handles
	}
	byID := make(map[string]*prompted, len(handles))
	for _, handle := range handles {
		byID[handle.Location().ID] = &prompted{}
	}
	unit := cmp.Or(s.TsUnit, millis)
	_, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool {
		p := byID[strings.TrimSpace(r.Get(s.IDField).String())]
		if p == nil || r.Get(s.TextField).IsBlank() {
			return true
		}
		at := unit.ofJSON(r.Get(s.TsField).Peek())
		if number, err := strconv.ParseFloat(r.Get(s.TsField).String(), 64); err == nil {
			at = unit.ofNumber(number)
		}
		p.cwd = cmp.Or(p.cwd, strings.TrimSpace(r.Get(s.CwdField).String()))
		p.prompts = append(p.prompts, thread.Event{
			Kind: thread.Message, Role: thread.User, Text: strings.TrimSpace(r.Get(s.TextField).String()), Time: at,
			Origin: thread.Origin{Path: path, Line: int(r.Span.Line)},
		})
		return true
	})
	if err != nil && ctx.Err() == nil {
		warn(reader.Unreadable(path, err))
	}
	for i, handle := range handles {
		if p := byID[handle.Location().ID]; len(p.prompts) > 0 {
			handles[i] = &prompted{handle, p.prompts, p.cwd}
		}
	}
	return handles
}

func (p *prompted) Location() reader.Location {
	location := p.Handle.Location()
	for _, prompt := range p.prompts {
		location.Modified = kit.Later(location.Modified, prompt.Time)
	}
	return location
}

func (p *prompted) Files(ctx context.Context, scope reader.Scope) []string {
	return append(p.Handle.Files(ctx, scope), p.prompts[0].Origin.Path)
}

func (p *prompted) Describe(ctx context.Context) (thread.Session, error) {
	s, err := p.Handle.Describe(ctx)
	s.Project, s.FirstPrompt = cmp.Or(s.Project, p.cwd), cmp.Or(s.FirstPrompt, p.prompts[0].Text)
	for _, prompt := range p.prompts {
		s.LastActivity = kit.Later(s.LastActivity, prompt.Time)
		if s.Created.IsZero() || !prompt.Time.IsZero() && prompt.Time.Before(s.Created) {
			s.Created = prompt.Time
		}
	}
	return s, err
}

// Open appends the prompts that the session's own thread lacks.
func (p *prompted) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	th, err := p.Handle.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	had := map[string]int{}
	for i, entry := range th.Entries {
		if entry.Role == thread.User {
			event, err := th.Load(i+1, thread.Plain)
			if err != nil {
				_ = th.Close()
				return nil, err
			}
			had[event.Text]++
		}
	}
	loader := &appendedLoader{Loader: th.Loader, own: th.Len()}
	for _, prompt := range p.prompts {
		had[prompt.Text]--
		if had[prompt.Text] < 0 {
			th.Entries, loader.appended = append(th.Entries, thread.EntryOf(&prompt)), append(loader.appended, prompt)
		}
	}
	th.Loader = loader
	return th, nil
}

type appendedLoader struct {
	thread.Loader
	own      int
	appended []thread.Event
}

func (l *appendedLoader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	if ref > l.own {
		return l.appended[ref-l.own-1], nil
	}
	return l.Loader.Load(ref, detail)
}
