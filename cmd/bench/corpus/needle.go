package corpus

import "slices"

// A Needle is a query, with where it was planted. It is planted in messages, and as often again in
// thinking, tool output and rewound turns, where a default search must not find it.
type Needle struct {
	Name      string
	Query     string
	Messages  int      // on main threads
	Sessions  []string // the ids of the sessions with those messages
	Elsewhere int      // thinking and tool results, outside rewound turns
	written   string
	odds      float64
}

// Needles are the queries of one store.
type Needles []*Needle

// Named returns one of rare, medium, escaped, accents, cjk and absent.
func (needles Needles) Named(name string) *Needle {
	return needles[slices.IndexFunc(needles, func(n *Needle) bool { return n.Name == name })]
}

// newNeedles raises the odds in a smaller store, so that it still has hits.
func newNeedles(scale float64) Needles {
	const greatestOdds = 0.25
	rare, medium := min(1.0/12000/scale, greatestOdds), min(1.0/250/scale, greatestOdds)
	return Needles{
		{Name: "rare", Query: "quokka lantern", written: "Quokka Lantern", odds: rare},
		{Name: "medium", Query: "tenant budget", written: "tenant budget", odds: medium},
		{Name: "escaped", Query: `"C:\tmp\marmot"`, written: `"C:\tmp\marmot"`, odds: rare},
		{Name: "accents", Query: "écluse à minuit", written: "ÉCLUSE À MINUIT", odds: rare},
		{Name: "cjk", Query: "重试预算", written: "重试预算", odds: rare},
		{Name: "absent", Query: "zeppelin walrus"},
	}
}

func (g *Generator) draws(n *Needle) bool { return n.odds > 0 && g.rng.Float64() < n.odds }

// message returns n lines of a message that the session shows, and counts it and its needles.
func (g *Generator) message(s *Summary, n int) string {
	text := g.prose(n)
	for _, needle := range g.needles {
		if g.draws(needle) {
			text += " " + needle.written + " " + g.prose(1)
			needle.Messages++
			if !slices.Contains(needle.Sessions, s.ID) {
				needle.Sessions = append(needle.Sessions, s.ID)
			}
		}
	}
	s.Messages++
	s.LastText = text
	return text
}

// decoy plants needles in text that a default search passes over.
func (g *Generator) decoy(text string, rewound bool) string {
	for _, needle := range g.needles {
		if g.draws(needle) {
			text += " " + needle.written
			if !rewound {
				needle.Elsewhere++
			}
		}
	}
	return text
}
