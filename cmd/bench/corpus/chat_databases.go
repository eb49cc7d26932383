package corpus

import (
	"fmt"
	"time"
)

var databaseSources = []Source{
	{
		Name: "goose", Path: ".local/share/goose/sessions/sessions.db", Write: writeGoose,
		Schema: `CREATE TABLE sessions(id TEXT PRIMARY KEY, name TEXT, working_dir TEXT, created_at TEXT, updated_at TEXT);
CREATE TABLE messages(id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content_json TEXT, created_timestamp INTEGER);
CREATE INDEX messages_session ON messages(session_id)`,
		Count: "SELECT count(*) FROM messages WHERE content_json LIKE '%%%s%%'",
	},
	{
		Name: "crush", Path: ".local/share/crush/crush.db", Write: writeCrush,
		Schema: `CREATE TABLE sessions(id TEXT PRIMARY KEY, parent_session_id TEXT, title TEXT, cost REAL, created_at INT, updated_at INT);
CREATE TABLE messages(id TEXT PRIMARY KEY, session_id TEXT, role TEXT, parts TEXT, created_at INT, finished_at INT);
CREATE INDEX messages_session ON messages(session_id)`,
		Count: "SELECT count(*) FROM messages WHERE parts LIKE '%%%s%%'",
	},
	{
		Name: "cursor editor", Path: ".config/Cursor/User/globalStorage/state.vscdb", Write: writeCursorEditor,
		Schema: `CREATE TABLE ItemTable(key TEXT UNIQUE, value BLOB); CREATE TABLE cursorDiskKV(key TEXT UNIQUE, value BLOB)`,
		Count:  "SELECT count(*) FROM cursorDiskKV WHERE value LIKE '%%%s%%'",
	},
}

func writeCrush(s *Store, c *Chat) {
	s.exec("INSERT INTO sessions VALUES (?, NULL, 'A title', 0, ?, ?)", c.ID, c.Start.Unix(), c.End.Unix())
	message := func(role string, at time.Time, kind, data string, args ...any) {
		parts := fmt.Sprintf(`[{"type":%q,"data":{%s}}]`, kind, fmt.Sprintf(data, args...))
		s.exec("INSERT INTO messages VALUES (?, ?, ?, ?, ?, NULL)", s.uuid(), c.ID, role, parts, at.Unix())
	}
	for _, t := range c.Turns {
		message("user", t.At, "text", `"text":%s`, t.Prompt)
		for _, call := range t.Calls {
			message("assistant", call.At, "tool_call", `"id":%q,"name":"bash","input":%s`, call.ID, quote(`{"command":`+call.Command+"}"))
			message("tool", call.At, "tool_result", `"tool_call_id":%q,"content":%s`, call.ID, call.Output)
		}
		message("assistant", t.End, "text", `"text":%s`, t.Reply)
	}
}

func writeCursorEditor(s *Store, c *Chat) {
	var headers []string
	bubble := func(kind int, at time.Time, members string, args ...any) {
		id := s.uuid()
		headers = append(headers, fmt.Sprintf(`{"bubbleId":%q,"type":%d}`, id, kind))
		value := fmt.Sprintf(`{"type":%d,"createdAt":%q,%s}`, kind, timestamp(at), fmt.Sprintf(members, args...))
		s.exec("INSERT INTO cursorDiskKV VALUES (?, ?)", "bubbleId:"+c.ID+":"+id, value)
	}
	for _, t := range c.Turns {
		bubble(1, t.At, `"text":%s`, t.Prompt)
		for _, call := range t.Calls {
			bubble(2, call.At, `"toolFormerData":{"name":"run_terminal_cmd","toolCallId":%q,"status":"completed","rawArgs":%s,"result":%s}`,
				call.ID, quote(`{"command":`+call.Command+"}"), quote(`{"output":`+call.Output+"}"))
		}
		bubble(2, t.End, `"text":%s`, t.Reply)
	}
	s.exec("INSERT INTO cursorDiskKV VALUES (?, ?)", "composerData:"+c.ID,
		fmt.Sprintf(`{"name":"A title","createdAt":%d,"lastUpdatedAt":%d,"fullConversationHeadersOnly":[%s]}`,
			c.Start.UnixMilli(), c.End.UnixMilli(), list(headers, func(header string) string { return header })))
}

func writeGoose(s *Store, c *Chat) {
	s.exec("INSERT INTO sessions VALUES (?, '', ?, ?, ?)", c.ID, c.Project, c.Start.Format(time.DateTime), c.End.Format(time.DateTime))
	message := func(role string, at time.Time, block string, args ...any) {
		s.exec("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?)", c.ID, role, "["+fmt.Sprintf(block, args...)+"]", at.Unix())
	}
	for _, t := range c.Turns {
		message("user", t.At, `{"type":"text","text":%s}`, t.Prompt)
		for _, call := range t.Calls {
			message("assistant", call.At, `{"type":"toolRequest","id":%q,"toolCall":{"status":"success",`+
				`"value":{"name":"shell","arguments":{"command":%s}}}}`, call.ID, call.Command)
			message("user", call.At, `{"type":"toolResponse","id":%q,"toolResult":{"status":"success",`+
				`"value":{"content":[{"type":"text","text":%s}]}}}`, call.ID, call.Output)
		}
		message("assistant", t.End, `{"type":"text","text":%s}`, t.Reply)
	}
}
