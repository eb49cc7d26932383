-- .local/share/crush/crush.db
CREATE TABLE sessions (id TEXT PRIMARY KEY, parent_session_id TEXT, title TEXT, cost REAL, updated_at INTEGER, created_at INTEGER);
CREATE TABLE messages (id TEXT PRIMARY KEY, session_id TEXT, role TEXT, parts TEXT, model TEXT, created_at INTEGER, finished_at INTEGER, is_summary_message INTEGER);
INSERT INTO sessions VALUES
  ('barn', NULL, 'The barn door', 0.25, 1767323050, 1767323045),
  ('m2$$c2', 'barn', 'A helper', 0.05, 1767323047, 1767323046),
  ('title-barn', 'barn', 'A title', 0, 1767323045, 1767323045);
INSERT INTO messages VALUES
  ('m1', 'barn', 'user', '[{"type":"text","data":{"text":"Free the barn door."}},{"type":"finish","data":{"reason":"stop"}}]', '', 1767323045, NULL, 0),
  ('t1', 'title-barn', 'user', '[{"type":"text","data":{"text":"Name this."}}]', '', 1767323045, NULL, 0),
  ('m2', 'barn', 'assistant', '[{"type":"reasoning","data":{"thinking":"Rust, maybe."}},{"type":"tool_call","data":{"id":"c1","name":"bash","input":"{\"command\":\"push \\u0026\\u0026 pull\"}"}},{"type":"tool_call","data":{"id":"c2","name":"agent","input":"{\"prompt\":\"Find the oil.\"}"}}]', 'large-2', 1767323046, NULL, 0),
  ('s1', 'm2$$c2', 'user', '[{"type":"text","data":{"text":"Find the oil."}}]', '', 1767323046, NULL, 0),
  ('s2', 'm2$$c2', 'assistant', '[{"type":"text","data":{"text":"On the shelf."}}]', 'small-1', 1767323047, NULL, 0),
  ('m3', 'barn', 'tool', '[{"type":"tool_result","data":{"tool_call_id":"c1","name":"bash","content":"stuck\nExit code 2\n\n\u003ccwd\u003e/srv/barn\u003c/cwd\u003e","is_error":false}}]', '', 1767323047, NULL, 0),
  ('m4', 'barn', 'tool', '[{"type":"tool_result","data":{"tool_call_id":"c2","name":"agent","content":"On the shelf.","is_error":false}}]', '', 1767323047, NULL, 0),
  ('m5', 'barn', 'assistant', '[{"type":"text","data":{"text":"The hinge is rusty."}}]', 'large-2', 1767323048, NULL, 1),
  ('m6', 'barn', 'user', '[{"type":"text","data":{"text":"The previous session was interrupted because it got too long, so go on."}}]', '', 1767323048, NULL, 0),
  ('m7', 'barn', 'assistant', '[{"type":"finish","data":{"reason":"error","message":"Too Many Requests","details":"Slow down"}}]', 'large-2', 1767323049, NULL, 0),
  ('m8', 'barn', 'assistant', '[{"type":"text","data":{"text":"It swings."}}]', 'large-2', 1767323050, NULL, 0);
