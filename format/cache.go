package format

import "clew/search/cache"

// CacheStatus is what `clew cache status` found.
type CacheStatus struct {
	Path string
	cache.Status
}

// Print implements Result.
func (s CacheStatus) Print(p *Printer) {
	if p.Format != Text {
		p.Object(struct {
			Path    string      `json:"path"`
			State   cache.State `json:"state"`
			Size    int64       `json:"size"`
			Current int         `json:"current"`
			Changed int         `json:"changed"`
			Missing int         `json:"missing"`
		}{s.Path, s.State, s.Size, s.Current, s.Changed, s.Missing}, "")
		return
	}
	state := string(s.State)
	if s.State != cache.Ready {
		state += "; `clew cache build` builds it"
	}
	p.Printf("path      %s\nstate     %s\nsize      %s\n", Line(s.Path), state, Size(s.Size))
	p.Printf("sessions  %d current, %d changed, %d missing\n", s.Current, s.Changed, s.Missing)
}

// CacheCleared is what `clew cache clear` did.
type CacheCleared struct {
	Path  string `json:"path"`
	Freed int64  `json:"freed"`
}

// Print implements Result.
func (c CacheCleared) Print(p *Printer) {
	switch {
	case p.Format != Text:
		p.Object(c, "")
	case c.Freed == 0:
		p.Print("There is no cache.\n")
	default:
		p.Printf("Deleted %s (%s).\n", Line(c.Path), Size(c.Freed))
	}
}
