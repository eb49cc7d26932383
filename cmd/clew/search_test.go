package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestSearchPagesHoldEachHitOnce(t *testing.T) {
	home, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for session := range 4 {
		s := newTranscript(t, home, session+1, "/work/shop")
		for i := range 6 {
			filler := strings.Repeat([]string{"so on ", "QUJD0123", "重试"}[random.IntN(3)], random.IntN(300))
			s.prompt(filler + " fox " + filler)
			s.reply([]string{"A hen.", "A fox."}[i%2])
		}
	}
	item := regexp.MustCompile(`(?m)^([0-9a-f]{14}[#:]\d+)|"address": ?"([^"]+)"|"count": ?(\d+)`)
	items := func(output string) (list []string) {
		for _, match := range item.FindAllStringSubmatch(output, -1) {
			list = append(list, match[1]+match[2]+match[3])
		}
		return list
	}
	// An event that is cut names the command that prints it whole, which is no page of the search.
	nextPage := regexp.MustCompile(`clew (search [^"\n]*)`)
	for _, form := range []string{"text", "json", "ndjson"} {
		for _, flags := range []string{"", "--context 1", "--limit 7 --max-count 4", "--heading", "--count", "--rank"} {
			args := strings.Fields("search fox --all --format " + form + " " + flags)
			want := items(clewIn(home, args...).stdout)
			budget := []int{300, 600, 2000}[random.IntN(3)]
			var got []string
			for page := append(args, "--tokens", strconv.Itoa(budget)); page != nil; {
				out := clewWithin(t, home, budget, page)
				got, page = append(got, items(out.stdout)...), nil
				if next := nextPage.FindStringSubmatch(out.stdout + out.stderr); next != nil {
					page = strings.Fields(next[1])
				}
			}
			if len(want) < 4 || !slices.Equal(got, want) {
				t.Errorf("%q in pages of %d:\n got %q\nwant %q", args, budget, got, want)
			}
		}
	}
}
