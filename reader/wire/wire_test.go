package wire

import (
	"testing"

	"pgregory.net/rapid"
)

func TestValuesComeBackAndACutIsNoticed(t *testing.T) {
	type values struct {
		N     int64
		Text  string
		Holds bool
		Sum   uint32
		Hash  uint64
	}
	read := func(data []byte) (values, error) {
		r := Read(data)
		v := values{r.Int64(), r.Text(), r.Bool(), r.Sum(), r.Hash()}
		return v, r.Err()
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Make[values]().Draw(t, "values")
		var w Writer
		w.Int64(want.N)
		w.Text(want.Text)
		w.Bool(want.Holds)
		w.Sum(want.Sum)
		w.Hash(want.Hash)
		if got, err := read(w); got != want || err != nil {
			t.Fatalf("got %v, %v", got, err)
		}
		if _, err := read(w[:rapid.IntRange(0, len(w)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a cut went unnoticed")
		}
	})
}
