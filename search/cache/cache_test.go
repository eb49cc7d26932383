package cache

import (
	"bytes"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"clew/reader"
	"clew/search"
	"clew/search/prefilter"
	"clew/thread"
)

func TestTheFileHoldsNoText(t *testing.T) {
	w := newWorld(t, 5)
	for _, change := range []string{"subagent", "enqueue", "compact", "spill", "name the spill"} {
		appends[change](w, w.logs[0])
	}
	w.add(w.logs[0].path, `{"type":"custom-title","customTitle":`+w.text()+"}\n")
	w.build()
	content := w.file()
	for _, word := range w.said {
		if len(word) > 5 && bytes.Contains(content, []byte(word)) {
			t.Errorf("it holds %q", word)
		}
	}
}

func TestAHiddenSessionIsNotInTheFile(t *testing.T) {
	w, a := smallWorld(t)
	id := w.logs[len(w.logs)-1].id
	holds := func() bool {
		f, err := mapFile(w.path(), w.cache(nil).rulesID())
		w.check(err)
		defer f.close()
		found, err := f.candidates(f.segments[0], queryFor(search.Required{{a.text}}), search.AllFields)
		w.check(err)
		return found.docs() > 0 || bytes.Contains(w.file(), []byte(id))
	}
	if !holds() {
		t.Fatal("it is not there before it is hidden")
	}
	w.hidden = hiddenIDs{id}
	w.build()
	if holds() {
		t.Error("a build kept it")
	}
	w.check(os.Remove(w.path()))
	if w.agrees(a, asItIs, nil) > 0 || holds() {
		t.Error("a search added it")
	}
}

func TestASearchWritesOnlyWhenFarBehind(t *testing.T) {
	w, a := smallWorld(t)
	old := w.file()
	appends["append"](w, w.logs[0])
	w.addSession(2)
	w.agrees(a, asItIs, nil)
	if !bytes.Equal(w.file(), old) || w.status() != (Status{Ready, int64(len(old)), 6, 1, 1}) {
		t.Errorf("after a small change: %+v", w.status())
	}
	w.add(w.addSession(2).path, `{"type":"api-request-blob","data":"`+strings.Repeat("x", leastBehind)+"\"}\n")
	w.agrees(a, asItIs, nil)
	if !bytes.HasPrefix(w.file()[headerSize:], old[headerSize:]) || w.status().Missing > 0 {
		t.Errorf("after a large one: %+v", w.status())
	}
}

func TestABuildOfOneSourceKeepsTheOthers(t *testing.T) {
	w, _ := smallWorld(t)
	c := w.cache(reader.Ignore)
	c.Catalog.Sources = c.Catalog.Sources[1:]
	w.check(c.Build(t.Context()))
	if w.status().Current != 7 {
		t.Errorf("%+v", w.status())
	}
}

func TestAStampSettles(t *testing.T) {
	second := time.Now().Add(-time.Minute).Truncate(time.Second)
	fine := second.Add(time.Microsecond)
	for _, c := range []struct {
		path    string
		changed time.Time
		age     time.Duration
		want    bool
	}{
		{"a.jsonl", fine, time.Millisecond, false}, {"a.jsonl", fine, -time.Second, false}, {"a.jsonl", fine, fineTick, true},
		{"a.jsonl", second, time.Second, false}, {"a.jsonl", second, coarseTick, true},
		{"a.db-wal", fine, time.Second, false}, {"a.db-wal", fine, coarseTick, true},
		{"a.jsonl", fine.Add(time.Hour), -time.Hour, true},
	} {
		if got := (stamp{Modified: c.changed.UnixNano(), Changed: c.changed.UnixNano()}).settledBy(c.changed.Add(c.age), c.path); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

type inMemory struct {
	*bytes.Reader
	io.Closer
}

// The values are made by reflection, so that a field that is added to them and not stored fails.
func TestASummaryComesBackAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := &thread.Thread{
			Entries:  rapid.SliceOfN(rapid.Make[thread.Entry](), 1, 5).Draw(t, "entries"),
			Warnings: rapid.SliceOfN(rapid.Make[thread.Warning](), 1, 2).Draw(t, "warnings"),
			Unknown:  rapid.MapOfN(rapid.String(), rapid.Int(), 1, 2).Draw(t, "unknown"),
		}
		times := rapid.Map(rapid.Int64Range(0, 1<<42), func(n int64) time.Time { return time.UnixMilli(n) })
		usage := rapid.MakeCustom[thread.Usage](rapid.MakeConfig{
			Types: map[reflect.Type]*rapid.Generator[any]{reflect.TypeFor[time.Time](): times.AsAny()},
		})
		want.Usage = append(rapid.SliceOfN(usage, 0, 3).Draw(t, "usage"), thread.Usage{})
		for i := range want.Entries {
			want.Entries[i].CannotMatch = false
		}
		blobs := newRegion()
		written := &head{main: blobs.addSummary(want)}
		r := &row{events: want.Len(), head: blobs.add(written.encode())}
		r.regionSize = blobs.offset
		f := &file{disk: inMemory{bytes.NewReader(blobs.Bytes()), nil}}
		h, err := f.head(r)
		if err != nil {
			t.Fatal(err)
		}
		got, err := f.thread(r, &h.main, true)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

// plainTrigrams is the definition that the cutter is held to.
func plainTrigrams(c *cutter, text string) (all []trigram) {
	for _, word := range prefilter.Words(prefilter.FoldString(text)) {
		symbols := make([]uint32, len(word))
		for i := range symbols {
			symbols[i] = uint32(word[i])
			if word[i] < 0x80 {
				symbols[i] = uint32(c.symbol[word[i]])
			}
			if i >= 2 {
				all = append(all, trigramOf(symbols[i-2], symbols[i-1], symbols[i]))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestTheCutterAgreesWithItsDefinition(t *testing.T) {
	both := []*cutter{newCutter(false), newCutter(true)}
	pieces := rapid.SampledFrom([]string{"a", "B", "z9", "the", " ", "_", "\x00", "\xff", "\uFFFD", "É", "é", "ſ", "K", "→", "重", "😀"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		c := both[rapid.IntRange(0, 1).Draw(t, "sweeping")]
		c.add(text)
		if got, want := slices.Sorted(slices.Values(c.take(nil))), plainTrigrams(c, text); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestPostingsComeBackAsTheyWere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		units := rapid.IntRange(1, 3000).Draw(t, "units")
		want := rapid.SliceOfNDistinct(rapid.Uint32Range(0, uint32(units-1)), 1, -1, rapid.ID).Draw(t, "list")
		slices.Sort(want)
		if got, err := decodePostings(nil, appendPostings(nil, want, units), units); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestADatabaseSessionIsStaleOnlyIfItsOwnRowsChanged(t *testing.T) {
	w, _ := smallWorld(t)
	w.sql(`UPDATE messages SET content_json = '[{"type":"text","text":"quince"}]' WHERE id = 1`)
	w.build()
	sessions := w.status().Current
	w.sql(`UPDATE messages SET content_json = replace(content_json, 'quince', 'medlar')`)
	if current := w.status().Current; current != sessions-1 {
		t.Errorf("%d of %d sessions are current after an edit of one", current, sessions)
	}
	w.build()
	f, err := mapFile(w.path(), w.cache(reader.Ignore).rulesID())
	w.check(err)
	defer f.close()
	segments := map[int]bool{}
	for _, found := range w.cache(reader.Ignore).Catalog.All(t.Context()) {
		row := f.byName[nameOf(found)]
		if !isCurrent(t.Context(), row, found) {
			t.Errorf("%s has old stamps after a build", found.Location.ID)
		}
		if found.Source.Name() == "goose" {
			segments[row.segment] = true
		}
	}
	if len(segments) != 2 {
		t.Error("the session that did not change was read in again")
	}
	if hits := w.agrees(everywhere("medlar"), asItIs, nil); hits != 1 {
		t.Errorf("%d hits in the edited row", hits)
	}
}
