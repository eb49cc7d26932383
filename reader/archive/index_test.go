package archive

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"
	"time"
)

func TestTheIndexDecodesAsWithUnmarshal(t *testing.T) {
	when := time.Date(2026, 3, 4, 5, 6, 7, 890_000_000, time.UTC)
	// The literals name no fields, so that a new one must be added here too.
	written := []*record{{
		"codex", "id", "key", "hex", "/a/<b>", []string{"/a", "/c"},
		description{"t\"é", "p\n\x1b", `C:\p`, 1, when, when.Add(time.Hour), "next", "parent", "main", "model", "plan", "1.2", 0.125},
		[]predecessor{{"earlier", "/a/e"}},
		[]file{{"/a/<b>", stamp{2, when.UnixNano() + 1}, 3, true, true, stamp{4, -5}, 6, 7, 1<<32 - 1}, {Path: "/a/e"}},
		8, 9, recreated,
	}}
	a := &Archive{Dir: t.TempDir()}
	if err := a.writeIndex(written); err != nil {
		t.Fatal(err)
	}
	var plain index
	content, _ := os.ReadFile(a.indexPath())
	if err := json.Unmarshal(content, &plain); err != nil {
		t.Fatal(err)
	}
	if fast, err := a.readIndex(); err != nil || !reflect.DeepEqual(fast, written) || !reflect.DeepEqual(fast, plain.Sessions) {
		t.Errorf("%v: %s came back as %+v", err, content, fast)
	}
}
