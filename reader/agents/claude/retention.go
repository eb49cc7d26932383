package claude

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
)

const (
	defaultRetentionDays = 30
	// longestRetentionDays keeps a setting that means "never" within the range of a time.
	longestRetentionDays = 100_000
)

// expiresBy goes by the file's time, as the client's daily sweep does.
func expiresBy(ctx context.Context, handle reader.Handle, t time.Time) bool {
	s, ok := handle.(*session)
	if !ok {
		return false
	}
	projects := filepath.Dir(s.project.dir)
	if filepath.Base(projects) != projectsFolder {
		return false
	}
	s.store.retentionOnce.Do(func() {
		settings, _ := readDocument(filepath.Join(filepath.Dir(projects), "settings.json"), reader.Ignore)
		s.store.retentionDays = defaultRetentionDays
		if days := settings.Get("cleanupPeriodDays").Float(); days >= 1 {
			s.store.retentionDays = int(min(days, longestRetentionDays))
		}
	})
	return s.modified.AddDate(0, 0, s.store.retentionDays).Before(t) && !s.isOfDesktopApp(ctx)
}

// isOfDesktopApp reports whether the session is one of those that the sweep spares.
func (s *session) isOfDesktopApp(ctx context.Context) (is bool) {
	_, _ = jsonl.EachIn(ctx, s.path, jsonl.Options{}, func(r *jsonl.Record) bool { // Describe reports a file that cannot be read
		is = strings.HasPrefix(r.Get("entrypoint").String(), "claude-desktop")
		return !r.Get("uuid").Exists()
	})
	return is
}
