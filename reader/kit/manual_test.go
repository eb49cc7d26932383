package kit_test

import (
	"os"
	"strings"
	"testing"

	"clew/reader/kit/testdata/wren"
	"clew/reader/readertest"
)

func TestTheManualsReader(t *testing.T) {
	source, err := os.ReadFile("testdata/wren/wren.go")
	readertest.Must(t, err)
	manual, err := os.ReadFile("../../docs/adding-an-agent.md")
	readertest.Must(t, err)
	if !strings.Contains(string(manual), "```go\n"+string(source)+"```\n") {
		t.Error("docs/adding-an-agent.md does not show testdata/wren/wren.go as it is")
	}

	home := readertest.WriteHome(t, map[string]string{".wren/shop/s1.jsonl": `{"type":"start","wrenVersion":2,"cwd":"/srv/shop"}
{"type":"prompt","text":"Delete the cart."}
{"type":"undo"}
{"type":"prompt","text":"Test the cart."}
{"type":"reply","model":"small","tokensOut":7,"text":"Testing.","calls":[{"id":"c","name":"run","input":{"command":"make"}}]}
{"type":"ping"}
{"type":"result","call":"c","exit":2,"output":"No rule."}
`})
	readertest.Conform(t, wren.New(), home)
	th := readertest.OpenThread(t, wren.New(), home, "s1", "")
	readertest.Expect(t, th, "~user: Delete the cart. | user: Test the cart. | assistant: Testing. | run `make` -> exit 2: No rule.")
	listed := readertest.Listed(t, wren.New(), home)["s1"]
	readertest.Same(t, []any{listed.Project, listed.Model, th.Usage[0].Output}, []any{"/srv/shop", "small", int64(7)})
}
