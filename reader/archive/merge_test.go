package archive

import (
	"strings"
	"testing"
	"time"

	"clew/thread"
)

// parseEvents reads events such as "hello", "hello@2" (said in second 2) and "ls=out" (a call with its result).
func parseEvents(version string) (events []thread.Event) {
	for word := range strings.FieldsSeq(version) {
		text, second, timed := strings.Cut(word, "@")
		event := thread.Event{Kind: thread.Message, Role: thread.User, Text: text}
		if timed {
			event.Time = time.Unix(int64(second[0]), 0)
		}
		if input, result, isCall := strings.Cut(text, "="); isCall {
			event.Kind, event.Role, event.Text = thread.ToolCall, thread.NoRole, ""
			event.Tool = &thread.Tool{Input: []byte(input)}
			if result != "" {
				event.Tool.Result = &thread.Result{Text: result}
			}
		}
		events = append(events, event)
	}
	return events
}

func TestMerge(t *testing.T) {
	for _, c := range []struct{ name, versions, want string }{
		{"grown", "a b | a b c", "a b c"},
		{"cut", "a b c | a", "a b c"},
		{"a turn undone", "a b c | a d", "a b c d"},
		{"the middle dropped", "a b c d | a d e", "a b c d e"},
		{"an event put in", "a c | a b c", "a b c"},
		{"said again later", "a@1 go@2 | go@3 b@4", "a go go b"},
		{"said again, with no times", "a go | b go", "a go b go"},
		{"the head dropped", "a@1 b@2 | b@2 c@3", "a b c"},
		{"still streaming", "a@1 hel@2 | a@1 hello@2", "a hello"},
		{"edited", "a@1 hello@2 | a@1 bye@2", "a hello bye"},
		{"answered since", "a 1= | a 1=out", "a 1=out"},
		{"the answer cut off", "a 1=out | a 1= b", "a 1=out b"},
		{"the answer shortened", "a 1=output | a 1=out b", "a 1=output b"},
		{"the answer pruned", "a 1=out | a 1=pruned b | a 1=pruned b c", "a 1=out/[later replaced by]/pruned b c"},
		{"keys in another order", `{"a":1,"b":[2]}=out | {"b":[2],"a":1}=out`, `{"b":[2],"a":1}=out`},
		{"other input", `{"a":1,"b":2}=out | {"a":2,"b":1}=out`, `{"a":1,"b":2}=out {"a":2,"b":1}=out`},
	} {
		m := &merger{}
		for version := range strings.SplitSeq(c.versions, "|") {
			if _, err := m.add(t.Context(), thread.FromEvents(parseEvents(version))); err != nil {
				t.Fatal(err)
			}
		}
		var words []string
		for merged, ref := m.thread(), 1; ref <= merged.Len(); ref++ {
			event, err := merged.Load(ref, thread.Plain)
			if err != nil {
				t.Fatal(err)
			}
			if event.Tool != nil {
				event.Text = string(event.Tool.Input) + "=" + strings.ReplaceAll(thread.Shown(resultOf(&event)), "\n", "/")
			}
			words = append(words, event.Text)
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
