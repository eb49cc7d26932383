package opencode

import (
	"bytes"
	"testing"

	"clew/reader"
	"clew/reader/readertest"
)

func TestScreeningForTalk(t *testing.T) {
	const (
		done   = `"status":"completed","output":"ok"`
		failed = `"status":"error","error":`
	)
	for name, c := range map[string]struct {
		turn turn
		talk bool
	}{
		"prompt":           {turn{user, text("quince")}, true},
		"reply":            {turn{assistant, text("quince")}, true},
		"command":          {turn{assistant, tool("bash", `{"command":"ls quince"}`, done)}, true},
		"command as text":  {turn{assistant, tool("bash", `"ls quince"`, `"status":"pending"`)}, true},
		"refusal":          {turn{assistant, tool("edit", `{}`, failed+`"`+refused+withFeedback+` quince"`)}, true},
		"answer":           {turn{assistant, tool("question", `{}`, done+`,"metadata":{"answers":[["quince"]]}`)}, true},
		"after an output":  {turn{assistant, tool("bash", `{}`, `"status":"completed","output":"quince"`), text("quince")}, true},
		"damaged call":     {turn{assistant, `{"type":"tool","tool":"read","state":{"output":"quince`}, true},
		"inline prompt":    {turn{"user", `{"text":"quince"}`}, true},
		"inline reply":     {turn{"assistant", `{"content":[{"type":"reasoning","text":"hm"},` + text("quince") + `]}`}, true},
		"inline shell":     {turn{"shell", `{"command":"ls quince"}`}, true},
		"reasoning":        {turn{assistant, `{"type":"reasoning","text":"quince"}`}, false},
		"command's output": {turn{assistant, tool("bash", `{"command":"ls"}`, `"status":"completed","output":"quince"`)}, false},
		"other input":      {turn{assistant, tool("write", `{"content":"quince"}`, done)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			prefilterer := onlyScreener(t, session("s", c.turn))
			for scope, want := range map[reader.Scope]bool{{DefaultFieldsOnly: true}: c.talk, {}: true} {
				for range 10 { // the later answers come from one pass over all sessions
					if got, err := prefilterer.MayMatch(t.Context(), literal("quince"), scope); got != want || err != nil {
						t.Fatalf("%+v: %v, %v", scope, got, err)
					}
				}
			}
		})
	}
}

func TestOnlyThePassForTalkLeavesOutErrors(t *testing.T) {
	prefilterer := onlyScreener(t, session("s", turn{`{"role":"assistant","error":{"name":"APIError","data":{"message":"quince"}}}`}))
	for _, onlyTalk := range []bool{true, false} {
		var got bool
		for range 10 {
			var err error
			got, err = prefilterer.MayMatch(t.Context(), literal("quince"), reader.Scope{DefaultFieldsOnly: onlyTalk})
			readertest.Must(t, err)
		}
		if got == onlyTalk {
			t.Errorf("DefaultFieldsOnly %v: accepted %v", onlyTalk, got)
		}
	}
}

func onlyScreener(t *testing.T, sql string) reader.Prefilterer {
	handles, err := New().Detect(t.Context(), databaseIn(homeWith(t, inlineSchema+sql)))
	readertest.Must(t, err)
	return handles[0].(reader.Prefilterer)
}

type literal string

func (l literal) Index(raw []byte) int { return bytes.Index(raw, []byte(l)) }
