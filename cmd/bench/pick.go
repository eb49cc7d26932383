package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// benchPick times the picker from its start until it has drawn the newest session's title.
func benchPick(b *bench, s *claudeStore) error {
	if !b.wants("picker") {
		return nil
	}
	if !hasTerminals {
		fmt.Fprintln(b.log, "the picker is timed only on Linux")
		return nil
	}
	listing := b.clewIn(s.home, counts("sessions.#", 1), "sessions", "--all", "--limit", "1", "--format", "json")
	newest, err := b.measure(listing)
	if err != nil {
		return err
	}
	// One early word: a row is cut to its width, and its spaces may be drawn as moves of the cursor.
	words := strings.Fields(fmt.Sprintf("%.20s", gjson.Get(newest.stdout, "sessions.0.title").String()))
	if len(words) == 0 {
		return fmt.Errorf("the newest session has no title: %.200q", newest.stdout)
	}
	word := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	picker := b.clewIn(s.home, prints(word), "pick", "--all")
	picker.until = word
	o, err := b.alternate(race{ours: picker, peers: []command{listing}})
	if err != nil {
		return err
	}
	b.report("picker", o.ours.Wall <= 100*time.Millisecond, o.wrong, fmt.Sprintf("%6s   %-9s %s  target 100 ms", "", "sessions", o))
	return nil
}
