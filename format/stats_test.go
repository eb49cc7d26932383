package format

import (
	"testing"

	"clew/outline/stats"
)

func TestStatsSayWhyACostIsMissing(t *testing.T) {
	source := func(name string, cost float64) stats.Group {
		return stats.Group{Name: name, Tally: stats.Tally{Cost: cost}}
	}
	for want, sources := range map[string][]stats.Group{
		"not recorded by a or b; clew has no price list": {source("a", 0), source("b", 0)},
		"$1.50, where recorded; not recorded by b":       {source("a", 1.5), source("b", 0)},
		"$1.50, where recorded":                          {source("a", 1.5)},
	} {
		if got := costText(&stats.Stats{Total: sources[0].Tally, BySource: sources}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
