package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

const (
	defaultRetentionDays = 30
	// longestRetentionDays keeps a setting that means "never" within the range of a time.
	longestRetentionDays = 100_000
)

// managedSettings is the file in which an organisation overrides the user's settings.
var managedSettings = filepath.Join(managedFolder(), "managed-settings.json")

func managedFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

// A retention is the number of days for which the client keeps an unused session.
type retention struct {
	days        int
	desktopDays int // for those of the desktop app and Cowork
}

func retentionOf(user, managed gjson.Result) retention {
	days := func(settings gjson.Result, key string) int {
		return int(min(max(settings.Get(key).Float(), 0), longestRetentionDays))
	}
	const period, desktopPeriod = "cleanupPeriodDays", "desktopSessionCleanupPeriodDays"
	if imposed := days(managed, period); imposed > 0 {
		return retention{imposed, imposed}
	}
	usual := cmp.Or(days(user, period), defaultRetentionDays)
	desktop := cmp.Or(days(managed, desktopPeriod), days(user, desktopPeriod), longestRetentionDays)
	return retention{usual, max(usual, desktop)}
}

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
	st := s.store
	st.retentionOnce.Do(func() {
		managed, _ := readDocument(managedSettings, reader.Ignore)
		st.retention = retentionOf(st.userSettings(filepath.Dir(projects)), managed)
	})
	isOlder := func(days int) bool { return s.modified.AddDate(0, 0, days).Before(t) }
	return isOlder(st.retention.desktopDays) || isOlder(st.retention.days) && !s.isOfDesktopApp(ctx)
}

// userSettings reads the settings of a configuration folder. A Cowork task that has none of its own
// takes those of the home that the app's folder lies in.
func (st *store) userSettings(config string) gjson.Result {
	settings, path := readDocument(filepath.Join(config, "settings.json"), reader.Ignore)
	if app, _, isCowork := strings.Cut(st.coworkTask, coworkFolder); isCowork && path == "" {
		settings, _ = readDocument(filepath.Join(homeOfApp(app), ".claude", "settings.json"), reader.Ignore)
	}
	return settings
}

// homeOfApp undoes ~/.config/Claude, ~/Library/Application Support/Claude and ~/AppData/Roaming/Claude.
func homeOfApp(app string) string {
	config := filepath.Dir(filepath.Clean(app))
	if filepath.Base(config) == ".config" {
		return filepath.Dir(config)
	}
	return filepath.Dir(filepath.Dir(config))
}

// isOfDesktopApp goes by the first record of the chain. Describe reports a file that cannot be read.
func (s *session) isOfDesktopApp(ctx context.Context) (is bool) {
	if s.store.coworkTask != "" {
		return true
	}
	_, _ = jsonl.EachIn(ctx, s.path, jsonl.Options{}, func(r *jsonl.Record) bool {
		is = kit.HasAnyPrefix(r.Get("entrypoint").String(), "claude-desktop", "local-agent")
		return !r.Get("uuid").Exists()
	})
	return is
}
