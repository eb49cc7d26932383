package thread

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestUsualStringsAreWrittenAsJSONWouldWriteThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "<", `\n`, `\t`, `\"`, `\\`, `\/`, `\r`, `\u0061`, "é", "\u2028", "\xff", "\x7f"}
	usual := 0
	for range 3000 {
		quoted := `"`
		for range random.IntN(6) {
			quoted += pieces[random.IntN(1+random.IntN(len(pieces)))]
		}
		quoted += `"`
		text := unquote([]byte(quoted))
		if got, isUsual := unquoteUsual([]byte(quoted)); isUsual && got != text {
			t.Fatalf("%s: got %q, want %q", quoted, got, text)
		} else if isUsual {
			usual++
		}
		var want bytes.Buffer
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode([]string{text}); err != nil {
			t.Fatal(err)
		}
		if got := PlainInput([]byte("[" + quoted + "]")); string(got) != strings.TrimSpace(want.String()) {
			t.Fatalf("%s: got %s, want %s", quoted, got, &want)
		}
	}
	if usual == 0 {
		t.Error("no string was usual")
	}
}
