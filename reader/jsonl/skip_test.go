package jsonl

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outside returns all that a scan shows of a file without looking into the values of "bulk".
func outside(t testing.TB, f *File, options Options) (seen []string, longest int) {
	report, err := f.Each(t.Context(), options, func(r *Record) bool {
		seen, longest = append(seen, fmt.Sprint(r.Span)), max(longest, len(r.Raw()))
		for fields := r.Root().Fields(); fields.Next(); {
			if value := fields.Value(); string(fields.Key) == "text" {
				seen = append(seen, value.String())
			}
			seen = append(seen, fmt.Sprint(string(fields.Key), fields.Value().Piece(), fields.Value().Get("after").Piece()))
		}
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return append(seen, fmt.Sprint(report)), longest
}

func bulkyLine(random *rand.Rand) string {
	filler := strings.Repeat([]string{"A", `\\`, `\"]}`, "é:"}[random.IntN(4)], random.IntN(3*stretch))
	value := []string{`"` + filler + `"`, `["` + filler + `",{"a":[]}]`, ` {"bulk":["` + filler + `"]}`, "[]", "null"}[random.IntN(5)]
	return fmt.Sprintf(`{"bulk":%s,"in":{"bulk":%[1]s,"after":"x"},"text":"%s","bulk" :%[1]s}`, value, filler[:len(filler)/4*4*random.IntN(2)])
}

func TestSkippingChangesNothingOutsideTheSkippedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var content strings.Builder
		for range 5 {
			line := bulkyLine(random)
			if random.IntN(6) == 0 {
				line = line[:random.IntN(len(line))]
			}
			content.WriteString(line + []string{"\n", "\n", "\n", "\r\n", "", " \n", "\x00\n"}[random.IntN(7)])
		}
		f := openContent(t, []byte(content.String()))
		want, _ := outside(t, f, Options{})
		for _, size := range []int{333, 40_001, 0} {
			got, _ := outside(t, f, Options{SkipValues: []string{"bulk"}, Tuning: Tuning{BufferSize: size}})
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("with a buffer of %d:\n%.2000s", size, diff)
			}
		}
	}
}

func TestSkipValuesValuesAreNotHeld(t *testing.T) {
	filler := strings.Repeat("A", 4*bufferSize)
	f := openContent(t, []byte(`{"bulk":"`+filler+`","in":{"bulk":[{"a":"`+filler+`"}]}}`+"\n"))
	if _, longest := outside(t, f, Options{SkipValues: []string{"bulk"}}); longest == 0 || longest > 3*stretch {
		t.Errorf("the record holds %d bytes", longest)
	}
}

func FuzzSkipValues(f *testing.F) {
	f.Add([]byte(`{"bulk":"AAAAAAAAAAAAAAAAAAAAAAAA","in":{"bulk":[{"a":"\"]"}],"after":[1]},"text":"b"}` + "\r\n{}\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		file := openContent(t, content)
		options := Options{Tuning: Tuning{BufferSize: 8}}
		want, err := file.Each(t.Context(), options, func(*Record) bool { return true })
		options.SkipValues = []string{"bulk"}
		if got, _ := outside(t, file, options); err != nil || got[len(got)-1] != fmt.Sprint(want) {
			t.Errorf("got the report %s, want %v (%v)", got[len(got)-1], want, err)
		}
	})
}
