-- .local/share/goose/sessions/sessions.db
CREATE TABLE sessions (id TEXT PRIMARY KEY, working_dir TEXT, description TEXT, created_at TIMESTAMP, updated_at TIMESTAMP);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content_json TEXT, created_timestamp INTEGER);
INSERT INTO sessions VALUES ('20260102_1', '/srv/pond', 'The pond', '2026-01-02 03:04:05', '2026-01-02 04:00:00');
INSERT INTO messages VALUES
  (1, '20260102_1', 'user', '[{"type":"text","text":"Drain the pond."}]', 1767323045),
  (2, '20260102_1', 'assistant', '[{"type":"text","text":"The pump is on."}]', 1767323046);
