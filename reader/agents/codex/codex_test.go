package codex

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/readertest"
	"clew/thread"
)

var (
	legacyEvents = list{
		"extra instructions", "extra environment_context", "user Plant a row of pears.",
		"tool shell (edit) write:/srv/orchard/rows/pears.txt -> Success.", "assistant Planted.",
		"~user Add quinces.", "~assistant Quinces added.", "compaction Pears are in.",
	}
	firstTurn = list{
		"extra environment_context", "user Weigh the crates.",
		"tool exec (shell) cat crates.csv read:/srv/orchard/récolte/crates.csv -> Script completed gala,18",
		`tool spawn_agent (spawn) scales -> {"task_name":"/root/scales"} @42`, "notice handback The scales are true. @42", "assistant Eighteen kilos.",
	}
	sampleEvents = map[int]list{
		bareThread: {
			"extra environment_context", "user How many beds are dug?", "thinking Count the lines.",
			"tool shell (shell) wc -l beds -> wc: beds: missing ERROR(1)", "assistant There is no list of beds.",
		},
		legacyThread: legacyEvents,
		legacyFork:   slices.Concat(legacyEvents, list{"user Now plums.", "assistant Plums added."}),
		rewoundThread: slices.Concat(firstTurn, list{
			"~user Convert to stones.", "~assistant Nearly three stones.", "user Convert to pounds.", "assistant Forty pounds.",
			"~user And ounces?", "~assistant Many ounces.", "user Print the labels.", "assistant Printed.",
		}),
		pagedFork: slices.Concat(firstTurn, list{"user Convert to pounds.", "assistant Forty pounds.", "user Price them.", "assistant Two each."}),
	}
)

func TestConform(t *testing.T) { readertest.Conform(t, New(), sampleHome) }

func FuzzRollout(f *testing.F) {
	files := list{".codex/session_index.jsonl"}
	for _, n := range []int{bareThread, legacyFork, rewoundThread, 0x42, firstRewind} {
		name, err := filepath.Rel(sampleHome, fileOf(f, sampleHome, n))
		readertest.Must(f, err)
		files = append(files, name)
	}
	readertest.Fuzz(f, New(), sampleHome, files...)
}

func listing(t *testing.T, home string) (lines list) {
	for _, s := range readertest.Catalog(t, New(), home).Sessions(t.Context(), catalog.Filter{}) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(
			s.ID[34:], s.Title, s.Project, s.Branch, s.Model, s.Mode, s.Version, s.Created.Format("04:05"), len(s.Continues), s.ForkedFrom[min(34, len(s.ForkedFrom)):])), " "))
	}
	slices.Sort(lines)
	return lines
}

// TestSample reads the sample as the client wrote it, and as other programs might save it again.
func TestSample(t *testing.T) {
	for name, save := range map[string]func(t *testing.T, path string){
		"as written": func(*testing.T, string) {},
		"packed":     pack,
		"byte order mark and CRLF": func(t *testing.T, path string) {
			rewrite(t, path, func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") })
		},
		"sorted keys, spaces and escapes": func(t *testing.T, path string) { rewrite(t, path, reformat) },
	} {
		t.Run(name, func(t *testing.T) {
			home := copyOfSample(t)
			for _, file := range listStore(t.Context(), filepath.Join(home, ".codex"), reader.Ignore).rollouts {
				save(t, file.path)
			}
			save(t, filepath.Join(home, ".codex", "session_index.jsonl"))
			for n, want := range sampleEvents {
				th := openThread(t, find(t, home, n))
				same(t, printed(t, th), want)
				same(t, warningCodes(th), list(nil))
			}
			same(t, listing(t, home), list{
				"10 How many beds are dug? /srv/garden beds 01:01 0",
				"20 Plant a row of pears. /srv/orchard harvest gpt-5.5 default 0.120.0 02:01 0",
				"30 Plant a row of pears. /srv/orchard harvest gpt-5.5 default 0.120.0 03:01 0 20",
				"40 Crate weights /srv/orchard harvest gpt-6 default 0.169.0 04:01 2",
				"70 Weigh the crates. /srv/orchard harvest gpt-5.5 default 0.169.0 07:01 2 40",
			})
		})
	}
}

func pack(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	readertest.Must(t, err)
	readertest.Must(t, os.WriteFile(path+".zst", zstd.EncodeTo(nil, content), 0o600))
	readertest.Must(t, os.Remove(path))
}

func reformat(text string) (saved string) {
	for record := range strings.Lines(text) {
		var value any
		_ = json.Unmarshal([]byte(record), &value)
		indented, _ := json.MarshalIndent(value, "", " ")
		saved += strings.NewReplacer("\n", "", "/", `\/`).Replace(string(indented)) + "\n"
	}
	return saved
}

func TestPlainFileWinsOverPacked(t *testing.T) {
	home := homeWith(t, "", user("old"))
	pack(t, fileOf(t, home, 1))
	addRollout(t, home, 1, "", user("old"), user("new"))
	same(t, printed(t, openThread(t, find(t, home, 1))), list{"user old", "user new"})
}

func TestRewindMovesNoRef(t *testing.T) {
	home := copyOfSample(t)
	after := readertest.Events(t, openThread(t, find(t, sampleHome, rewoundThread)))
	for _, rewind := range []int{secondRewind, firstRewind} {
		readertest.Must(t, os.Remove(fileOf(t, home, rewind)))
		before := readertest.Events(t, openThread(t, find(t, home, rewoundThread)))
		for i, e := range before {
			same(t, list{after[i].UUID, after[i].Text}, list{e.UUID, e.Text})
		}
		if last := before[len(before)-1]; last.Abandoned || !after[last.Ref-1].Abandoned {
			t.Errorf("#%d should be abandoned by the rewind and not before", last.Ref)
		}
	}
}

func TestBrokenHistory(t *testing.T) {
	own := sampleEvents[pagedFork][len(firstTurn)+2:]
	t.Run("a base is gone", func(t *testing.T) {
		home := copyOfSample(t)
		readertest.Must(t, os.Remove(fileOf(t, home, firstRewind)))
		fork, rewound := openThread(t, find(t, home, pagedFork)), openThread(t, find(t, home, rewoundThread))
		same(t, printed(t, fork), own)
		same(t, printed(t, rewound)[:len(firstTurn)], firstTurn)
		same(t, append(warningCodes(fork), warningCodes(rewound)...), list{thread.WarnMissingHistory, thread.WarnMissingHistory})
	})
	t.Run("a rewind's first line is cut", func(t *testing.T) {
		home := copyOfSample(t)
		rewrite(t, fileOf(t, home, firstRewind), func(text string) string { return text[:60] + text[strings.IndexByte(text, '\n'):] })
		th := openThread(t, find(t, home, rewoundThread))
		same(t, printed(t, th), sampleEvents[rewoundThread])
		same(t, warningCodes(th), list{thread.WarnDamaged})
	})
	t.Run("a rewind's file is still empty", func(t *testing.T) {
		home := copyOfSample(t)
		readertest.Must(t, os.Truncate(fileOf(t, home, secondRewind), 0))
		same(t, printed(t, openThread(t, find(t, home, rewoundThread)))[:len(firstTurn)], firstTurn)
	})
	t.Run("a file is its own base", func(t *testing.T) {
		home := copyOfSample(t)
		rewrite(t, fileOf(t, home, pagedFork), func(text string) string { return strings.Replace(text, uuid(firstRewind), uuid(pagedFork), 1) })
		same(t, printed(t, openThread(t, find(t, home, pagedFork))), own)
	})
}

func TestForksShareTheIDsOfEvents(t *testing.T) {
	for fork, parent := range map[int]int{legacyFork: legacyThread, pagedFork: rewoundThread} {
		texts := map[string]string{}
		for _, e := range readertest.Events(t, openThread(t, find(t, sampleHome, parent))) {
			texts[e.UUID] = e.Text
		}
		events := readertest.Events(t, openThread(t, find(t, sampleHome, fork)))
		for i, e := range events {
			if text, shared := texts[e.UUID]; shared != (i < len(events)-2) || shared && text != e.Text {
				t.Errorf("#%d of %#x has the id %q of %q", e.Ref, fork, e.UUID, text)
			}
		}
	}
}

func TestSubagents(t *testing.T) {
	for _, n := range []int{rewoundThread, pagedFork} {
		h := find(t, sampleHome, n)
		got := map[string]list{}
		for _, agent := range h.Subagents(t.Context(), reader.Ignore) {
			th, err := h.OpenSubagent(t.Context(), agent, reader.Options{})
			readertest.Must(t, err)
			got[agent.Description] = printed(t, th)
			readertest.Must(t, th.Close())
		}
		same(t, got, map[string]list{
			"/root/scales":         {"user Check the scales.", "assistant The scales are true."},
			"/root/scales/springs": {"extra encrypted_task", "assistant The springs hold."},
		})
	}
}

func TestSubagentLeavesOutItsParentsHistory(t *testing.T) {
	const spawned = `"source":{"subagent":{"thread_spawn":{}}},`
	numbered := func(n int, text string) string { return fmt.Sprintf(`{"ordinal":%d,`, n) + text[1:] }
	for name, c := range map[string]struct {
		meta  string
		lines list
	}{
		"by turn ids":           {`"forked_from_id":"x",`, list{turn(4), user("parent"), turn(6), user("own")}},
		"without a mark":        {"", list{turn(4), user("parent"), turn(6), user("own")}},
		"in its parent's turn":  {"", list{turn(4), user("own")}},
		"by ordinal":            {`"subagent_history_start_ordinal":2,`, list{numbered(1, user("parent")), numbered(2, user("own"))}},
		"migrated":              {`"subagent_history_start_ordinal":9,`, list{numbered(1, user("own"))}},
		"migrated and resumed":  {`"subagent_history_start_ordinal":3,`, list{numbered(1, turn(6)), numbered(2, user("own")), numbered(3, turn(7))}},
		"turns that only count": {`"forked_from_id":"x",`, list{event("task_started", `"turn_id":"0"`), user("own")}},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			addRollout(t, home, 5, spawned+c.meta, c.lines...)
			handles, err := New().Detect(t.Context(), fileOf(t, home, 5))
			readertest.Must(t, err)
			same(t, printed(t, openThread(t, handles[0])), list{"user own"})
		})
	}
}

func TestReviewLinksToItsAgent(t *testing.T) {
	home := homeWith(t, "", completed("EnteredReviewMode", `"user_facing_hint":"current changes"`))
	addRollout(t, home, 2, `"source":{"subagent":"review"},"parent_thread_id":"`+uuid(1)+`",`, user("Review."))
	same(t, printed(t, openThread(t, find(t, home, 1))), list{"notice command [review] current changes @02"})
}

func TestUsageIsCountedOnce(t *testing.T) {
	spent := func(home string, n int) (replies list) {
		h := find(t, home, n)
		h.named = true
		for _, u := range openThread(t, h).Usage {
			replies = append(replies, fmt.Sprint(u.Input, u.CacheRead, u.Output))
		}
		return replies
	}
	for n, want := range map[int]list{
		legacyThread: {"60 40 10", "110 90 20"}, legacyFork: {"300 0 30"},
		rewoundThread: {"1000 0 50", "100 1000 5", "200 1000 6"}, 0x42: {"70 0 7"}, pagedFork: {"100 1200 8"},
	} {
		same(t, spent(sampleHome, n), want)
	}

	count := func(total, last int) string {
		return event("token_count", fmt.Sprintf(`"info":{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":%d}}`, total, last))
	}
	// A sum that is repeated after a compaction, one whose forerunner is lost, and one that starts again.
	same(t, spent(homeWith(t, "", count(10, 10), count(10, 3), count(50, 25), count(60, 60)), 1), list{"10 0 0", "40 0 0", "60 0 0"})
}

func TestDescribeReadsPastLongLines(t *testing.T) {
	long := strings.Repeat("x", 3*modelReach)
	later := func(text string) string { return strings.Replace(text, "09:00:01", "09:30:00", 1) }
	home := homeWith(t, "", user("<skill>"+long), user("First."), line("turn_context", `{"model":"m"}`),
		later(message("assistant", part(long))), strings.Replace(line("world_state", `{"a":"`+long+`"}`), "2025", "2026", 1))
	s, err := find(t, home, 1).Describe(t.Context())
	readertest.Must(t, err)
	same(t, list{s.FirstPrompt, s.Model, s.LastActivity.Format(time.DateTime)}, list{"First.", "m", "2025-10-08 09:30:00"})
}

func TestThreadWithoutConversationIsNoSession(t *testing.T) {
	if _, err := find(t, homeWith(t, "", user("<environment_context>")), 1).Describe(t.Context()); !errors.Is(err, reader.ErrNoSession) {
		t.Errorf("got %v", err)
	}
}

func TestDetect(t *testing.T) {
	detect := func(path string) list {
		handles, err := New().Detect(t.Context(), path)
		readertest.Must(t, err)
		if len(handles) != 1 {
			t.Fatalf("%d sessions in %s", len(handles), path)
		}
		return printed(t, openThread(t, handles[0]))
	}
	same(t, detect(fileOf(t, sampleHome, secondRewind)), sampleEvents[rewoundThread])
	same(t, detect(fileOf(t, sampleHome, pagedFork)), sampleEvents[pagedFork])
	home := copyOfSample(t)
	for _, n := range []int{bareThread, legacyThread} {
		loose := filepath.Join(home, "renamed.txt")
		readertest.Must(t, os.Rename(fileOf(t, home, n), loose))
		same(t, detect(loose), sampleEvents[n])
	}
}

func TestLoadNoticesATruncatedFile(t *testing.T) {
	home := homeWith(t, "", user("Hi"))
	th := openThread(t, find(t, home, 1))
	readertest.Must(t, os.Truncate(fileOf(t, home, 1), 10))
	if _, err := th.Load(1, thread.Plain); !errors.Is(err, jsonl.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestEnvironment(t *testing.T) {
	dir := t.TempDir()
	vars := map[string]string{"CODEX_HOME": dir, "CODEX_THREAD_ID": "child"}
	env := reader.Env{Vars: func(name string) string { return vars[name] }}
	same(t, New().Roots(env), list{dir})
	same(t, identifyCaller(reader.Call{Env: env}), reader.Identity{Session: "child"})
	vars["CODEX_SESSION_ID"] = "root"
	same(t, identifyCaller(reader.Call{Env: env}), reader.Identity{Session: "root", Subagent: "child"})
}
