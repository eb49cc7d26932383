-- .local/share/opencode/opencode.db
CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, version TEXT, revert TEXT, time_created INTEGER, time_updated INTEGER);
CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data TEXT);
CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data TEXT);
INSERT INTO session VALUES ('ses_well', NULL, '/srv/well', 'The well', '1.2.1', NULL, 1767323045000, 1767323049000);
INSERT INTO message VALUES
  ('msg_1', 'ses_well', 1767323045000, '{"role":"user"}'),
  ('msg_2', 'ses_well', 1767323046000, '{"role":"assistant","modelID":"big"}');
INSERT INTO part VALUES
  ('prt_1', 'msg_1', 'ses_well', '{"type":"text","text":"Sound the well."}'),
  ('prt_2', 'msg_2', 'ses_well', '{"type":"tool","tool":"bash","callID":"c1","state":{"status":"completed","input":{"command":"sound"},"output":"nine feet"}}');
