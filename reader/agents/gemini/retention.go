package gemini

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
)

// A retention is the client's general.sessionRetention.
type retention struct {
	enabled              bool
	maxAge, minRetention string
	maxCount             int64
}

func systemFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/GeminiCli"
	case "windows":
		return `C:\ProgramData\gemini-cli`
	}
	return "/etc/gemini-cli"
}

// retentionOf reads the settings that apply to a project, the weakest first.
func retentionOf(root, project string) retention {
	r := retention{enabled: true, maxAge: "30d", minRetention: "1d"}
	r.read(filepath.Join(systemFolder(), "system-defaults.json"))
	r.read(filepath.Join(root, "settings.json"))
	if filepath.IsAbs(project) {
		r.read(filepath.Join(project, ".gemini", "settings.json"))
	}
	r.read(filepath.Join(systemFolder(), "settings.json"))
	return r
}

// read takes what a file sets. The client allows comments in it.
func (r *retention) read(path string) {
	content, _ := kit.SidecarText(path, reader.Ignore)
	var settings strings.Builder
	for line := range strings.Lines(string(content)) {
		if !kit.HasAnyPrefix(strings.TrimSpace(line), "//", "/*", "*") {
			settings.WriteString(line)
		}
	}
	for key, value := range gjson.Get(settings.String(), "general.sessionRetention").ForEach {
		switch key.Str {
		case "enabled":
			r.enabled = value.Bool()
		case "maxAge":
			r.maxAge = value.Str
		case "minRetention":
			r.minRetention = value.Str
		case "maxCount":
			r.maxCount = value.Int()
		}
	}
}

// hoursIn returns the length of a period such as "30d", and 0 for one that the client rejects.
func hoursIn(period string) float64 {
	for unit, hours := range map[string]float64{"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24} {
		number, hasUnit := strings.CutSuffix(period, unit)
		if n, err := strconv.ParseUint(number, 10, 64); hasUnit && err == nil {
			return float64(n) * hours
		}
	}
	return 0
}

// expiresBy follows the sweep that the client makes of a project's chats when it starts there. That
// goes by the last message, since writing a title moves the file's time.
func expiresBy(ctx context.Context, handle reader.Handle, t time.Time) bool {
	s := kit.SessionOf(handle)
	if s == nil || filepath.Base(filepath.Dir(projectDir(s))) != "tmp" {
		return false
	}
	r := retentionOf(filepath.Dir(filepath.Dir(projectDir(s))), s.Known.Project)
	maxAge := hoursIn(r.maxAge)
	isRejected := r.maxAge != "" && (maxAge == 0 || maxAge < hoursIn(r.minRetention))
	switch {
	case !r.enabled || isRejected:
		return false
	case r.maxCount > 0 && newerThan(s) >= r.maxCount:
		return true
	case r.maxAge == "":
		return false
	case t.Sub(s.Modified).Hours() > maxAge:
		return true
	}
	d, err := s.Describe(ctx)
	return err == nil && !d.LastActivity.IsZero() && t.Sub(d.LastActivity).Hours() > maxAge
}

// newerThan counts the files of sessions beside s that were written later.
func newerThan(s *kit.Session) (count int64) {
	for _, path := range transcripts(filepath.Dir(s.Path), "session-*", reader.Ignore) {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(s.Modified) {
			count++
		}
	}
	return count
}
