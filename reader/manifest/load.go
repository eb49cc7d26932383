package manifest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// largestFile is the size past which a file is not taken for a manifest.
const largestFile = 1 << 20

// Folder is where manifests belong, below clew's config folder.
const Folder = "sources"

// Paths returns the manifests of clew's config folder, in the order in which they load: its own
// JSON files but for those named in except, then those in clients, then those in sources.
func Paths(dir string, warn reader.Warn, except ...string) (paths []string) {
	add := func(dir string, entries []fs.DirEntry) {
		for _, entry := range entries {
			name := entry.Name()
			if path := filepath.Join(dir, name); strings.HasSuffix(name, ".json") && name[0] != '.' && !slices.Contains(except, path) {
				paths = append(paths, path)
			}
		}
	}
	entries := kit.ReadDir(dir, warn)
	add(dir, entries)
	for _, entry := range entries {
		if sub := filepath.Join(dir, entry.Name()); entry.Name() == "clients" || entry.Name() == Folder {
			add(sub, kit.ReadDir(sub, warn))
		}
	}
	return paths
}

// Extend returns sources with those that the manifests at paths describe. Each takes the place of
// an earlier source with its id. A bad manifest is reported and skipped.
func Extend(sources []reader.Source, paths []string, env reader.Env, warn reader.Warn) []reader.Source {
	for _, path := range paths {
		m, err := read(path)
		if err != nil {
			warn(skipped(path, err))
			continue
		}
		s := newSource(m, path, env)
		if at := slices.IndexFunc(sources, func(old reader.Source) bool { return fullName(old.Name()) == fullName(m.ID) }); at >= 0 {
			sources[at] = s
		} else {
			sources = append(sources, s)
		}
	}
	return sources
}

// fullName returns clew's name for a built-in source that Nekyia names otherwise.
func fullName(id string) string {
	switch id {
	case "claude":
		return "claude-code"
	case "agy":
		return "antigravity"
	}
	return id
}

func read(path string) (*Manifest, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return nil, fmt.Errorf("it is larger than %d MiB", largestFile>>20)
	}
	data, err := jsonl.ReadAll(path)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

func skipped(path string, err error) thread.Warning {
	return thread.Warning{Code: thread.WarnManifest, Path: path, Message: "skipped this manifest: " + err.Error()}
}
