package opencode

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// stepSlack covers the message that starts just after the client has stamped its session, which
// it does at each prompt and at the end of each step.
const stepSlack = time.Minute

// A family is all the sessions of one store, subagents included.
type family struct {
	store    store
	dataDir  string
	roots    []listing
	children map[string][]listing
}

// newFamily makes a subagent whose parent is gone a session of its own.
func newFamily(store store, dataDir string, sessions []listing) *family {
	f := &family{store: store, dataDir: dataDir, children: map[string][]listing{}}
	known := make(map[string]bool, len(sessions))
	for _, session := range sessions {
		known[session.id] = true
	}
	for _, session := range sessions {
		if known[session.parent] && session.parent != session.id {
			f.children[session.parent] = append(f.children[session.parent], session)
		} else {
			f.roots = append(f.roots, session)
		}
	}
	return f
}

func (f *family) handles() []reader.Handle {
	handles := make([]reader.Handle, len(f.roots))
	for i, session := range f.roots {
		handles[i] = &handle{f, session}
	}
	return handles
}

type handle struct {
	*family
	session listing
}

func (h *handle) Location() reader.Location {
	return reader.Location{ID: h.session.id, Path: h.session.path, Modified: kit.FromMillis(h.session.updated).Add(stepSlack)}
}

func (h *handle) Describe(ctx context.Context) (session thread.Session, err error) {
	err = h.store.read(ctx, func(v view) error {
		d, err := v.details(h.session)
		if err != nil {
			return err
		}
		session = thread.Session{ID: h.session.id, Project: d.directory, Version: d.version, Cost: d.cost, Created: kit.FromMillis(d.created)}
		if !isPlaceholderTitle(d.title) {
			session.Title = d.title
		}
		if err := describeTail(v, &session); err != nil {
			return err
		}
		return describeHead(v, &session)
	})
	return session, err
}

func isPlaceholderTitle(title string) bool {
	kind, made, _ := strings.Cut(title, " session - ")
	return (kind == "New" || kind == "Child") && !kit.ParseTime(made).IsZero()
}

func describeTail(v view, session *thread.Session) error {
	found := false
	err := v.messages(session.ID, true, func(m message) error {
		if m.kind == "agent-switched" || m.kind == "model-switched" {
			return nil
		}
		if !found {
			found, session.LastActivity = true, kit.FromMillis(m.created)
		}
		doc := gjson.Parse(m.data)
		if session.Model = modelOf(doc); session.Model == "" || isSummary(doc) {
			return nil
		}
		session.Mode = cmp.Or(doc.Get("agent").Str, doc.Get("mode").Str)
		return errStop
	})
	if err == nil && !found {
		return reader.ErrNoSession
	}
	return unlessDamage(err)
}

func describeHead(v view, session *thread.Session) error {
	return unlessDamage(v.messages(session.ID, false, func(m message) error {
		parts, err := v.parts(m)
		for _, event := range (&decoder{}).decode(m, parts) {
			if event.Role == thread.User {
				session.FirstPrompt = event.Text
				return errStop
			}
		}
		return err
	}))
}

func (h *handle) Files(ctx context.Context, scope reader.Scope) []string {
	var paths []string
	seen := map[string]bool{}
	for _, session := range h.inScope(scope) {
		own := h.store.files(session)
		if scope.Spilled {
			own = append(own, h.spilledFiles(ctx, session)...)
		}
		for _, path := range own {
			if !seen[path] {
				seen[path], paths = true, append(paths, path)
			}
		}
	}
	return paths
}

func (h *handle) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return h.open(ctx, h.session, options)
}
