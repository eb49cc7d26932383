package archive

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// A version is one state of a session that can be read: a record's, a file in aside/, or the original.
type version struct {
	path string // of its transcript
	// copies are its files in dir. The original has none.
	dir    string
	copies []file
	// asideOf is the original of a file in aside/, which is a version of the one thread that it held.
	asideOf string

	handle func() reader.Handle // gives nil if the source does not find it
	damage func() []thread.Warning
	agents func() map[string]thread.Subagent
}

// newVersion makes one that looks at its files once, when it is first read.
func newVersion(ctx context.Context, v version, find func() reader.Handle) *version {
	v.handle = sync.OnceValue(find)
	v.damage = sync.OnceValue(func() (warnings []thread.Warning) {
		for _, f := range v.copies {
			if f.Sidecar {
				continue
			}
			if _, err := examine(v.dir, f); err != nil {
				warnings = append(warnings, damageWarning(f.in(v.dir), err))
			}
		}
		return warnings
	})
	v.agents = sync.OnceValue(func() map[string]thread.Subagent {
		agents := map[string]thread.Subagent{}
		for _, agent := range v.subagents(context.WithoutCancel(ctx), reader.Ignore) {
			agents[agent.ID] = agent
		}
		return agents
	})
	return &v
}

func (l *locator) versionOf(ctx context.Context, r *record) *version {
	v := version{path: l.transcriptOf(r), dir: l.dirOf(r), copies: r.Files}
	return newVersion(ctx, v, func() reader.Handle { return l.handleOf(ctx, r) })
}

func (v *version) subagents(ctx context.Context, warn reader.Warn) []thread.Subagent {
	if v.asideOf != "" {
		return nil
	}
	if spawner, ok := v.handle().(reader.Spawner); ok {
		return spawner.Subagents(ctx, warn)
	}
	return nil
}

// open returns the thread of a subagent, or with nil the main one. The error is ErrNoSession if the
// version has no such thread.
func (v *version) open(ctx context.Context, agent *thread.Subagent, options reader.Options) (*thread.Thread, error) {
	handle := v.handle()
	switch {
	case handle == nil && (v.asideOf != "" || len(v.damage()) > 0):
		return nil, reader.ErrNoSession
	case handle == nil:
		return nil, fmt.Errorf("no session is found in the archived copy %s", v.path)
	case agent == nil || v.asideOf != "":
		return handle.Open(ctx, options)
	}
	own, listed := v.agents()[agent.ID]
	if !listed {
		return nil, reader.ErrNoSession
	}
	return handle.(reader.Spawner).OpenSubagent(ctx, own, options)
}

func (v *version) mayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	prefilterer, ok := v.handle().(reader.Prefilterer)
	if !ok || len(v.damage()) > 0 {
		return true, nil
	}
	may, err := prefilterer.MayMatch(ctx, filter, scope)
	if errors.Is(err, reader.ErrNoSession) {
		return false, nil
	}
	return may, err
}

// Release 1 named a file in aside/ by the time at which it was replaced, or "latest" if it was
// refused in favour of the copy.
var asideName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+)\.(\d{8}T\d{6}\.\d{3}|latest)$`) })

// An aside is one file in aside/.
type aside struct {
	copy    file
	of      string // the plain path of its original
	refused bool
}

// asides returns those of each original, by its plain path, oldest first.
func (a *Archive) asides() map[string][]aside {
	dir, all := filepath.Join(a.Dir, asideFolder), map[string][]aside{}
	for _, path := range filesBelow(dir) {
		f := fileOfCopy(dir, path, false)
		if name := asideName().FindStringSubmatch(jsonl.PlainName(f.Path)); name != nil {
			all[name[1]] = append(all[name[1]], aside{f, name[1], name[2] == "latest"})
		}
	}
	return all
}

// asidesOf returns those of the files of some records, each once.
func asidesOf(all map[string][]aside, records []*record) (own []aside) {
	if len(all) == 0 {
		return nil
	}
	for _, r := range records {
		for _, f := range r.Files {
			for _, each := range all[jsonl.PlainName(f.Path)] {
				if !f.Sidecar && !slices.Contains(own, each) {
					own = append(own, each)
				}
			}
		}
	}
	return own
}

func (a *Archive) versionAside(ctx context.Context, source reader.Source, each aside) *version {
	dir := filepath.Join(a.Dir, asideFolder)
	v := version{path: each.copy.in(dir), dir: dir, copies: []file{each.copy}, asideOf: each.of}
	return newVersion(ctx, v, func() reader.Handle {
		if handles, _ := source.Detect(context.WithoutCancel(ctx), v.path); len(handles) > 0 {
			return handles[0]
		}
		return nil
	})
}
