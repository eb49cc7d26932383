package opencode

import (
	"fmt"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const partRowsSchema = `CREATE TABLE session_part (message_id TEXT, session_id TEXT, ordinal INTEGER, data TEXT);`

// homeOfVersion2 returns a home whose database has only the tables of opencode 2, changed by more.
func homeOfVersion2(t *testing.T, files map[string]string, sessions, more string) string {
	home := readertest.WriteHome(t, files)
	sqlitetest.Build(t, databaseIn(home), schema+inlineSchema+partRowsSchema+sessions+`
		CREATE TABLE session_v2 AS SELECT *, NULL AS fork_session_id, NULL AS agent, 0 AS tokens_input, 0 AS tokens_output FROM session;
		DROP TABLE session; DROP TABLE message; DROP TABLE part;`+more)
	return home
}

func content(items ...string) turn {
	return turn{"assistant", `{"model":{"id":"big"},"agent":"build","content":[` + strings.Join(items, ",") + "]}"}
}

func item(name, input, state string) string {
	return fmt.Sprintf(`{"type":"tool","id":"call-%s","name":%[1]q,"state":{"input":%s,%s}}`, name, input, state)
}

func completed(output, metadata string) string {
	return `"status":"completed","content":[` + text(output) + `],"metadata":` + metadata
}

func failedWith(kind, message string) string {
	return fmt.Sprintf(`"status":"error","error":{"type":%q,"message":%q}`, kind, message)
}

func TestRows(t *testing.T) {
	const build, overloaded = `{"command":"make"}`, `"error":{"type":"provider.overloaded","message":"busy"}`
	ask := turn{"user", `{"text":"Why?"}`}
	for name, c := range map[string]struct {
		turns     []turn
		sql, want string
	}{
		"facts are in the metadata": {
			turns: []turn{content(
				item("shell", build, completed("no rule", `{"exit":2}`)),
				item("shell", build, completed("slow", `{"timeout":true}`)),
				item("question", `{}`, completed("answered", `{"answers":[["red"]]}`)))},
			want: "shell `make` -> exit 2: no rule | shell `make` -> error: slow | question -> ok (red): answered",
		},
		"who refused": {
			turns: []turn{content(
				item("shell", build, failedWith("aborted", declined)),
				item("shell", build, failedWith("permission.rejected", "use ninja")),
				item("shell", build, failedWith("permission.rejected", "Permission denied: shell")),
				item("shell", build, failedWith("aborted", "Tool execution interrupted")))},
			want: "shell `make` -> denied: " + declined + " | shell `make` -> denied (use ninja): use ninja | " +
				"shell `make` -> error: Permission denied: shell | shell `make` -> error: Tool execution interrupted",
		},
		"the end of a turn does not repeat its failure": {
			turns: []turn{
				{"assistant", "{" + overloaded + "}"}, {"idle", `{"outcome":"failed",` + overloaded + "}"},
				{"assistant", `{"error":{"type":"aborted","message":"Step interrupted"}}`}, {"idle", `{"outcome":"interrupted"}`},
			},
			want: "notice api_error: busy | extra idle: busy | notice interrupt: Step interrupted | extra idle: interrupted",
		},
		"but it tells of one that no reply records": {
			turns: []turn{ask, {"idle", `{"outcome":"failed",` + overloaded + "}"}, ask, {"idle", `{"outcome":"succeeded"}`}},
			want:  "user: Why? | notice api_error: busy | user: Why? | extra idle: succeeded",
		},
		"only a finished compaction replaces the context": {
			turns: []turn{{"compaction", `{"status":"failed",` + overloaded + "}"}, {"compaction", `{"status":"running","summary":"so"}`}},
			want:  "notice api_error: busy | extra compaction_request: so",
		},
		"injected text": {
			turns: []turn{
				ask, {"skill", `{"text":"Steps"}`}, {"location-switched", `{"location":{"directory":"/b"}}`},
				{"synthetic", `{"text":"` + shellEcho + `","metadata":{"source":"shell","state":"completed"}}`},
			},
			want: "user: Why? | extra skill: Steps | extra location-switched: /b | extra synthetic: " + shellEcho,
		},
		"parts in rows of their own": {
			turns: []turn{content()},
			sql: "INSERT INTO session_part VALUES ('s.0', 's', 1, " + sqlitetest.Quote(item("shell", build, completed("built", `{}`))) +
				"), ('s.0', 's', 0, " + sqlitetest.Quote(text("Building")) + ")",
			want: "assistant: Building | shell `make` -> ok: built",
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := homeOfVersion2(t, nil, session("s", c.turns...), c.sql)
			read := readertest.OpenThread(t, New(), home, "s", "")
			readertest.Expect(t, read, c.want)
			readertest.Same(t, len(read.Unknown), 0)
			readertest.Conform(t, New(), home)
		})
	}
}

func TestBackgroundWorkEndsInANotification(t *testing.T) {
	home := homeOfVersion2(t, nil, session("s",
		content(
			item("shell", `{"command":"make"}`, completed("moved", `{"status":"running","shellID":"sh_1"}`)),
			item("subagent", `{"agent":"explore","description":"Look"}`, completed("started", `{"status":"running","sessionID":"child"}`))),
		turn{"synthetic", `{"text":"no rule","description":"make","metadata":{"source":"shell","shellID":"sh_1","state":"completed","exit":2}}`},
		turn{"synthetic", `{"text":"<subagent state=\"completed\">\nFour\n</subagent>","metadata":{"source":"subagent","childID":"child","state":"completed"}}`},
	)+session("child", turn{"user", `{"text":"You are a subagent spawned by another session.\nCount"}`}),
		`UPDATE session_v2 SET parent_id = 's', agent = 'explore' WHERE id = 'child'`)
	var got [][]any
	for _, e := range readertest.Events(t, readertest.OpenThread(t, New(), home, "s", "")) {
		if e.Tool != nil {
			e.Text = e.Tool.Subject
		}
		got = append(got, []any{e.Name, e.Tool != nil && e.Tool.Background, e.Task + e.Subagent, e.Status, e.Text})
	}
	readertest.Same(t, got, [][]any{
		{"shell", true, "sh_1", "", ""}, {"subagent", true, "child", "", "[explore] Look"},
		{"notification", false, "sh_1", "failed", "make\nno rule"}, {"notification", false, "child", "completed", "Four"},
	})
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "s", "child"), "user: Count")
}

func TestOutputOfVersion2(t *testing.T) {
	cut := func(path string) string {
		return item("shell", `{"command":"seq"}`, completed("[full output saved to "+path+"]", `{"truncated":true}`))
	}
	home := homeOfVersion2(t, map[string]string{dataFolder + "shell/p/sh_1.out": "whole", dataFolder + "sh_2.out": "secret"},
		session("s", content(cut("/moved/shell/p/sh_1.out"), cut("../sh_2.out"),
			item("read", `{"path":"a"}`, completed("Read file a, lines 1-2\n1: x\n2: y", `{}`)))), "")
	readertest.Conform(t, New(), home)
	events := readertest.Events(t, readertest.OpenThread(t, New(), home, "s", ""))
	readertest.Same(t, []string{events[0].Tool.Result.Text, events[1].Tool.Result.Text}, []string{"whole", "[full output saved to ../sh_2.out]"})
	readertest.Same(t, events[2].Tool.Files, []thread.FileOp{{Path: "a", Op: thread.OpRead, Content: new("x\ny"), Partial: true}})
}

func TestSessionsOfVersion2(t *testing.T) {
	turns := []turn{
		{"assistant", `{"model":{"id":"big"},"agent":"plan","tokens":{"input":10,"output":4}}`},
		{"compaction", `{"model":{"id":"small"},"summary":"so far"}`}, {"idle", `{"outcome":"succeeded"}`},
	}
	home := homeOfVersion2(t, nil, session("s", turns...)+session("fork", turns...),
		`UPDATE session_v2 SET tokens_input = 13, tokens_output = 5; UPDATE session_v2 SET fork_session_id = 's' WHERE id = 'fork'`)
	fork := readertest.Listed(t, New(), home)["fork"]
	readertest.Same(t, []any{fork.ForkedFrom, fork.Model, fork.Mode, fork.LastActivity.Unix()}, []any{"s", "big", "plan", int64(2)})
	usage := readertest.OpenThread(t, New(), home, "s", "").Usage
	readertest.Same(t, usage[1:], []thread.Usage{{Time: fork.Created, Input: 3, Output: 1}})
	readertest.Same(t, readertest.OpenThread(t, New(), home, "fork", "").Usage, usage[:1])

	handles, err := New().Detect(t.Context(), databaseIn(home))
	readertest.Must(t, err)
	var owned []string
	for _, table := range handles[0].(reader.RowOwner).OwnedRows(t.Context(), databaseIn(home)).Tables {
		if table.Where != "" {
			owned = append(owned, table.Name)
		}
	}
	readertest.Same(t, owned, []string{"session_v2", "session", "session_message", "session_part", "todo"})
}
