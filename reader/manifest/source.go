package manifest

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/thread"
)

// A source is the agent that one manifest describes.
type source struct {
	manifest   *Manifest
	path       string
	definition []byte
	env        reader.Env
	store      store
	builtin    reader.Source // nil unless its reader is borrowed
}

// A store reads one of the formats.
type store interface {
	find(ctx context.Context, root string, warn reader.Warn) []reader.Handle
	detect(ctx context.Context, path string) ([]reader.Handle, error)
}

func newSource(m *Manifest, path string, env reader.Env) *source {
	s := &source{manifest: m, path: path, env: env}
	s.definition, _ = json.Marshal(m) // it was read from JSON
	switch files := cmp.Or(m.JSONL, m.JSONDir); {
	case files == nil:
		s.store = &databases{Queries: m.SQLite, source: m.ID, manifest: path}
	case files.Variant == variantGeneric:
		s.store = newLogs(m.ID, files, m.Sidecar != nil)
	default:
		s.builtin = builtinNamed(files.Variant)
		s.store = borrowed{s.builtin, files.Glob}
	}
	return s
}

func (s *source) Name() string { return s.manifest.ID }

// Definition implements reader.Defined.
func (s *source) Definition() []byte { return s.definition }

// Client is that of the borrowed reader, if there is one, with the manifest's programs.
func (s *source) Client() (client reader.Client) {
	if s.builtin != nil {
		client = s.builtin.Client()
		client.Format = s.builtin.Name()
	}
	client.Profile = reader.Profile{} // the variable is another program's
	if client.Merge == nil {
		client.Merge = s.merge
	}
	client.Manifest, client.Launches, client.Setup = s.path, s.launches(), reader.Setup{}
	return client
}

// Roots are, in a copied home, only those that lie below the home folder. A relative one is
// taken from the manifest's folder.
func (s *source) Roots(env reader.Env) (roots []string) {
	for _, root := range s.manifest.Roots {
		below, inHome := strings.CutPrefix(root+"/", "~/")
		if !inHome {
			root = filepath.Clean(thread.Resolve(root, filepath.Dir(s.path)))
			below, inHome = thread.Relative(root, s.env.Home), thread.Within(root, s.env.Home)
		}
		if inHome {
			roots = append(roots, env.InHome(below))
		} else if env.Home == s.env.Home {
			roots = append(roots, root)
		}
	}
	return roots
}

func (s *source) Find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	if !slices.Contains(s.Roots(s.env), root) {
		if slices.ContainsFunc(s.Roots(reader.Env{Home: root}), func(own string) bool { return own != root && exists(own) }) {
			return nil // a copied home, whose roots the catalog visits too
		}
		if !s.endsLikeRoot(root) {
			warn = reader.Ignore // what cannot be read there may be anybody's
		}
	}
	handles := s.store.find(ctx, root, warn)
	if s.manifest.Sidecar != nil && s.builtin == nil {
		handles = s.manifest.Sidecar.attach(ctx, root, handles, warn)
	}
	return handles
}

// endsLikeRoot reports whether dir may be one of the roots in a copied home.
func (s *source) endsLikeRoot(dir string) bool {
	const anywhere = string(filepath.Separator)
	return slices.ContainsFunc(s.Roots(reader.Env{Home: anywhere}), func(root string) bool { return strings.HasSuffix(dir, root) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// merge keeps, of an id that is found below several roots, what the first of them has.
func (s *source) merge(handles []reader.Handle) []reader.Handle {
	roots, first := s.Roots(s.env), map[string]int{}
	return slices.DeleteFunc(handles, func(handle reader.Handle) bool {
		location := handle.Location()
		at := slices.IndexFunc(roots, func(root string) bool { return thread.Within(location.Path, root) })
		if _, seen := first[location.ID]; !seen {
			first[location.ID] = at
		}
		return first[location.ID] != at
	})
}

func (s *source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	return s.store.detect(ctx, path)
}

// launches returns the manifest's own program, and then its launchers in order of name.
func (s *source) launches() (launches []reader.Launch) {
	add := func(name string, p Program) {
		launch := reader.Launch{Program: name}
		if p.Tier == tierResume && p.Resume != nil {
			launch.Resume, launch.ResumeDir = p.Resume.arguments(), p.Resume.Cwd
		}
		if p.Tier != tierDetected && p.Brief != nil {
			launch.Start, launch.StartDir = p.Brief.arguments(), p.Brief.Cwd
		}
		if launch.Resume != nil || launch.Start != nil {
			launches = append(launches, launch)
		}
	}
	m := s.manifest
	if own := cmp.Or(m.Resume, m.Brief); own != nil {
		add(filepath.Base(own.Cmd), m.Program)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Launchers)) {
		add(name, m.Launchers[name])
	}
	return launches
}

func (t *Template) arguments() []string { return append([]string{t.Cmd}, t.Args...) }
