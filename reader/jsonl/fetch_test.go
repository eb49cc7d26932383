package jsonl

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

func TestFetchRecordDecodesAsGjsonDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "one.jsonl")
	pieces := rapid.SampledFrom([]string{"a", "plain words ", "é", `\"`, `\\`, `\/`, `\n`, `\t`, `\b\f\r`, `\u00e9`, `\ud83d\ude00`, `:{[`, `\x`})
	rapid.Check(t, func(t *rapid.T) {
		line := `{"a": "` + strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "") + `" ,"b":"\""}`
		if err := os.WriteFile(path, []byte("{}\n"+line+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		r, err := f.FetchRecord(Span{Offset: 3, Length: int32(len(line))}, new([]byte))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := r.Get("a").Decode(), gjson.Get(line, "a"); got.Str != want.Str || got.Raw != want.Raw {
			t.Fatalf("got %q, want %q", got.Str, want.Str)
		}
		for _, moved := range []Span{{Offset: 0, Length: int32(len(line))}, {Offset: 4, Length: int32(len(line))}, {Offset: 3, Length: int32(len(line) - 1)}} {
			if _, err := f.FetchRecord(moved, new([]byte)); !errors.Is(err, ErrChanged) {
				t.Fatalf("%v: got %v", moved, err)
			}
		}
	})
}
