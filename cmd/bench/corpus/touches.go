package corpus

import (
	"maps"
	"slices"
)

// A TouchedFile is a path with the ids of the sessions that read or edited it.
type TouchedFile struct {
	Path     string
	Sessions []string
}

type touches struct {
	sessions []string
	rewound  bool // one of them is in a rewound turn
}

// touch notes that the session works on a file of its project, and returns the path as JSON.
func (s *session) touch(name string) string {
	path := s.cwd + "/" + name
	t := s.touches[path]
	if t == nil {
		t = &touches{}
		s.touches[path] = t
	}
	t.rewound = t.rewound || s.rewound
	if !slices.Contains(t.sessions, s.ID) {
		t.sessions = append(t.sessions, s.ID)
	}
	return quote(path)
}

// rareFile returns a file that three sessions touched, or failing that fewer.
func (g *Generator) rareFile() (file TouchedFile) {
	for _, path := range slices.Sorted(maps.Keys(g.touches)) {
		if t := g.touches[path]; !t.rewound && len(t.sessions) <= 3 && len(t.sessions) > len(file.Sessions) {
			file = TouchedFile{path, t.sessions}
		}
	}
	return file
}
