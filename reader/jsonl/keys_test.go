package jsonl

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	pickedNames = []string{"type", "id", "uuid", "parentUuid", "isCompactSummary", "cache_creation_input_tokens"}
	otherNames  = []string{
		"userType", "subtype", "sessionId", "d", "", `a\"type`, `\"id`, `b\\`, "wasCompactSummary", "xparentUuid",
		"tzpe", "Cache_creation_input_tokens", "a_much_longer_cache_creation_input_tokens",
	}
)

// randomObject has keys that are repeated, alike or, one time in oddity, escaped or beside white space.
func randomObject(random *rand.Rand, names []string, size, oddity int) string {
	space := func() string {
		if random.IntN(oddity) > 0 {
			return ""
		}
		return []string{" ", " ", "\t"}[random.IntN(3)]
	}
	values := []string{
		"1", `{"type":[{"id":1}]}`, `"uuid"`, `"a\\"`, `"\":"`, strings.Repeat("[", 70) + strings.Repeat("]", 70),
		strings.Repeat(`{"id":`, 130) + "0" + strings.Repeat("}", 130),
	}
	var members []string
	for range size {
		key := slices.Concat(names, otherNames)[random.IntN(len(names)+len(otherNames))]
		if key != "" && random.IntN(oddity) == 0 && !strings.Contains(key, `\`) {
			at := random.IntN(len(key))
			key = fmt.Sprintf(`%s\u%04x%s`, key[:at], key[at], key[at+1:])
		}
		members = append(members, `"`+key+`"`+space()+":"+space()+values[random.IntN(1+random.IntN(len(values)))])
	}
	return "{" + strings.Join(members, ",") + "}"
}

func checkPick(t *testing.T, object Value, keys *Keys) {
	t.Helper()
	got, want := make([]Value, len(keys.names)), make([]Value, len(keys.names))
	for f := object.Fields(); f.Next(); {
		if i := slices.Index(keys.names, string(f.Key)); i >= 0 && want[i] == (Value{}) {
			want[i] = f.Value()
		}
	}
	members := object.Pick(keys)
	for i := range got {
		got[i] = members.At(i)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%.500s:\n got %v\nwant %v", object.Written(), got, want)
	}
}

func TestPickAgreesWithFields(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	sets := []*Keys{KeysOf(pickedNames...), KeysOf(append(pickedNames, "k")...), KeysOf("one_id", "two_id")}
	if sets[0].table == nil {
		t.Fatal("the usual keys have no table, so the vector code is not tried")
	}
	for range 9000 {
		keys := sets[random.IntN(len(sets))]
		object := randomObject(random, keys.names, random.IntN(1+random.IntN(40)), 4+random.IntN(200))
		lead := strings.Repeat("{}\n", random.IntN(20))
		visited := false
		s := newSplitter(Options{}, func(r *Record) bool {
			checkPick(t, r.Root(), keys)
			checkPick(t, r.Get("uuid"), keys)
			visited = visited || string(r.Raw()) == object
			return true
		})
		s.split([]byte(lead+object+"\n"), 0)
		s.release()
		if !visited {
			t.Fatalf("%s was not visited", object)
		}
	}
}

func TestLinesHaveSignsUnlessTheyAreDeep(t *testing.T) {
	for depth := 125; depth < 260; depth++ {
		line := strings.Repeat(`{"id":`, depth) + "1" + strings.Repeat("}", depth)
		var got []bool
		s := newSplitter(Options{}, func(r *Record) bool {
			got = append(got, r.signs != nil)
			if inner := r.Get("id").Written(); string(inner) != line[len(`{"id":`):len(line)-1] {
				t.Errorf("at depth %d the member is %s", depth, inner)
			}
			return true
		})
		s.split([]byte(line+"\n"), 0)
		s.release()
		if want := []bool{hasSigns && depth < 128}; !slices.Equal(got, want) {
			t.Errorf("at depth %d: got %v, want %v", depth, got, want)
		}
	}
}

func FuzzPick(f *testing.F) {
	f.Add([]byte(`{"type":"a","x":{"id":[1,{"uuid":2}]},"\u0069d":3,"uuid" :4,"a\"type":5,"parentUuid":null}`))
	keys, lead := KeysOf(pickedNames...), strings.Repeat("\n", keyWindow)
	f.Fuzz(func(t *testing.T, line []byte) {
		s := newSplitter(Options{}, func(r *Record) bool {
			got := r.Root().Pick(keys)
			want := Members{record: r}
			want.findByMarks(keys)
			if got != want {
				t.Errorf("got %v, want %v", got.colons, want.colons)
			}
			return true
		})
		defer s.release()
		s.split([]byte(lead+string(line)+"\n"), 0)
	})
}

func TestPickFindsAKeyAfterManyMarks(t *testing.T) {
	keys, found := KeysOf(pickedNames...), ""
	s := newSplitter(Options{}, func(r *Record) bool {
		members := r.Root().Pick(keys)
		found = members.At(0).String()
		return true
	})
	defer s.release()
	lead := strings.Repeat("{}\n", 20)
	s.split([]byte(lead+`{"list":[`+strings.Repeat("{},", 40_000)+`{}],"type":"last"}`+"\n"), 0)
	if found != "last" {
		t.Errorf("got %q", found)
	}
}
