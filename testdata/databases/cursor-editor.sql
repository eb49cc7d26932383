-- .config/Cursor/User/globalStorage/state.vscdb
CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);
CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);
INSERT INTO cursorDiskKV VALUES
  ('composerData:gate', '{"name":"The gate","createdAt":1767323045000,"lastUpdatedAt":1767323047000,"fullConversationHeadersOnly":[{"bubbleId":"a","type":1},{"bubbleId":"b","type":2}]}'),
  ('bubbleId:gate:a', '{"type":1,"text":"Oil the gate."}'),
  ('bubbleId:gate:b', '{"type":2,"text":"The hinge is free."}');
