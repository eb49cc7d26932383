package history

import "testing"

type everyLine struct{}

func (everyLine) Index([]byte) int { return 0 }

func TestANameIsFoundOnlyInOnePiece(t *testing.T) {
	filter := narrowed(everyLine{}, []string{phrase("/src/a_test.go")})
	for raw, want := range map[string]int{
		"a\\n test go\n\n": -1, "a test\nA_TEST.GO": 7, "x\n" + `a\u005ftest.go`: 2, `a \u001b test`: -1,
	} {
		if got := filter.Index([]byte(raw)); got != want {
			t.Errorf("%q: got %d, want %d", raw, got, want)
		}
	}
}
