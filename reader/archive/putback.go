package archive

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Step is one command for a POSIX shell. clew only prints it, since it never writes to a store.
type Step struct {
	Args  []string
	Input string // the file to give it as its standard input, or ""
}

// ReplacesOriginal reports whether putting the copy back would overwrite a state that is not archived.
func (c Copy) ReplacesOriginal() bool {
	f := c.pieces[len(c.pieces)-1]
	now, err := f.present()
	return c.Original != "" && !c.isDatabase() && err == nil && now != f.stamp && now != f.Refused
}

// PutBack returns the commands that take unpacked copies from dir to where their originals were. They
// name only the session's own files, since dir may hold others, and they give those a new time, so
// that the client's next sweep spares them. A database that exists is added to, and never replaced.
func PutBack(copies []Copy, dir string) (steps []Step) {
	var files, merges []Copy
	for _, c := range copies {
		switch {
		case c.Original == "":
		case c.isDatabase() && exists(c.Original):
			merges = append(merges, c)
		default:
			files = append(files, c)
		}
	}
	steps = copySteps(files, dir)
	for _, c := range merges {
		steps = append(steps, Step{[]string{"sqlite3", "-bail", "-cmd", ".timeout 5000", c.Original}, c.Paths(dir)[1]})
	}
	return steps
}

// copySteps has one cp for each folder.
func copySteps(copies []Copy, dir string) []Step {
	const mostFolders = 12
	folders := map[string]bool{}
	for _, c := range copies {
		folders[filepath.Dir(c.Name)] = true
	}
	mkdir := Step{Args: []string{"mkdir", "-p"}}
	var steps []Step
	for _, c := range copies {
		from, to, option := filepath.Join(dir, c.Name), filepath.Dir(c.Original), "-f"
		if c.isDatabase() {
			option = "-n" // its client may have made a new one by then
		}
		// A session of very many folders is copied by those just below its root, which hold no database.
		for depth := strings.Count(c.Name, string(filepath.Separator)); len(folders) > mostFolders && depth > 1; depth-- {
			from, to, option = filepath.Dir(from), filepath.Dir(to), "-Rf"
		}
		if !slices.Contains(mkdir.Args, to) {
			mkdir.Args = append(mkdir.Args, to)
		}
		at := slices.IndexFunc(steps, func(s Step) bool { return s.Args[1] == option && s.Args[len(s.Args)-1] == to })
		if at < 0 {
			steps = append(steps, Step{Args: []string{"cp", option, from, to}})
		} else if args := steps[at].Args; !slices.Contains(args, from) {
			steps[at].Args = slices.Insert(args, len(args)-1, from)
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return append([]Step{mkdir}, steps...)
}
