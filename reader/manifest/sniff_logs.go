package manifest

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const sniffedRecords = 40

// A layout is the paths under which a line has its role and its text.
type layout struct{ role, text string }

// A sample is what the lines of one layout have shown.
type sample struct {
	layout
	keys  Keys
	lines int
	files []string
}

// sniffLogs drafts a manifest for the commonest layout in which both a user and an assistant speak,
// if times or directories are recorded too.
func sniffLogs(ctx context.Context, root string, paths []string) *Manifest {
	var samples []*sample
	for _, path := range paths {
		samples = sniffLog(ctx, path, samples)
	}
	samples = slices.DeleteFunc(samples, func(s *sample) bool {
		return s.keys.UserRoles == nil || s.keys.AssistantRoles == nil || s.keys.TsPath+s.keys.CwdPath == ""
	})
	if len(samples) == 0 {
		return nil
	}
	best := slices.MaxFunc(samples, func(a, b *sample) int { return a.lines - b.lines })
	best.keys.IDFrom = idPath(ctx, best.files)
	files := &Files{Glob: globOf(root, best.files), Variant: variantGeneric, Generic: &best.keys}
	return &Manifest{Format: formatJSONL, JSONL: files}
}

func sniffLog(ctx context.Context, path string, samples []*sample) []*sample {
	var around Keys // a header line may hold the directory for all
	seen := 0
	_ = kit.EachLine(ctx, path, func(r kit.Value) bool { // what cannot be read is no find
		around.CwdPath = cmp.Or(around.CwdPath, pathTo(r, cwdNames, func(v kit.Value) bool { return thread.IsAbs(v.Str()) }))
		if at := pathTo(r, timeNames, func(v kit.Value) bool { return unitOf(v) != "" }); at != "" {
			around.TsPath, around.TsUnit = at, unitOf(newKeyPath(at).in(r))
		}
		found := layout{
			role: pathTo(r, roleNames, func(v kit.Value) bool { return speakerNamed(v.Str()) != thread.NoRole }),
			text: pathTo(r, textNames, saysSomething),
		}
		if found.role != "" && found.text != "" {
			at := slices.IndexFunc(samples, func(s *sample) bool { return s.layout == found })
			if at < 0 {
				at, samples = len(samples), append(samples, &sample{layout: found, keys: Keys{RolePath: found.role, TextPath: found.text}})
			}
			samples[at].add(path, newKeyPath(found.role).in(r).Str(), around)
		}
		seen++
		return seen < sniffedRecords
	})
	return samples
}

func (s *sample) add(path, role string, around Keys) {
	s.lines++
	if !slices.Contains(s.files, path) {
		s.files = append(s.files, path)
	}
	roles := &s.keys.AssistantRoles
	if speakerNamed(role) == thread.User {
		roles = &s.keys.UserRoles
	}
	if !slices.Contains(*roles, role) {
		*roles = append(*roles, role)
	}
	s.keys.CwdPath = cmp.Or(s.keys.CwdPath, around.CwdPath)
	if s.keys.TsPath == "" {
		s.keys.TsPath, s.keys.TsUnit = around.TsPath, around.TsUnit
	}
}

func unitOf(v kit.Value) timeUnit {
	return believableUnit(func(unit timeUnit) time.Time { return unit.ofJSON(v.JSON()) })
}

// pathTo returns the path of the first of names whose value fits, at the top or in a usual envelope.
func pathTo(r kit.Value, names []string, fits func(kit.Value) bool) string {
	for _, envelope := range []string{"", "message.", "msg.", "payload.", "data.", "meta.", "session."} {
		for _, name := range names {
			if value := newKeyPath(envelope + name).in(r); value.Exists() && fits(value) {
				return envelope + name
			}
		}
	}
	return ""
}

// idPath prefers the names of files, unless they are all alike and a record names the session.
func idPath(ctx context.Context, files []string) (path string) {
	namedOtherwise := func(file string) bool { return filepath.Base(file) != filepath.Base(files[0]) }
	if len(files) > 1 && !slices.ContainsFunc(files, namedOtherwise) {
		_ = kit.EachLine(ctx, files[0], func(r kit.Value) bool {
			names := []string{"sessionId", "session_id", "conversationId", "conversation_id"}
			path = pathTo(r, names, func(v kit.Value) bool { return !v.IsBlank() })
			return false
		})
	}
	return cmp.Or(path, idFromFilename)
}

// globOf matches the files and those that will join them. Only a folder named for sessions narrows
// it, since any other may be one project's or one day's.
func globOf(root string, files []string) string {
	pattern := "**/*" + filepath.Ext(jsonl.PlainName(files[0]))
	top, _, _ := strings.Cut(filepath.ToSlash(thread.Relative(files[0], root)), "/")
	if slices.Contains([]string{"sessions", "chats", "conversations", "threads", "projects", "logs", "history", "transcripts"}, top) &&
		!slices.ContainsFunc(files, func(file string) bool { return !thread.Within(file, filepath.Join(root, top)) }) {
		return top + "/" + pattern
	}
	return pattern
}
