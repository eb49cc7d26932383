package jsonl

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPickAgreesWithFields(t *testing.T) {
	names := []string{"type", "id", "uuid", "parentUuid", "isCompactSummary", "k"}
	others := []string{"userType", "subtype", "sessionId", "d", "", `a\"type`, `\"id`, "wasCompactSummary", "xparentUuid"}
	keys, random := KeysOf(names...), rand.New(rand.NewPCG(9, 10))
	for range 3000 {
		var members []string
		for i := range random.IntN(6) {
			key := slices.Concat(names, others)[random.IntN(len(names)+len(others))]
			if at := random.IntN(4*len(key) + 1); at < len(key) && !strings.Contains(key, `\`) {
				key = fmt.Sprintf(`%s\u%04x%s`, key[:at], key[at], key[at+1:])
			}
			space := func() string { return []string{"", "", "", " ", "\t"}[random.IntN(5)] }
			value := []string{fmt.Sprint(i), `{"type":[{"id":1}]}`, `"uuid"`}[random.IntN(3)]
			members = append(members, `"`+key+`"`+space()+":"+space()+value)
		}
		s := newSplitter(Options{}, func(r *Record) bool {
			got, want := make([]Value, len(names)), make([]Value, len(names))
			for f := r.Root().Fields(); f.Next(); {
				if i := slices.Index(names, string(f.Key)); i >= 0 && want[i] == (Value{}) {
					want[i] = f.Value()
				}
			}
			r.Root().Pick(keys, got)
			if !slices.Equal(got, want) {
				t.Fatalf("%s:\n got %v\nwant %v", r.Raw(), got, want)
			}
			return true
		})
		s.split([]byte("{"+strings.Join(members, ",")+"}\n"), 0)
		s.release()
	}
}
