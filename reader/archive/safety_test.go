package archive_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
		aside              int
	}{
		{"grown", abc + said("c", "d"), "abcd", "abcd", "*abcd", 0},
		{"touched", abc, "abc", "abc", "*abc", 0},
		{"empty", "", "*abc", "*abc", "*abc", 0},
		{"cut at a line", said("", "a"), "*abc", "*abc", "*abc", 0},
		{"cut in a line", abc[:len(abc)-20], "*abc", "*abc", "*abc", 0},
		{"zeroed", strings.Repeat("\x00", len(abc)), "*abc", "*abc", "*abc", 0},
		{"damaged", strings.Replace(abc, `"content":"c"`, `"content":"c`+"\x00", 1), "*abc", "*abc", "*abc", 1},
		{"shorter and newer", said("", "a", "z"), "az!", "az!", "*abc", 1},
		{"rewritten and longer", said("", "a", "x", "y", "z"), "axyz", "axyz", "*axyz", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := claudeWorld(t, abc)
			w.save()
			w.write(first+".jsonl", c.now)
			w.expect("before the next run", c.before)
			w.save()
			w.expect("after it", c.after)
			if again := w.save(); again.Files > 0 || len(w.below("aside")) != c.aside {
				t.Errorf("a third run: %+v, with %q set aside", again, w.below("aside"))
			}
			readertest.Must(t, os.RemoveAll(w.home))
			w.expect("without the original", c.end)
			_, err := w.archive().Remove(thread.HexID(first))
			if readertest.Must(t, err); len(w.below("files"))+len(w.below("aside")) > 0 {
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
	w.expect("gone on", "ab!")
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
	w.expect("without the earlier file", "*abc")
	w.write(second+".jsonl", said("b", "c", "d"))
	w.expect("gone on", "abcd")
	w.save()
	readertest.Must(t, os.Remove(w.path(second+".jsonl")))
	w.expect("without either", "*abcd")
	w.write(first+".jsonl", said("", "a", "b")+goesOn)
	w.expect("with only the earlier file", "*abcd")
	_, err := w.archive().Remove(thread.HexID(second))
	if readertest.Must(t, err); len(w.below("files")) > 0 {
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
	w.expect("after a failure", "*abc")
}

func TestADamagedCopyIsWrittenAgain(t *testing.T) {
	w := claudeWorld(t, said("", "a", "b"))
	w.save()
	readertest.Must(t, os.Truncate(w.below("files")[0], 30))
	w.save()
	readertest.Must(t, os.RemoveAll(w.home))
	w.expect("mended", "*ab")
}

func TestAnIndexThatCannotBeReadIsLeftAlone(t *testing.T) {
	for index, want := range map[string]string{`{"version":2,"sessions":{}}`: "needs a newer clew", `{"version":1,"sess`: "damaged", `{"version":1,"sessions":[null]}`: "damaged"} {
		w := claudeWorld(t, said("", "a"))
		readertest.Must(t, errors.Join(os.MkdirAll(w.dir, 0o700), os.WriteFile(filepath.Join(w.dir, "index.json"), []byte(index), 0o600)))
		w.expect(index, "a")
		if _, err := w.trySave(); err == nil || !strings.Contains(err.Error(), want) || len(w.warnings) != 1 || !strings.Contains(w.warnings[0], want) {
			t.Errorf("%s: %v, with warnings %q", index, err, w.warnings)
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
	copies, err := w.archive().Copies(thread.HexID(first))
	if readertest.Must(t, err); len(copies) != len(files) {
		t.Fatalf("%d copies", len(copies))
	}
	for _, c := range copies {
		path := filepath.Join(t.TempDir(), "out")
		readertest.Must(t, c.Unpack(path))
		want, known := files[strings.TrimPrefix(filepath.ToSlash(c.Name), "projects/-work/")]
		if got, _ := os.ReadFile(path); string(got) != want || !known {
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
	if readertest.Must(t, err); found.HexID() != thread.HexID(second) || len(w.warnings) > 0 {
		t.Errorf("found %s, with warnings %q", found.HexID(), w.warnings)
	}
	if copies, err := (&archive.Archive{Dir: w.dir}).Copies(found.HexID()); len(copies) != 3 {
		t.Errorf("%d copies: %v", len(copies), err)
	}
}
