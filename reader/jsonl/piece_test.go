package jsonl_test

import (
	"os"
	"path/filepath"
	"testing"

	"clew/reader/jsonl"
)

func TestPieceFetchesOneValue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, []byte("{}\n"+` {"text": "a\"}" , "list":[1,{"b":2}],"number":3,"last":""}`+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := jsonl.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	for key, want := range map[string]string{"text": `"a\"}"`, "list": `[1,{"b":2}]`, "last": `""`, "number": "", "absent": ""} {
		var piece jsonl.Piece
		if _, err := f.Each(t.Context(), jsonl.Options{}, func(r *jsonl.Record) bool {
			piece = r.Get(key).Piece()
			return true
		}); err != nil {
			t.Fatal(err)
		}
		if got, err := f.FetchPiece(piece); err != nil || got.Raw != want {
			t.Errorf("%s: got %s, %v; want %s", key, got.Raw, err, want)
		}
	}
}
