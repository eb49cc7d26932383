package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"clew/outline/stats"
	"clew/thread"
)

const barCells = 20

type tallyJSON struct {
	Sessions     int        `json:"sessions"`
	Messages     int        `json:"messages"`
	ActiveMs     int64      `json:"activeTime"`
	Compactions  int        `json:"compactions"`
	ToolCalls    int        `json:"toolCalls"`
	ToolFailures int        `json:"toolFailures"`
	Subagents    int        `json:"subagents"`
	Tokens       tokensJSON `json:"tokens"`
	Cost         *float64   `json:"cost"`
}

type tokensJSON struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
	Total      int64 `json:"total"`
}

func tallyOf(t stats.Tally) tallyJSON {
	out := tallyJSON{
		Sessions: t.Sessions, Messages: t.Messages, ActiveMs: t.Active.Milliseconds(), Compactions: t.Compactions,
		ToolCalls: t.ToolCalls, ToolFailures: t.ToolFailures, Subagents: t.Subagents,
		Tokens: tokensJSON{t.Input, t.Output, t.CacheRead, t.CacheWrite, t.Tokens()},
	}
	if cost := math.Round(t.Cost*1e6) / 1e6; cost > 0 && !math.IsInf(cost, 0) {
		out.Cost = &cost
	}
	return out
}

type groupJSON struct {
	By   string   `json:"by"`
	Name Nullable `json:"name"`
	tallyJSON
}

type grouping struct {
	by     string
	groups []stats.Group
}

func groupings(s *stats.Stats) []grouping {
	return []grouping{{"source", s.BySource}, {"model", s.ByModel}, {"project", s.ByProject}, {"day", s.ByDay}, {"tool", s.ByTool}}
}

// Stats is figures about sessions.
type Stats struct {
	*stats.Stats
	Rows int // in text, the most groups of a table: the busiest, or the latest days
}

// Print implements Result.
func (s Stats) Print(p *Printer) {
	if p.Format != Text {
		p.BeginList(struct {
			Total tallyJSON `json:"total"`
		}{tallyOf(s.Total)}, "groups")
		for _, g := range groupings(s.Stats) {
			for _, group := range g.groups {
				p.Item(groupJSON{g.by, Nullable(group.Name), tallyOf(group.Tally)})
			}
		}
		p.EndList(nil, "")
		return
	}
	if s.Total.Sessions == 0 {
		return
	}
	p.totals(s.Total)
	p.Printf("Cost         %s\n", costText(s.Stats))
	for _, g := range groupings(s.Stats) {
		shown := g.groups[:min(len(g.groups), s.Rows)]
		if g.by == "day" {
			shown = g.groups[len(g.groups)-len(shown):]
		}
		if len(shown) > 0 {
			p.Print("\n")
			p.groupTable(g.by, shown, s.Total)
		}
		if more := len(g.groups) - len(shown); more > 0 {
			p.Printf("… %s omitted\n", thread.Plural(more, "more "+g.by))
		}
	}
}

func dollars(cost float64) string {
	if cost == 0 {
		return ""
	}
	return fmt.Sprintf("$%.2f", cost)
}

func (p *Printer) totals(t stats.Tally) {
	p.Printf("Sessions     %d, with %s\n", t.Sessions, thread.Plural(t.Subagents, "subagent"))
	p.Printf("Messages     %d\nActive time  %s\nCompactions  %d\n", t.Messages, Duration(t.Active), t.Compactions)
	p.Printf("Tool calls   %d, of which %d failed\n", t.ToolCalls, t.ToolFailures)
	if t.Tokens() > 0 {
		p.Printf("Tokens       %s: %s input, %s output, %s cache read, %s cache write\n", Count(t.Tokens()), Count(t.Input), Count(t.Output), Count(t.CacheRead), Count(t.CacheWrite))
	}
}

// costText gives the recorded cost, and names the sources that add nothing to it.
func costText(s *stats.Stats) string {
	var unpriced []string
	for _, source := range s.BySource {
		if source.Cost == 0 {
			unpriced = append(unpriced, Line(source.Name))
		}
	}
	sources := strings.Join(unpriced, " or ")
	switch {
	case s.Total.Cost == 0:
		return "not recorded by " + sources + "; clew has no price list"
	case len(unpriced) > 0:
		return dollars(s.Total.Cost) + ", where recorded; not recorded by " + sources
	}
	return dollars(s.Total.Cost) + ", where recorded"
}

func (p *Printer) groupTable(by string, groups []stats.Group, total stats.Tally) {
	busy := func(g stats.Group) int { return g.Messages + g.ToolCalls }
	most := busy(slices.MaxFunc(groups, func(a, b stats.Group) int { return busy(a) - busy(b) }))
	rows, ofTools := make([][]string, len(groups)), by == "tool"
	for i, g := range groups {
		if ofTools {
			g.Name = thread.ShortToolName(g.Name)
		}
		rows[i] = []string{
			g.Name, strconv.Itoa(g.Sessions), strconv.Itoa(g.Messages), strconv.Itoa(g.ToolCalls), strconv.Itoa(g.ToolFailures),
			Duration(g.Active), Count(g.Tokens()), dollars(g.Cost), bar(busy(g), most, min(barCells, p.Width/8)),
		}
	}
	p.Table([]Column{
		{Header: strings.ToUpper(by[:1]) + by[1:], Shrinks: 1}, {Header: "Sessions"},
		{Header: "Messages", Hidden: ofTools}, {Header: "Calls"}, {Header: "Failed"},
		{Header: "Active", Hidden: ofTools, LeastWidth: 90}, {Header: "Tokens", Hidden: ofTools || total.Tokens() == 0},
		{Header: "Cost", Hidden: ofTools || total.Cost == 0}, {Header: "Events"},
	}, rows)
}

// bar returns a bar that is the given number of cells long for the largest value.
func bar(value, largest, cells int) string {
	if value <= 0 {
		return " "
	}
	eighths := max(value*cells*8/largest, 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
