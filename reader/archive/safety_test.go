package archive_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"clew/reader"
	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const (
	first  = "11111111-1111-4111-8111-111111111111"
	second = "22222222-2222-4222-8222-222222222222"
	folder = ".claude/projects/-work/"
)

// said returns Claude Code's records of prompts, each a letter that also gives its id and minute.
func said(parent string, letters ...string) (log string) {
	for _, letter := range letters {
		link := "null"
		if parent != "" {
			link = `"` + parent + `"`
		}
		log += fmt.Sprintf(`{"parentUuid":%s,"type":"user","message":{"role":"user","content":"%s"},"uuid":"%[2]s","timestamp":"2026-03-04T10:%02d:00Z","cwd":"/work"}`+"\n", link, letter, letter[0]-'a')
		parent = letter
	}
	return log
}

const goesOn = `{"type":"continued-in","continuedInSessionId":"` + second + `"}` + "\n"

func claudeWorld(t *testing.T, logs ...string) *world {
	w := newWorld(t, t.TempDir())
	for i, log := range logs {
		w.write([]string{first, second}[i]+".jsonl", log)
	}
	return w
}

func (w *world) path(name string) string { return filepath.Join(w.home, folder, name) }

// write gives the file a later time than it had, however coarse the clock.
func (w *world) write(name, content string) {
	before, _ := kit.FileLocation("", w.path(name))
	readertest.Must(w, os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	readertest.Must(w, os.WriteFile(w.path(name), []byte(content), 0o600))
	if !before.Modified.IsZero() {
		readertest.Must(w, os.Chtimes(w.path(name), time.Time{}, before.Modified.Add(time.Minute)))
	}
}

// listing prints each listed session's prompts, with * for a copy, @ for each subagent and ! for a warning.
func (w *world) listing() string {
	var all []string
	for found, session := range w.catalog().Sessions(w.Context(), catalog.Filter{}) {
		conversation, err := found.Open(w.Context(), nil, reader.Options{})
		readertest.Must(w, err)
		text := map[bool]string{true: "*"}[session.Archived]
		for _, event := range readertest.Events(w, conversation.Thread) {
			text += event.Text
		}
		all = append(all, text+strings.Repeat("@", len(found.Subagents(w.Context())))+strings.Repeat("!", len(conversation.Warnings)))
		readertest.Must(w, conversation.Close())
	}
	return strings.Join(all, " ")
}

func (w *world) expect(when, want string) {
	w.Helper()
	if got := w.listing(); got != want {
		w.Errorf("%s: got %q, want %q; warnings %q", when, got, want, w.warnings)
	}
}

// below returns the files in one of the archive's folders.
func (w *world) below(name string) (paths []string) {
	_ = filepath.WalkDir(filepath.Join(w.dir, name), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func TestAChangedOriginal(t *testing.T) {
	abc := said("", "a", "b", "c")
	for _, c := range []struct {
		name, now          string
		before, after, end string // the next run, and with the original gone
		versions           int    // earlier ones that stay
	}{
		{"grown", abc + said("c", "d"), "abcd", "abcd", "*abcd", 0},
		{"touched", abc, "abc", "abc", "*abc", 0},
		{"empty", "", "*abc", "*abc", "*abc", 0},
		{"cut at a line", said("", "a"), "*abc", "*abc", "*abc", 0},
		{"cut in a line", abc[:len(abc)-20], "*abc", "*abc", "*abc", 0},
		{"zeroed", strings.Repeat("\x00", len(abc)), "*abc", "*abc", "*abc", 0},
		{"damaged", strings.Replace(abc, `"content":"c"`, `"content":"c`+"\x00", 1), "*abc", "*abc", "*abc", 0},
		{"shorter and newer", said("", "a", "z"), "abcz!", "abcz!", "*abcz!", 1},
		{"rewritten and longer", said("", "a", "x", "y", "z"), "abcxyz!", "abcxyz!", "*abcxyz!", 1},
		{"rewritten whole", strings.ReplaceAll(abc+said("c", "d"), `":`, `": `), "abcd", "abcd", "*abcd", 0},
		{"recreated", said("c", "d", "e"), "abcde!", "abcde!", "*abcde", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := claudeWorld(t, abc)
			w.save()
			w.write(first+".jsonl", c.now)
			w.expect("before the next run", c.before)
			w.save()
			w.expect("after it", c.after)
			if again := w.save(); again.Files > 0 || len(w.below("sessions")) != 2*c.versions {
				t.Errorf("a third run: %+v, with %q", again, w.below("sessions"))
			}
			readertest.Must(t, os.RemoveAll(w.home))
			w.expect("without the original", c.end)
			_, err := w.archive().Remove(t.Context(), thread.HexID(first))
			readertest.Must(t, err)
			if len(w.below("files"))+len(w.below("sessions")) > 0 {
				t.Errorf("left after its removal: %q", w.below("."))
			}
		})
	}
}

func TestALostSubagentIsReadFromTheCopy(t *testing.T) {
	w := claudeWorld(t, said("", "a"))
	w.write(first+"/subagents/agent-1.jsonl", said("", "s"))
	w.save()
	readertest.Must(t, os.RemoveAll(w.path(first)))
	w.expect("without the subagent", "*a@")
	w.write(first+".jsonl", said("", "a", "b"))
	w.expect("gone on", "ab@!")
	w.save()
	w.expect("archived again", "*ab@")
}

func TestAContinuedSessionKeepsItsEarlierFile(t *testing.T) {
	w := claudeWorld(t, said("", "a", "b")+goesOn, said("b", "c"))
	if got := w.archive().Expiring(t.Context(), w.catalog(), time.Now().AddDate(1, 0, 0)); got["claude-code"] != 1 {
		t.Errorf("expiring: %v", got)
	}
	if summary := w.save(); summary.Added != 1 || summary.Files != 2 {
		t.Errorf("%+v", summary)
	}
	readertest.Must(t, os.Remove(w.path(first+".jsonl")))
	w.expect("without the earlier file", "abc")
	w.write(second+".jsonl", said("b", "c", "d"))
	w.expect("gone on", "abcd")
	w.save()
	readertest.Must(t, os.Remove(w.path(second+".jsonl")))
	w.expect("without either", "*abcd")
	w.write(first+".jsonl", said("", "a", "b")+goesOn)
	w.expect("with only the earlier file", "*abcd")
	_, err := w.archive().Remove(t.Context(), thread.HexID(second))
	readertest.Must(t, err)
	if len(w.below("files")) > 0 {
		t.Errorf("left: %q", w.below("files"))
	}
}

type hiding string

func (h hiding) Apply(s *thread.Session) bool { return s.ID != string(h) }

func TestHiddenSessionsAreNeverCopied(t *testing.T) {
	for _, end := range []string{"", goesOn} {
		w := claudeWorld(t, said("", "a")+end, said("", "c"))
		w.labels = hiding(first)
		w.save()
		if files := w.below("files"); len(files) != 1 || filepath.Base(files[0]) != second+".jsonl.zst" {
			t.Errorf("copied %q", files)
		}
	}
}

func TestAFailedRunHarmsNothing(t *testing.T) {
	w := claudeWorld(t, said("", "a"))
	w.save()
	index, err := os.ReadFile(filepath.Join(w.dir, "index.json"))
	readertest.Must(t, err)
	w.write(first+".jsonl", said("", "a", "b", "c"))

	c := w.originals()
	ctx, cancel := context.WithCancel(t.Context())
	c.All(ctx)
	cancel()
	if _, err := w.archive().Save(ctx, c, c.All(ctx), func(int64, int64) {}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run: %v", err)
	}

	// A kill leaves a temporary file, and a copy that is ahead of the index.
	w.save()
	left := filepath.Join(filepath.Dir(w.below("files")[0]), ".tmp-123")
	readertest.Must(t, errors.Join(os.WriteFile(filepath.Join(w.dir, "index.json"), index, 0o600), os.WriteFile(left, []byte("x"), 0o600)))
	w.write(first+".jsonl", said("", "a", "b"))
	if summary := w.save(); summary.Kept != 1 || len(w.below("files")) != 1 {
		t.Errorf("%+v, with %q", summary, w.below("files"))
	}
	w.expect("after a kill", "*abc")

	w.write(second+"/subagents/agent-1.jsonl", said("", "s"))
	w.write(second+".jsonl", said("", "z"))
	readertest.Must(t, os.WriteFile(filepath.Join(filepath.Dir(left), second), nil, 0o600)) // where a folder must go
	if _, err := w.trySave(); err == nil {
		t.Error("no error from a copy that cannot be written")
	}
	readertest.Must(t, os.RemoveAll(w.home))
	if got := w.listing(); !strings.HasSuffix(got, "*abc") { // the new transcript may have been copied by then
		t.Errorf("after a failure: %q", got)
	}
}

// spoil flips bytes in the middle of a file, and leaves its size and time.
func spoil(t *testing.T, path string) {
	location, _ := kit.FileLocation("", path)
	content, err := os.ReadFile(path)
	readertest.Must(t, err)
	for i := len(content) / 2; i < len(content)/2+8; i++ {
		content[i] ^= 0xff
	}
	readertest.Must(t, errors.Join(os.WriteFile(path, content, 0o600), os.Chtimes(path, time.Time{}, location.Modified)))
}

// leavesUnread reports whether reading the one session fails, or says that it has left something unread.
func (w *world) leavesUnread() bool {
	found := w.catalog().All(w.Context())[0]
	if may, err := found.Handle.(reader.Prefilterer).MayMatch(w.Context(), literal("nowhere"), reader.Scope{}); !may && err == nil {
		return false
	}
	open, err := found.Open(w.Context(), nil, reader.Options{})
	if err != nil {
		return true
	}
	defer open.Close()
	return slices.ContainsFunc(open.Warnings, thread.Warning.Unread)
}

func TestADamagedCopyIsReportedAndMended(t *testing.T) {
	harms := map[string]func(t *testing.T, path string){
		"spoilt":  spoil,
		"cut":     func(t *testing.T, path string) { readertest.Must(t, os.Truncate(path, 30)) },
		"emptied": func(t *testing.T, path string) { readertest.Must(t, os.Truncate(path, 0)) },
		"deleted": func(t *testing.T, path string) { readertest.Must(t, os.Remove(path)) },
	}
	for name, harm := range harms {
		t.Run(name, func(t *testing.T) {
			w := claudeWorld(t, said("", "a", "b"))
			w.save()
			copied := w.below("files")[0]
			harm(t, copied)
			w.write(first+".jsonl", said("", "a", "b", "c"))
			if verdict := w.verify(); len(verdict.Mended) != 1 || len(verdict.Damaged) != 0 {
				t.Errorf("beside its original: %+v", verdict)
			}
			harm(t, copied)
			w.save()
			readertest.Must(t, os.RemoveAll(w.home))
			w.expect("mended", "*abc")
			if w.leavesUnread() {
				t.Error("a sound copy is reported")
			}
			harm(t, copied)
			if !w.leavesUnread() {
				t.Error("a damaged copy is not reported")
			}
			if verdict := w.verify(); len(verdict.Mended) != 0 || len(verdict.Damaged) != 1 {
				t.Errorf("alone: %+v", verdict)
			}
			w.write(first+".jsonl", said("c", "d"))
			w.save()
			if !w.leavesUnread() {
				t.Error("a recreated original has hidden the loss")
			}
		})
	}
}

func TestALostIndexIsMadeAgain(t *testing.T) {
	for _, index := range []string{"", `{"version":1,"sess`, `{"version":1,"sessions":[null]}`, `{"version":1}`} {
		w := claudeWorld(t, said("", "a", "b"))
		w.save()
		w.write(first+".jsonl", said("b", "c"))
		w.save()
		readertest.Must(t, errors.Join(os.RemoveAll(w.home), os.WriteFile(filepath.Join(w.dir, "index.json"), []byte(index), 0o600)))
		w.warnings = nil
		w.expect(index, "*abc")
		if len(w.warnings) != 1 || !strings.Contains(w.warnings[0], "index is damaged") {
			t.Errorf("%s: warnings %q", index, w.warnings)
		}
		w.save()
		w.warnings = nil
		w.expect(index, "*abc")
		if len(w.warnings) > 0 {
			t.Errorf("%s: after a run, warnings %q", index, w.warnings)
		}
	}
}

func TestANewerIndexIsLeftAlone(t *testing.T) {
	w := claudeWorld(t, said("", "a"))
	index := []byte(`{"version":3,"sessions":{}}`)
	readertest.Must(t, errors.Join(os.MkdirAll(w.dir, 0o700), os.WriteFile(filepath.Join(w.dir, "index.json"), index, 0o600)))
	w.expect("beside it", "a")
	if _, err := w.trySave(); err == nil || !strings.Contains(err.Error(), "needs a newer clew") || len(w.warnings) != 1 {
		t.Errorf("%v, with warnings %q", err, w.warnings)
	}
}

func TestARecreatedLogUnpacksAsOneFile(t *testing.T) {
	w := claudeWorld(t, said("", "a", "b"))
	w.save()
	w.write(first+".jsonl", said("b", "c"))
	w.save()
	readertest.Must(t, os.RemoveAll(w.home))
	w.putBack(thread.HexID(first))
	if got, _ := os.ReadFile(w.path(first + ".jsonl")); string(got) != said("", "a", "b", "c") {
		t.Errorf("put back: %q", got)
	}
	w.expect("put back", "abc")
	w.save()
	if len(w.below("sessions")) > 0 {
		t.Errorf("the earlier version stays: %q", w.below("sessions"))
	}
}

// putBack unpacks a session, and runs the commands that put it back.
func (w *world) putBack(hexID string) {
	copies, err := w.archive().Copies(w.Context(), hexID)
	readertest.Must(w, err)
	dir := filepath.Join(w.TempDir(), "it's here")
	for _, c := range copies {
		readertest.Must(w, c.Unpack(w.Context(), dir))
	}
	for _, step := range archive.PutBack(copies, dir) {
		if step.Args[0] == "sqlite3" {
			script, err := os.ReadFile(step.Input)
			readertest.Must(w, err)
			sqlitetest.Build(w, step.Args[len(step.Args)-1], string(script))
			continue
		}
		if _, err := exec.LookPath(step.Args[0]); err != nil {
			w.Skip(err)
		}
		if output, err := exec.Command(step.Args[0], step.Args[1:]...).CombinedOutput(); err != nil {
			w.Fatalf("%q: %v: %s", step.Args, err, output)
		}
	}
}

func TestUnpackingGivesTheOriginalBytes(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(said("", "s"))
	readertest.Must(t, err)
	files := map[string]string{
		first + ".jsonl":                       "\uFEFF" + strings.ReplaceAll(said("", "a"), "\n", "\r\n"),
		first + "/subagents/agent-1.jsonl":     wide,
		first + "/subagents/agent-2.jsonl.zst": string(zstd.EncodeTo(nil, []byte(said("", "t")))),
		first + "/tool-results/empty.txt":      "",
	}
	w := claudeWorld(t)
	for name, content := range files {
		w.write(name, content)
	}
	w.save()
	readertest.Must(t, os.RemoveAll(w.home))
	w.expect("packed", "*a@@")
	copies, err := w.archive().Copies(t.Context(), thread.HexID(first))
	readertest.Must(t, err)
	if len(copies) != len(files) {
		t.Fatalf("%d copies", len(copies))
	}
	for _, c := range copies {
		dir := t.TempDir()
		readertest.Must(t, c.Unpack(t.Context(), dir))
		want, known := files[strings.TrimPrefix(filepath.ToSlash(c.Name), "projects/-work/")]
		if got, _ := os.ReadFile(filepath.Join(dir, c.Name)); string(got) != want || !known {
			t.Errorf("%s: %q", c.Name, got)
		}
	}
}

func TestExpiring(t *testing.T) {
	for _, c := range []struct {
		name, settings, log string
		days, want          int
		archived            bool
	}{
		{name: "young", days: 22},
		{name: "due", days: 24, want: 1},
		{name: "overdue", days: 90, want: 1},
		{name: "archived", days: 24, archived: true},
		{name: "kept longer", days: 24, settings: `{"cleanupPeriodDays": 99999999}`},
		{name: "kept shorter", days: 4, settings: "\uFEFF{\"cleanupPeriodDays\": 10}\r\n", want: 1},
		{name: "desktop", days: 24, log: strings.Replace(said("", "a"), `"cwd"`, `"entrypoint":"claude-desktop","cwd"`, 1)},
		{name: "no conversation", days: 24, log: "\n"},
	} {
		w := claudeWorld(t, map[bool]string{true: said("", "a"), false: c.log}[c.log == ""])
		w.write("../../settings.json", c.settings)
		readertest.Must(t, os.Chtimes(w.path(first+".jsonl"), time.Time{}, time.Now().AddDate(0, 0, -c.days)))
		if c.archived {
			w.save()
		}
		if got := w.archive().Expiring(t.Context(), w.catalog(), time.Now().AddDate(0, 0, 7)); got["claude-code"] != c.want {
			t.Errorf("%s: %v", c.name, got)
		}
	}
}

func TestTheReleasedLayoutStillOpens(t *testing.T) {
	w := newWorld(t, t.TempDir())
	var err error
	w.dir, err = filepath.Abs("../../testdata/released/v1/archive")
	readertest.Must(t, err)
	w.expect("version 1", "*abc@")
	found, err := w.catalog().Select(t.Context(), "Released", "")
	readertest.Must(t, err)
	if found.HexID() != thread.HexID(second) || len(w.warnings) > 0 {
		t.Errorf("found %s, with warnings %q", found.HexID(), w.warnings)
	}
	if copies, err := (&archive.Archive{Dir: w.dir}).Copies(t.Context(), found.HexID()); len(copies) != 3 {
		t.Errorf("%d copies: %v", len(copies), err)
	}
}

func TestTheVersionsAndRowsOfReleaseTwoAreRead(t *testing.T) {
	w := newWorld(t, t.TempDir())
	readertest.Must(t, os.CopyFS(w.dir, os.DirFS("../../testdata/released/v2/archive")))
	readertest.Same(t, w.events(), map[string][]string{
		"claude-code:bd7662a5eeb416": {"a", "b", "c"}, "goose:2c226b49258edb": {"Drain the pond.", "The pump is on."},
	})
	if verdict := w.verify(); verdict.Files != 3 || len(verdict.Damaged) > 0 {
		t.Errorf("%+v", verdict)
	}
}

func TestWhatReleaseOneSetAsideIsRead(t *testing.T) {
	w := newWorld(t, t.TempDir())
	readertest.Must(t, os.CopyFS(w.dir, os.DirFS("../../testdata/released/v1-aside/archive")))
	for _, when := range []string{"as released", "verified"} {
		if got := w.events()["claude-code:"+thread.HexID(first)]; strings.Join(got, "") != "abcdefst" {
			t.Errorf("%s: %q, with warnings %q", when, got, w.warnings)
		}
		if verdict := w.verify(); verdict.Files != 5 || len(verdict.Damaged) > 0 {
			t.Errorf("%s: %+v", when, verdict)
		}
	}
	_, err := w.archive().Remove(t.Context(), thread.HexID(first))
	readertest.Must(t, err)
	if len(w.below("files"))+len(w.below("aside")) > 0 {
		t.Errorf("left after its removal: %q", w.below("."))
	}
}
