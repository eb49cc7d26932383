package meaning

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"clew/reader/readertest"
)

// tinyTokens have these vectors: "delete" is close to "remove", and "car" to "auto".
var (
	tinyTokens = []string{"[UNK]", "delete", "remove", "car", "auto", "##s", "file", "de"}
	tinyRows   = []float32{0, 0, 1, 8, 0, 0, 8, 2, 0, 0, 8, 0, -1, 8, 0, 0, 0, 1, 0, 0, 8, 0, 0, -8}
)

func tinyTokenizer() string {
	vocabulary := map[string]int{}
	for id, token := range tinyTokens {
		vocabulary[token] = id
	}
	listed, _ := json.Marshal(vocabulary)
	return fmt.Sprintf(`{"model":{"type":"WordPiece","vocab":%s}}`, listed)
}

func tensorsOf(numberType string, values []float32) string {
	var data []byte
	for _, value := range values {
		switch numberType {
		case "I8":
			data = append(data, byte(int8(value)))
		case "F16":
			half := map[float32]uint16{1: 0x3c00, -1: 0xbc00, 2: 0x4000, 8: 0x4800, -8: 0xc800}
			data = binary.LittleEndian.AppendUint16(data, half[value])
		default:
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
		}
	}
	head := fmt.Sprintf(`{"embeddings":{"dtype":%q,"shape":[%d,3],"data_offsets":[0,%d]}}`, numberType, len(values)/3, len(data))
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(head)))) + head + string(data)
}

func modelFolder(t *testing.T, tensors, tokenizer string) string {
	return readertest.WriteHome(t, map[string]string{tensorsFile: tensors, tokenizerFile: tokenizer})
}

func installTiny(t *testing.T, numberType string) (path string, table *Table) {
	path = filepath.Join(t.TempDir(), "model", "table")
	_, err := Install(path, modelFolder(t, tensorsOf(numberType, tinyRows), "\uFEFF"+tinyTokenizer()))
	readertest.Must(t, err)
	table, err = Load(path)
	readertest.Must(t, err)
	return path, table
}

func TestAWordIsTheSumOfItsLongestTokens(t *testing.T) {
	for _, numberType := range []string{"I8", "F16", "F32"} {
		_, table := installTiny(t, numberType)
		for word, want := range map[string]vector{"deletes": {8, 0, 1}, "auto": {-1, 8, 0}, "des": {0, 0, -7}, "cart": {0, 0, 0}} {
			got := table.newVector()
			table.add(got, word)
			if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.04 }) {
				t.Errorf("%s, %s: got %v, want %v", numberType, word, got, want)
			}
		}
	}
}

// expectRefusal checks that an installation over a table fails with a message, and changes nothing.
func expectRefusal(t *testing.T, want string, install func(path string) (Status, error)) {
	t.Helper()
	path, _ := installTiny(t, "I8")
	before, _ := os.ReadFile(path)
	if _, err := install(path); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	after, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !slices.Equal(before, after) || len(files) != 1 {
		t.Errorf("%s: the folder changed: %v", want, files)
	}
}

func TestAMalformedTableIsRefused(t *testing.T) {
	tensors, tokenizer := tensorsOf("F32", tinyRows), tinyTokenizer()
	notANumber := slices.Clone(tinyRows)
	notANumber[4] = float32(math.NaN())
	for _, row := range [][3]string{
		{"", tokenizer, "not a safetensors file"},
		{tensors[:len(tensors)-1], tokenizer, "cut short"},
		{"version https://git-lfs.github.com/spec/v1", tokenizer, "Git LFS"},
		{strings.Replace(tensors, "[8,3]", "[9,3]", 1), tokenizer, "does not fit"},
		{tensorsOf("BF16", tinyRows), tokenizer, `type "BF16"`},
		{tensorsOf("F32", tinyRows[:6]), tokenizer, "has no row"},
		{tensorsOf("F32", notANumber), tokenizer, "no number"},
		{tensors, "{", "tokenizer.json is malformed"},
		{tensors, `{"model":{"type":"Unigram","vocab":[]}}`, "only WordPiece"},
	} {
		expectRefusal(t, row[2], func(path string) (Status, error) { return Install(path, modelFolder(t, row[0], row[1])) })
	}
	expectRefusal(t, "Model2Vec folder", func(path string) (Status, error) { return Install(path, t.TempDir()) })
}

func TestStatusDamageAndRemoval(t *testing.T) {
	path, _ := installTiny(t, "I8")
	if status, err := Stat(path); err != nil || status.Tokens != 7 || status.Dimensions != 3 {
		t.Errorf("got %+v, %v", status, err)
	}
	file, _ := os.ReadFile(path)
	file[len(file)-1]++
	readertest.Must(t, os.WriteFile(path, file, 0o600))
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a changed byte: got %v", err)
	}
	readertest.Must(t, Remove(path))
	if _, err := Stat(path); !errors.Is(err, ErrNoTable) || !errors.Is(Remove(path), ErrNoTable) {
		t.Errorf("after removal: got %v", err)
	}
}

func TestDownload(t *testing.T) {
	files := map[string]string{tensorsFile: tensorsOf("I8", tinyRows), tokenizerFile: tinyTokenizer()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fault, name, _ := strings.Cut(r.URL.Path[1:], "/")
		content := files[name]
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		switch fault {
		case "cut":
			content = content[:10]
		case "changed":
			content = strings.ToUpper(content[:20]) + content[20:]
		case "gone":
			w.WriteHeader(http.StatusNotFound)
		case "silent":
			<-r.Context().Done()
		}
		fmt.Fprint(w, content)
	}))
	defer server.Close()
	sum := func(name string) Checksum {
		return Checksum{int64(len(files[name])), fmt.Sprintf("%x", sha256.Sum256([]byte(files[name])))}
	}
	var done, total int64
	from := func(folder string, patience time.Duration) func(string) (Status, error) {
		release := Release{server.URL + "/" + folder, sum(tensorsFile), sum(tokenizerFile), patience}
		return func(path string) (Status, error) {
			return Download(t.Context(), path, release, func(d, all int64) { done, total = d, all })
		}
	}
	status, err := from("good", 0)(filepath.Join(t.TempDir(), "table"))
	if err != nil || status.Tokens != 7 || done != total || total != sum(tensorsFile).Bytes+sum(tokenizerFile).Bytes {
		t.Errorf("got %+v, %v, after %d of %d bytes", status, err, done, total)
	}
	expectRefusal(t, "cut after 10 of", from("cut", 0))
	expectRefusal(t, "wrong hash", from("changed", 0))
	expectRefusal(t, "404", from("gone", 0))
	expectRefusal(t, "nothing arrived", from("silent", 20*time.Millisecond))
	server.Close()
	expectRefusal(t, "cannot reach", from("good", 0))
}
