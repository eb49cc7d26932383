package format

import "clew/search/cache"

// CacheStatus prints what `clew cache status` found.
func (p *Printer) CacheStatus(path string, s cache.Status) {
	if p.Format != Text {
		p.Object(struct {
			Path    string      `json:"path"`
			State   cache.State `json:"state"`
			Size    int64       `json:"size"`
			Current int         `json:"current"`
			Changed int         `json:"changed"`
			Missing int         `json:"missing"`
		}{path, s.State, s.Size, s.Current, s.Changed, s.Missing}, "")
		return
	}
	state := string(s.State)
	if s.State != cache.Ready {
		state += "; `clew cache build` builds it"
	}
	p.Printf("path      %s\nstate     %s\nsize      %s\n", Line(path), state, Size(s.Size))
	p.Printf("sessions  %d current, %d changed, %d missing\n", s.Current, s.Changed, s.Missing)
}

// CacheCleared prints what `clew cache clear` did, given the size that the file had.
func (p *Printer) CacheCleared(path string, size int64) {
	switch {
	case p.Format != Text:
		p.Object(struct {
			Path  string `json:"path"`
			Freed int64  `json:"freed"`
		}{path, size}, "")
	case size == 0:
		p.Print("There is no cache.\n")
	default:
		p.Printf("Deleted %s (%s).\n", Line(path), Size(size))
	}
}
