package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
)

func openContent(t testing.TB, content []byte) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.jsonl")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

// scanned prints each record as LINE:JSON, and then the codes of the warnings.
func scanned(t testing.TB, f *File, tuning Tuning) string {
	t.Helper()
	items, report, err := Skeleton(t.Context(), f, Options{Tuning: tuning}, func(r *Record, out *Items[string]) { out.Add(string(r.Raw())) })
	if err != nil {
		t.Fatal(err)
	}
	var parts, backward []string
	for _, item := range items {
		if fetched, err := f.Fetch(item.Span); err != nil || fetched.Raw != item.Value {
			t.Fatalf("fetched %q (%v), scanned %q", fetched.Raw, err, item.Value)
		}
		parts = append(parts, fmt.Sprintf("%d:%s", item.Span.Line, item.Value))
	}
	err = f.Backward(t.Context(), func(r *Record) bool {
		backward = append(backward, string(r.Raw()))
		return true
	})
	slices.Reverse(backward)
	if err != nil || !slices.EqualFunc(items, backward, func(a Item[string], b string) bool { return a.Value == b }) {
		t.Fatalf("backward %q (%v), forward %q", backward, err, parts)
	}
	for _, warning := range report.Warnings("") {
		parts = append(parts, "!"+warning.Code)
	}
	return strings.Join(parts, " ")
}

func TestDamageCostsOnlyTheDamagedRecord(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1) + "}"
	for _, c := range []struct{ content, want string }{
		{``, ``},
		{`{"a":1}↵{"b":"}\"{\\"}↵`, `1:{"a":1} 2:{"b":"}\"{\\"}`},
		{`{"a":1}`, `1:{"a":1}`},
		{"{\"a\":\"\u2028\"}↵", "1:{\"a\":\"\u2028\"}"},
		// Saved again by another program.
		{"\ufeff{\"a\":1}\r↵\r↵ \t{\"b\":\t2} \r↵", "1:{\"a\":1} 3:{\"b\":\t2}"},
		// Cut lines.
		{`{"a":1}↵{"b":"cu`, `1:{"a":1} !cut_tail`},
		{`{"a":"cu↵{"b":2}↵`, `2:{"b":2} !damaged`},
		{`not json↵[1]↵{"b":2}↵`, `3:{"b":2} !damaged`},
		// NUL runs.
		{`∅∅{"a":1}∅∅↵∅∅↵{"b":2}↵∅∅`, `1:{"a":1} 3:{"b":2} !damaged`},
		{`{"a":"x∅∅y"}↵{"b":2}↵`, `2:{"b":2} !damaged`},
		// Two records on a line.
		{`{"a":1}{"b":2}↵`, `1:{"a":1} 1:{"b":2}`},
		{`{"id":"cu{"id":2}{"id":3}↵`, `1:{"id":2} 1:{"id":3} !damaged`},
		{`{"id":1,"x":{"id":2}↵`, `1:{"id":2} !damaged`},
		{`{"id":1,"x":{"type":"user","timestamp":1}↵`, `1:{"type":"user","timestamp":1} !damaged`},
		{`{"id":12{"b":2}`, `1:{"b":2} !damaged`},
		// A nested object is no record.
		{`{"id":1,"x":{"y":2}↵`, `!damaged`},
		{`{"type":"a","x":[{"type":"text"}↵`, `!damaged`},
		{`{"id":1,"message":{"type":"user","timestamp":1}↵`, `!damaged`},
		{`{"id":"f() {}↵`, `!damaged`},
		{deep + `↵{"b":2}↵`, `2:{"b":2} !limit`},
	} {
		f := openContent(t, []byte(strings.NewReplacer("↵", "\n", "∅", "\x00").Replace(c.content)))
		if got := scanned(t, f, Tuning{}); got != c.want {
			t.Errorf("%.80q:\n got %q\nwant %q", c.content, got, c.want)
		}
	}
}

func randomValue(random *rand.Rand, depth int) any {
	text := func() string {
		pieces := []string{"a", "key", `"`, `\`, "{", "]", ":", "\n", "é", "<", strings.Repeat("long ", random.IntN(400))}
		var b strings.Builder
		for range random.IntN(4) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	switch kind := random.IntN(7); {
	case depth == 0 || depth < 4 && kind == 0:
		object := map[string]any{}
		for range random.IntN(6) {
			object[text()] = randomValue(random, depth+1)
		}
		return object
	case depth < 4 && kind == 1:
		return []any{randomValue(random, depth+1), randomValue(random, depth+1), randomValue(random, 3)}
	case kind == 2:
		return []any{nil, true, false, -17, 4096}[random.IntN(5)]
	}
	return text()
}

func randomLines(random *rand.Rand, damaged bool) []byte {
	var content []byte
	for range random.IntN(40) {
		line, _ := json.MarshalIndent(randomValue(random, 0), "", []string{"", " ", "\t"}[random.IntN(3)])
		line = bytes.ReplaceAll(line, []byte("\n"), nil)
		line = append(line, []string{"\n", "\n", "\r\n", "\n\n"}[random.IntN(4)]...)
		if damaged && random.IntN(6) == 0 {
			line = append(line[:random.IntN(len(line))], []string{"", "\n", "\x00\x00"}[random.IntN(3)]...)
		}
		content = append(content, line...)
	}
	return content
}

func TestTuningAndPackingNeverChangeAnAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	encoder, _ := zstd.NewWriter(nil)
	for range 60 {
		content := randomLines(random, true)
		f := openContent(t, content)
		want := scanned(t, f, Tuning{Workers: 1, Portable: true})
		for _, tuning := range []Tuning{{}, {Workers: 2, PartSize: 1 + random.IntN(900), WindowSize: 1 + random.IntN(300)}, {Workers: 3, PartSize: 1 + random.IntN(900), BufferSize: 1 + random.IntN(300)}} {
			if got := scanned(t, f, tuning); got != want {
				t.Fatalf("%+v on %q:\n got %q\nwant %q", tuning, content, got, want)
			}
		}
		var zipped bytes.Buffer
		zipper := gzip.NewWriter(&zipped)
		_, _ = zipper.Write(content)
		_ = zipper.Close()
		for _, packed := range [][]byte{encoder.EncodeAll(content, nil), zipped.Bytes()} {
			if got := scanned(t, openContent(t, packed), Tuning{}); got != want {
				t.Fatalf("packed %q:\n got %q\nwant %q", content, got, want)
			}
		}
	}
}

func TestUTF16ReadsLikeUTF8(t *testing.T) {
	content, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("{\"a\":\"é\"}\n"))
	if got, want := scanned(t, openContent(t, content), Tuning{}), `1:{"a":"é"}`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPackedFileLargerThanItsWindow(t *testing.T) {
	var content []byte
	for i := range 3 * keptWindow >> 20 {
		content = fmt.Appendf(content, "{\"n\":%d,\"pad\":%q}\n", i, strings.Repeat("x", 1<<20))
	}
	encoder, _ := zstd.NewWriter(nil)
	packed := encoder.EncodeAll(content, nil)
	f := openContent(t, packed)
	items, _, err := Skeleton(t.Context(), f, Options{}, func(r *Record, out *Items[int64]) { out.Add(r.Get("n").Int()) })
	if err != nil || len(items) != 24 {
		t.Fatalf("%d records, %v", len(items), err)
	}
	for _, i := range []int{23, 1, 22, 0} {
		if record, err := f.Fetch(items[i].Span); err != nil || record.Get("n").Int() != int64(i) {
			t.Errorf("record %d: %.20s, %v", i, record.Raw, err)
		}
	}
	report, err := openContent(t, packed[:len(packed)/2]).Each(t.Context(), Options{}, func(*Record) bool { return true })
	if err != nil || report.Records == 0 || !errors.Is(report.Stopped, errUnpack) {
		t.Errorf("cut stream: %+v, %v", report, err)
	}
}

// compare holds a value to what gjson makes of the same bytes.
func compare(t *testing.T, got Value, want gjson.Result) {
	t.Helper()
	if got.Peek().Raw != want.Raw || got.String() != want.Str || got.IsTrue() != (want.Type == gjson.True) || got.Exists() != (want.Type != gjson.Null) {
		t.Fatalf("got %q, want %q", got.Peek().Raw, want.Raw)
	}
	if want.Type == gjson.String && `"`+string(got.Escaped())+`"` != want.Raw {
		t.Fatalf("escaped %q, want %q", got.Escaped(), want.Raw)
	}
	fields, objects := got.Fields(), got.Objects()
	if want.IsObject() || want.IsArray() {
		want.ForEach(func(key, member gjson.Result) bool {
			switch {
			case want.IsObject() && (!fields.Next() || string(fields.Key) != key.Str):
				t.Fatalf("key %q, want %q", fields.Key, key.Str)
			case want.IsObject():
				compare(t, fields.Value(), member)
			case member.IsObject() && !objects.Next():
				t.Fatalf("no element %s", member.Raw)
			case member.IsObject():
				compare(t, objects.Value(), member)
			}
			return true
		})
	}
	if fields.Next() || objects.Next() {
		t.Fatalf("a member too many in %s", want.Raw)
	}
}

func TestValuesAgreeWithGJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		report, err := openContent(t, randomLines(random, false)).Each(t.Context(), Options{}, func(r *Record) bool {
			compare(t, r.Root(), r.JSON())
			return true
		})
		if err != nil || len(report.Warnings("")) > 0 {
			t.Fatal(report, err)
		}
	}
}

type literal string

func (l literal) Index(raw []byte) int { return bytes.Index(raw, []byte(l)) }

func TestRecordsWithoutAMatchAreScreened(t *testing.T) {
	f := openContent(t, []byte("{\"a\":\"x\"}\n{\"a\":\"hit\"}\n{\"a\":\"y\"}\n{\"a\":1}{\"a\":\"hit\"}\n{\"a\":2}\n"))
	items, _, _ := Skeleton(t.Context(), f, Options{Filter: literal("hit")}, func(r *Record, out *Items[bool]) { out.Add(r.CannotMatch) })
	for i, want := range []bool{true, false, true, false, false, true} {
		if items[i].Value != want {
			t.Errorf("record %d: screened is %v", i, items[i].Value)
		}
	}
	for word, want := range map[literal]bool{"hit": true, "miss": false} {
		if got, err := Contains(t.Context(), f.Path, word); got != want || err != nil {
			t.Errorf("Contains(%q) = %v, %v", word, got, err)
		}
	}
}

func walk(v Value) {
	_, _, _, _ = v.Bytes(), v.Escaped(), v.Int(), v.Peek()
	for fields := v.Fields(); fields.Next(); {
		walk(fields.Value())
	}
	for objects := v.Objects(); objects.Next(); {
		walk(objects.Value())
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte("{\"a\":[{\"b\":\"c\\\"\"}]}\n{\"id\":\"cu{\"id\":2}\x00\n{:}\n{\"a\":]\n{[}}\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		file := openContent(t, content)
		if got, want := scanned(t, file, Tuning{Workers: 2, PartSize: 50, BufferSize: 30}), scanned(t, file, Tuning{Portable: true}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got, want := scanned(t, file, Tuning{WindowSize: 40}), scanned(t, file, Tuning{Portable: true}); got != want {
			t.Errorf("mapped: got %q, want %q", got, want)
		}
		_, _ = file.Each(t.Context(), Options{}, func(r *Record) bool {
			walk(r.Root())
			return true
		})
	})
}
