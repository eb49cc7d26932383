package jsonl

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func gzipOf(content string) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return packed.Bytes()
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestADocumentPastTheLimitIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sparse.json")
	if os.WriteFile(path, []byte("{"), 0o600) != nil || os.Truncate(path, MaxLine+1) != nil {
		t.Fatal("cannot write", path)
	}
	packed := openContent(t, bytes.Repeat(gzipOf(strings.Repeat("a", 1<<20)), 80))
	for name, read := range map[string]func() ([]byte, error){
		"plain":  func() ([]byte, error) { return ReadAll(path) },
		"packed": func() ([]byte, error) { return packed.readAll(64 << 20) },
	} {
		var err error
		if used := allocatedBy(func() { _, err = read() }); used > 32<<20 || err == nil || !strings.Contains(err.Error(), "the limit") {
			t.Errorf("%s: %d bytes were allocated, and the error is %v", name, used, err)
		}
	}
}

func TestBackwardOverLongLines(t *testing.T) {
	long := strings.Repeat("a", 2*keptWindow+5)
	content := `{"n":1,"a":"` + long + "\"}\n{\"n\":2}\n" + `{"n":3,"a":"` + long + "\"}\n{\"n\":4}\n"
	for name, stored := range map[string][]byte{"plain": []byte(content), "packed": gzipOf(content)} {
		var got []int64
		err := openContent(t, stored).Backward(t.Context(), func(r *Record) bool {
			got = append(got, r.Get("n").Int())
			return true
		})
		if err != nil || !slices.Equal(got, []int64{4, 3, 2, 1}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}
