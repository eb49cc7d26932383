package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
)

func echoed(text string) string { return event("user_message", `"message":`+quote(text)) }

func reply(text string) string { return message("assistant", part(text)) }

func goal(objective string) string {
	return event("thread_goal_updated", `"goal":{"objective":`+quote(objective)+`}`)
}

func TestOnlyEchoedMessagesAreThePersons(t *testing.T) {
	newEcho := completed("UserMessage", `"content":[{"type":"text","text":"Go"}]`)
	cases := []recordCase{
		{"an unknown wrapper", list{user("<new>"), user("Go"), echoed("Go"), user("<new>"), reply("A")},
			list{"extra injected", "user Go", "extra injected", "assistant A"}},
		{"the echo comes first", list{user("<new>"), echoed("Go"), user("Go"), reply("A")},
			list{"extra injected", "user Go", "assistant A"}},
		{"two echoes of one prompt", list{user("<new>"), user("Go"), echoed("Go"), newEcho, reply("A")},
			list{"extra injected", "user Go", "assistant A"}},
		{"redacted text", list{user("Go"), user("Go"), echoed("Go"), reply("A"), user("Go"), reply("B")},
			list{"extra injected", "user Go", "assistant A", "extra injected", "assistant B"}},
		{"a turn that nobody began", list{turn(2), user("<new>"), reply("A"), turn(3), user("Go"), newEcho},
			list{"extra injected", "assistant A", "user Go"}},
		{"the echo is yet to come", list{user("Go"), echoed("Go"), reply("A"), user("More")},
			list{"user Go", "assistant A", "user More"}},
		{"the echo is damaged", list{user("Go"), `{"type":"event_m` + "\n", reply("A"), turn(2), user("More"), echoed("More")},
			list{"user Go", "assistant A", "user More"}},
		{"begun by a client without events", list{user("Go"), reply("A"), user("More"), echoed("More")},
			list{"user Go", "assistant A", "user More"}},
		{"a rollback counts typed prompts", list{user("Go"), echoed("Go"), reply("A"), user("<new>"), event("thread_rolled_back", `"num_turns":1`)},
			list{"~user Go", "~assistant A", "~extra injected"}},
		{"a goal", list{goal("Go"), turn(2), user("<new>"), reply("A"), goal("Go"), goal("More")},
			list{"user Go", "extra injected", "assistant A", "user More"}},
		{"the model's own goal", list{user("Go"), echoed("Go"), invoke("1", goalTool, "{}"), goal("Mine"), goal("Mine")},
			list{"user Go", "tool create_goal (other)"}},
	}
	checkRecords(t, cases)
	for _, c := range cases {
		described, err := find(t, homeWith(t, "", c.lines...), 1).Describe(t.Context())
		if err != nil || described.FirstPrompt != "Go" {
			t.Errorf("%s: the first prompt is %q, %v", c.name, described.FirstPrompt, err)
		}
	}
}

func TestRegularRecordsAreKnown(t *testing.T) {
	th := openThread(t, find(t, homeWith(t, "", user("Go"), completed("Plan", `"text":"1."`), completed("Extension", `"id":"e"`),
		event("image_generation_end", `"call_id":"1"`), line("retained_context", "{}"), line("realtime_item", "{}")), 1))
	same(t, printed(t, th), list{"user Go", "extra retained_context", "extra realtime_item"})
	same(t, len(th.Unknown), 0)
}

func TestRequestsAreCountedWhereTheyAreRecorded(t *testing.T) {
	request := func(id string, input int) string {
		return line("token_usage_record", fmt.Sprintf(`{"response_id":%q,"usage":{"input_tokens":%d}}`, id, input))
	}
	sum := func(total, last int) string {
		const info = `"info":{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":%d}}`
		return event("token_count", fmt.Sprintf(info, total, last))
	}
	home := homeWith(t, "", turn(2), sum(1, 1), turn(3), sum(21, 20), request("a", 20),
		turn(4), request("compaction", 300), sum(21, 0), turn(5), sum(4021, 4000))
	var inputs []int64
	for _, usage := range openThread(t, find(t, home, 1)).Usage {
		inputs = append(inputs, usage.Input)
	}
	same(t, inputs, []int64{1, 20, 300, 4000})
}

func TestTitles(t *testing.T) {
	named := func(name string) string { return event(nameEvent, `"thread_name":"`+name+`"`) }
	long := slices.Repeat(list{line("turn_context", `{"model":"m"}`), reply(strings.Repeat("x", firstTail))}, 4)
	start := list{user("Go"), echoed("Go")}
	const table = "CREATE TABLE threads (id, title, first_user_message"
	for want, c := range map[string]struct {
		version      string
		lines        list
		index, state string
	}{
		"At the end":    {lines: slices.Concat(start, list{named("Old")}, long, list{named("At the end")})},
		"In the middle": {version: "0.120.0", lines: slices.Concat(start, long, list{named("In the middle")}, long)},
		"In the index":  {lines: append(start, named("Old")), index: "In the index"},
		"In a row":      {lines: start, index: "Old", state: table + ", name); INSERT INTO threads VALUES ('ID', 'Go', 'Go', 'In a row')"},
		"In an old row": {lines: start, state: table + "); INSERT INTO threads VALUES ('ID', 'In an old row', 'Go')"},
		"Go":            {lines: start, state: table + "); INSERT INTO threads VALUES ('ID', '# Tabs', '# Tabs. Go')"},
	} {
		home := homeWith(t, `"cli_version":"`+c.version+`",`, c.lines...)
		if c.index != "" {
			row := fmt.Sprintf(`{"id":%q,"thread_name":%q}`+"\n", uuid(1), c.index)
			readertest.Must(t, os.WriteFile(filepath.Join(home, ".codex", titlesFile), []byte(row), 0o600))
		}
		if c.state != "" {
			sqlitetest.Build(t, filepath.Join(home, ".codex", "state_4.sqlite"), "CREATE TABLE threads (id)")
			sqlitetest.Build(t, filepath.Join(home, ".codex", "state_12.sqlite"), strings.Replace(c.state, "ID", uuid(1), 1))
		}
		same(t, readertest.Listed(t, New(), home)[uuid(1)].Title, want)
	}
}

func TestTitleInAMovedDatabase(t *testing.T) {
	home, moved := homeWith(t, "", user("Go")), t.TempDir()
	sqlitetest.Build(t, filepath.Join(moved, "state_5.sqlite"), "CREATE TABLE threads (id, name); INSERT INTO threads VALUES ('"+uuid(1)+"', 'Moved')")
	sessions := readertest.Catalog(t, New(), home)
	sessions.Env = reader.Env{Home: home, Vars: func(name string) string { return map[string]string{"CODEX_SQLITE_HOME": moved}[name] }}
	same(t, len(sessions.All(t.Context())), 1)
	described, err := sessions.All(t.Context())[0].Describe(t.Context())
	readertest.Must(t, err)
	same(t, described.Title, "Moved")
}
