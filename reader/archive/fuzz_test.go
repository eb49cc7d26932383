package archive

import (
	"os"
	"testing"
)

func FuzzIndex(f *testing.F) {
	f.Add([]byte(`{"version":1,"sessions":[{"source":"codex","id":"a","hexId":"e27c2609f5be6d","transcript":"/a.jsonl","roots":["/"],` +
		`"created":"2026-01-02T03:04:05Z","continues":[{"id":"b","transcript":"/b"}],"files":[{"path":"/a.jsonl","size":3}]}]}`))
	a := &Archive{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(a.indexPath(), content, 0o600); err != nil {
			t.Fatal(err)
		}
		records, _ := a.readIndex()
		for _, r := range records {
			if len(r.Files) == 0 {
				t.Fatalf("a session without files was accepted: %+v", r)
			}
		}
	})
}
