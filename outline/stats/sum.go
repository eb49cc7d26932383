package stats

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"clew/reader/kit"
)

type summer struct {
	total                                  Tally
	sources, models, projects, days, tools map[string]*Tally
	projectNames                           map[string]string
	seed                                   maphash.Seed
	paid                                   hashSet // hashes of the replies counted so far
}

// newSummer makes room for the replies in so many bytes of sessions.
func newSummer(bytes int64) *summer {
	const bytesPerReply, mostRoom = 16 << 10, 1 << 18
	group := func() map[string]*Tally { return map[string]*Tally{} }
	return &summer{
		sources: group(), models: group(), projects: group(), days: group(), tools: group(),
		projectNames: map[string]string{}, seed: maphash.MakeSeed(), paid: newHashSet(int(min(bytes/bytesPerReply, mostRoom))),
	}
}

func (s *summer) add(r *reading) {
	if r.cells == nil {
		return
	}
	s.addUsage(r)
	project := r.project
	s.projectNames[project] = r.session.Project
	counted := map[*Tally]bool{}
	addTo := func(group, part *Tally) {
		group.add(part)
		if !counted[group] {
			counted[group] = true
			group.Sessions++
		}
	}
	if len(r.cells) == 0 {
		r.at("", 0)
	}
	// In a fixed order, since a sum of costs depends on it.
	for _, at := range slices.SortedFunc(maps.Keys(r.cells), func(a, b cell) int { return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.model, b.model)) }) {
		day := time.UnixMilli(at.day * millisPerDay).UTC().Format(time.DateOnly)
		for _, group := range []*Tally{&s.total, tallyAt(s.sources, r.session.Source), tallyAt(s.projects, project), tallyAt(s.models, at.model), tallyAt(s.days, day)} {
			addTo(group, r.cells[at])
		}
	}
	for name, calls := range r.tools {
		addTo(tallyAt(s.tools, name), calls)
	}
}

func (s *summer) addUsage(r *reading) {
	priced := false
	source := maphash.String(s.seed, r.session.Source)
	for _, replies := range r.usage {
		hashes := make([]uint64, len(replies))
		for i := range replies {
			hashes[i] = source ^ maphash.String(s.seed, replies[i].Key)
		}
		s.paid.expect(hashes)
		for i := range replies {
			u := &replies[i]
			priced = priced || u.Cost > 0
			if u.Key == "" || s.paid.add(hashes[i]) {
				paid := Tally{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Cost: u.Cost}
				r.at(u.Model, kit.Millis(u.Time)).add(&paid)
			}
		}
	}
	if !priced && r.session.Cost > 0 {
		r.at("", 0).Cost += r.session.Cost
	}
}

func (s *summer) stats() *Stats {
	byName := func(tallies map[string]*Tally) (groups []Group) {
		for _, name := range slices.Sorted(maps.Keys(tallies)) {
			groups = append(groups, Group{name, *tallies[name]})
		}
		return groups
	}
	busiest := func(tallies map[string]*Tally) []Group {
		groups := byName(tallies)
		slices.SortStableFunc(groups, func(a, b Group) int {
			return cmp.Or(b.Messages+b.ToolCalls-a.Messages-a.ToolCalls, cmp.Compare(b.Tokens(), a.Tokens()))
		})
		return groups
	}
	stats := &Stats{Total: s.total, BySource: busiest(s.sources), ByModel: busiest(s.models), ByProject: busiest(s.projects), ByDay: byName(s.days), ByTool: busiest(s.tools)}
	for i, group := range stats.ByProject {
		stats.ByProject[i].Name = s.projectNames[group.Name]
	}
	return stats
}
