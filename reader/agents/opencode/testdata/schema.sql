CREATE TABLE session (
  id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT DEFAULT '/srv/shop', title TEXT DEFAULT '', version TEXT DEFAULT '1.2.1',
  revert TEXT, time_created INTEGER DEFAULT 1000, time_updated INTEGER DEFAULT 9000
);
CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data TEXT);
CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data TEXT);
CREATE INDEX message_by_session ON message (session_id);
CREATE INDEX part_by_message ON part (message_id);
CREATE INDEX part_by_session ON part (session_id);

-- Reading any of these fails.
CREATE VIEW account AS SELECT * FROM forbidden;
CREATE VIEW control_account AS SELECT * FROM forbidden;
CREATE VIEW credential AS SELECT * FROM forbidden;
CREATE VIEW session_share AS SELECT * FROM forbidden;
CREATE VIEW event AS SELECT * FROM forbidden;
