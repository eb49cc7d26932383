package app

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clew/thread"
)

const (
	anonymousName = "user"
	anonymousHome = "/home/" + anonymousName
)

// commonAccounts name nobody and are ordinary words, so they are replaced only in the path of a home.
var commonAccounts = []string{
	"admin", "agent", "app", "claude", "code", "codex", "dev", "developer", "guest", "home", "me", "node", "root",
	"runner", "test", "ubuntu", "user", "vscode",
}

// An anonymizer replaces the home folders and the names of the user's accounts.
type anonymizer struct {
	home  *regexp.Regexp // this machine's, unless it is where homes usually are
	names *regexp.Regexp // each as a whole word, with any folder of homes before it
}

// anonymizerFor knows this machine's account, and that of a session which may come from another.
func (a *App) anonymizerFor(session *thread.Session) *anonymizer {
	an := &anonymizer{}
	// A home begins a path, or in a copy of one has a client's hidden folder below it.
	usualHome := regexp.MustCompile(`^(?:\w:|/mnt/\w|/var)?/(?:home|Users)/([^/]+)|/(?:home|Users)/([^/.][^/]*)/\.`)
	names := []string{a.Env.Var("USER"), a.Env.Var("USERNAME"), a.Env.Var("LOGNAME")}
	if home := filepath.Clean(a.Env.Home); len(home) > len(filepath.VolumeName(home))+1 {
		names = append(names, filepath.Base(home))
		if slashed := filepath.ToSlash(home); usualHome.FindString(slashed) != slashed {
			an.home = regexp.MustCompile(regexp.QuoteMeta(home) + "|" + regexp.QuoteMeta(withDashes(home)))
		}
	}
	for _, path := range []string{session.Project, session.Transcript} {
		if match := usualHome.FindStringSubmatch(strings.ReplaceAll(path, `\`, "/")); match != nil {
			names = append(names, match[1], match[2])
		}
	}
	var patterns []string
	for _, name := range names {
		if name != "" {
			patterns = append(patterns, regexp.QuoteMeta(name), regexp.QuoteMeta(withDashes(name)))
		}
	}
	if len(patterns) > 0 {
		an.names = regexp.MustCompile(`(?i)((?:home|Users)[/\\-]+)?(` + strings.Join(patterns, "|") + ")")
		an.names.Longest()
	}
	return an
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// withDashes spells a path as clients do in the name of a project's folder.
func withDashes(path string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return '-'
	}, path)
}

func (an *anonymizer) text(text string) string {
	text = replaceWords(an.home, text, func(match []int) string {
		if text[match[0]] == '-' {
			return withDashes(anonymousHome)
		}
		return anonymousHome
	})
	return replaceWords(an.names, text, func(match []int) string {
		homes, name := text[match[0]:match[4]], text[match[4]:match[5]]
		if homes == "" && (len(name) < 3 || slices.Contains(commonAccounts, strings.ToLower(name))) {
			return name
		}
		return homes + anonymousName
	})
}

// replaceWords replaces the matches of a pattern, which may be nil, that do not cut a word.
func replaceWords(pattern *regexp.Regexp, text string, replacement func(match []int) string) string {
	if pattern == nil {
		return text
	}
	var out strings.Builder
	at := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:match[0]])
		after, _ := utf8.DecodeRuneInString(text[match[1]:])
		// In recorded JSON or code, an escaped line break or tab ends a word too.
		escaped := match[0] >= 2 && text[match[0]-2] == '\\' && strings.ContainsRune("nrt", before)
		if (!isWordRune(before) || escaped) && !isWordRune(after) {
			out.WriteString(text[at:match[0]] + replacement(match))
			at = match[1]
		}
	}
	return out.String() + text[at:]
}

// anonymized returns a copy of a value with all its texts replaced, or with no anonymizer the value.
// It goes by reflection, so that no field that the model gains is missed.
func anonymized[T any](an *anonymizer, value *T) *T {
	if an != nil {
		an.rewrite(reflect.ValueOf(&value).Elem())
	}
	return value
}

// rewrite changes a value in place, and copies what that points to first.
func (an *anonymizer) rewrite(v reflect.Value) {
	switch {
	case !v.CanSet() || v.IsZero():
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(an.text(v.String()))
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes(thread.RewriteMembers(v.Bytes(), func(_, text string) string { return an.text(text) }))
	case v.Kind() == reflect.Pointer:
		clone := reflect.New(v.Type().Elem())
		clone.Elem().Set(v.Elem())
		an.rewrite(clone.Elem())
		v.Set(clone)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			an.rewrite(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			an.rewrite(field)
		}
	}
}
