package kit

import (
	"context"
	"slices"
	"time"

	"clew/reader"
	"clew/thread"
)

// A Session is one thread's records, found and not yet read. A Layout fills in its fields, and the
// kit makes a reader.Handle of it.
type Session struct {
	// These four are those of reader.Location.
	ID, Key, Path string
	Modified      time.Time

	Records Records
	Format  *Format
	// Known holds what listing has told of it, which wins over what its records say.
	Known thread.Session

	// Parent, the id of another session of the same root, makes this one its subagent.
	Parent string
	// Subagent holds what is known of it as one. The kit supplies an ID and Transcript that are missing.
	Subagent thread.Subagent
	// Unlisted keeps it out of the listing. Its id is still taken, so no later layout supplies it.
	Unlisted bool
	// Data is the agent's own.
	Data any

	children []*Session
	stamp    reader.Stamp
}

// FileSession returns the session that is one file. A file that is gone is reported when it is read.
func FileSession(id, path string, records Records, format *Format) *Session {
	s, _ := statSession(id, path, records, format)
	return s
}

func statSession(id, path string, records Records, format *Format) (*Session, error) {
	s := &Session{ID: id, Path: path, Records: records, Format: format}
	stamp, err := reader.StampOf(path)
	if err == nil {
		s.stamp, s.Modified, s.Known.Size = stamp, time.Unix(0, stamp.Modified), stamp.Size
	}
	return s, err
}

func (s *Session) isEmptyFile() bool { return s.stamp != reader.Stamp{} && s.stamp.Size == 0 }

// Location implements reader.Handle.
func (s *Session) Location() reader.Location {
	return reader.Location{ID: s.ID, Key: s.Key, Path: s.Path, Modified: s.Modified}
}

// Files implements reader.Handle.
func (s *Session) Files(ctx context.Context, scope reader.Scope) (files []string) {
	seen := map[string]bool{}
	for _, member := range s.inScope(ctx, scope) {
		for _, path := range slices.Concat(member.Records.files(member), member.otherFiles(scope)) {
			if !seen[path] {
				seen[path], files = true, append(files, path)
			}
		}
	}
	return files
}

func (s *Session) otherFiles(scope reader.Scope) []string {
	if s.Format.Files == nil {
		return nil
	}
	return s.Format.Files(s, scope)
}

func (s *Session) inScope(ctx context.Context, scope reader.Scope) []*Session {
	if !scope.Subagents {
		return []*Session{s}
	}
	return s.family(ctx, reader.WarnIn(ctx))
}

// MayMatch scans the session's raw bytes, and decodes nothing.
func (s *Session) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	scope.Sidecars = false
	for _, member := range s.inScope(ctx, scope) {
		if found, err := member.threadMayMatch(ctx, filter, scope); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (s *Session) threadMayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	switch {
	case s.Format.MayMatch != nil:
		return s.Format.MayMatch(ctx, s, filter, scope)
	case s.Format.Assembled:
		return true, nil
	}
	wide := filter
	if s.Format.MayAssemble != nil && !scope.DefaultFieldsOnly {
		wide = orAssembled{filter, s.Format}
	}
	found, err := s.Records.mayMatch(ctx, s, wide)
	if found || err != nil {
		return found, err
	}
	return ScreenFiles(ctx, filter, s.otherFiles(scope))
}

// orAssembled is a prefilter that also accepts what Format.MayAssemble does.
type orAssembled struct {
	filter reader.Prefilter
	format *Format
}

func (o orAssembled) Index(raw []byte) int {
	if o.format.MayAssemble(raw) {
		return 0
	}
	return o.filter.Index(raw)
}

// Open implements reader.Handle.
func (s *Session) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return s.open(ctx, "", options)
}

// open returns the thread of an inline subagent, or with "" the session's own.
func (s *Session) open(ctx context.Context, agent string, options reader.Options) (*thread.Thread, error) {
	sk, err := s.scan(ctx, options)
	if err != nil {
		return nil, err
	}
	return sk.thread(agent, options)
}
