package secrets

import (
	"encoding/json"
	"strings"
	"testing"

	"clew/thread"
)

func TestMaskThreadCoversEveryTextAndChangesNoOriginal(t *testing.T) {
	key := "ghp_" + filler
	input := `{"note":"a\n\u0067hp_` + filler + `","password":"letmein","token":1,"abc123def456":{"Authorization":"Basic YWRtaW46aHVudGVy"}}`
	events := []thread.Event{{Text: key, Workflow: &thread.WorkflowLink{Summary: key}, Tool: &thread.Tool{
		Input: json.RawMessage(input), Subject: key, Command: key, Plan: key, UserWords: key, Result: &thread.Result{Text: key}, Todos: []thread.TodoItem{{Text: key}},
		Files: []thread.FileOp{{Before: &key, Content: &key, Hunks: key, Replacements: []thread.Replacement{{Old: key, New: key}}}},
	}}}
	before := jsonOf(events)
	masked, err := MaskThread(thread.FromEvents(events)).Load(1, thread.FileContent)
	if err != nil || strings.Contains(jsonOf(masked), filler) || jsonOf(events) != before {
		t.Errorf("masked %s, leaving %s, %v", jsonOf(masked), jsonOf(events), err)
	}
	if want := `{"note":"a\n[redacted]","password":"[redacted]","token":1,"abc123def456":{"Authorization":"Basic [redacted]"}}`; string(masked.Tool.Input) != want {
		t.Errorf("input %s, want %s", masked.Tool.Input, want)
	}
}

func TestMaskEventKnowsAValueByTheStringBeforeIt(t *testing.T) {
	input := `{"args":["--password","letmein","--token","--json"],"env":[{"name":"DB_PASSWORD","value":"letmein"},` +
		`{"name":"DB_USER","value":"robert"}],"Cookie":"sid=letmein1; theme=dark"}`
	event := thread.Event{Tool: &thread.Tool{Input: json.RawMessage(input)}}
	want := strings.NewReplacer("letmein1", Redacted, "letmein", Redacted).Replace(input)
	if got := string(MaskEvent(event).Tool.Input); got != want {
		t.Errorf("input %s, want %s", got, want)
	}
	if got := MaskWithin(&event)("letmein"); got != Redacted {
		t.Errorf("a value of the input alone is %q", got)
	}
}
func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
