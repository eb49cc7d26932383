package manifest

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/thread"
)

// Bounds on the walk below each folder that sniffing starts from.
const (
	deepestFolder = 6
	mostFolders   = 256
	mostSniffed   = 64 // files of each kind
)

// A Draft is a manifest for a store that no source reads. It has been tried on that store.
type Draft struct {
	Manifest *Manifest
	Root     string
	Sessions int // that it lists
}

// Sniff looks for stores of sessions that none of the sources reads, and returns a draft for each,
// the fullest first. It looks in the given folders, or with none in those of applications in the home.
func Sniff(ctx context.Context, sources []reader.Source, env reader.Env, dirs []string) (drafts []Draft) {
	starts := startingFolders(sources, env, dirs)
	found := make([][]*Manifest, len(starts))
	parallel.Each(len(starts), func(i int) {
		logs, databases := candidates(ctx, starts[i])
		found[i] = append(found[i], sniffLogs(ctx, starts[i], logs))
		for _, path := range databases {
			found[i] = append(found[i], sniffDatabase(ctx, starts[i], path))
		}
	})
	for i, root := range starts {
		for _, m := range found[i] {
			if m == nil {
				continue
			}
			m.Schema, m.Tier, m.ID, m.Name, m.Roots = 1, tierSearch, "draft", "draft", []string{root}
			if thread.Within(root, env.Home) {
				m.Roots[0] = "~/" + filepath.ToSlash(thread.Relative(root, env.Home))
			}
			if sessions := try(ctx, m, env); sessions > 0 {
				drafts = append(drafts, Draft{m, root, sessions})
			}
		}
	}
	slices.SortStableFunc(drafts, func(a, b Draft) int { return cmp.Or(b.readable()-a.readable(), b.Sessions-a.Sessions) })
	taken := map[string]bool{}
	for _, source := range sources {
		taken[fullName(source.Name())] = true
	}
	for _, draft := range drafts {
		id := freeID(draft.Root, taken)
		draft.Manifest.ID, draft.Manifest.Name, taken[fullName(id)] = id, id, true
	}
	return drafts
}

// readable counts the sessions whose messages the draft reads too.
func (d Draft) readable() int {
	if queries := d.Manifest.SQLite; queries != nil && queries.Text == "" {
		return 0
	}
	return d.Sessions
}

// startingFolders leaves out what overlaps a root of a source. A given folder that holds the folders
// of applications is taken for a copied home.
func startingFolders(sources []reader.Source, env reader.Env, dirs []string) (starts []string) {
	homes := []reader.Env{env}
	var known []string
	for _, dir := range dirs {
		homes = append(homes, reader.Env{Home: dir, OS: env.OS})
	}
	for _, home := range homes {
		for _, source := range sources {
			known = append(known, slices.DeleteFunc(source.Roots(home), func(root string) bool {
				return thread.Within(home.Home, root) && home.Home == env.Home || !exists(root)
			})...)
		}
	}
	add := func(dir string) {
		overlaps := func(root string) bool { return thread.Within(dir, root) || thread.Within(root, dir) }
		if !slices.ContainsFunc(known, overlaps) && !slices.Contains(starts, dir) {
			starts = append(starts, dir)
		}
	}
	if len(dirs) > 0 {
		homes = homes[1:]
	}
	for _, home := range homes {
		bases := []string{
			home.InHome(".config"), home.InHome(".local", "share"), home.InHome(".local", "state"),
			home.ConfigHome(), home.DataHome(), home.Home,
		}
		inHome := func(root string) bool { return thread.Within(root, home.Home) }
		isHome := len(dirs) == 0 || slices.ContainsFunc(bases[:len(bases)-1], exists) || slices.ContainsFunc(known, inHome)
		if !isHome {
			add(home.Home)
			continue
		}
		for _, base := range slices.DeleteFunc(slices.Clone(bases), func(base string) bool { return !filepath.IsAbs(base) }) {
			for _, entry := range kit.ReadDir(base, reader.Ignore) {
				dir := filepath.Join(base, entry.Name())
				holdsBase := slices.ContainsFunc(bases, func(base string) bool { return thread.Within(base, dir) })
				if entry.IsDir() && !isClutter(entry.Name()) && !holdsBase {
					add(dir)
				}
			}
		}
	}
	return starts
}

// isClutter names the folders that are large and hold no agent's sessions, and clew's own.
func isClutter(name string) bool {
	return slices.Contains([]string{
		"node_modules", ".git", ".cache", ".npm", ".cargo", ".rustup", ".venv", "site-packages",
		"testdata", "Trash", ".Trash", "clew",
	}, name)
}

// candidates walks a folder level by level, following no link.
func candidates(ctx context.Context, root string) (logs, databases []string) {
	type folder struct {
		path  string
		depth int
	}
	queue := []folder{{root, 0}}
	for i := 0; i < len(queue) && ctx.Err() == nil; i++ {
		for _, entry := range kit.ReadDir(queue[i].path, reader.Ignore) {
			name := entry.Name()
			switch path := filepath.Join(queue[i].path, name); {
			case entry.IsDir() && !isClutter(name) && queue[i].depth < deepestFolder && len(queue) < mostFolders:
				queue = append(queue, folder{path, queue[i].depth + 1})
			case !entry.Type().IsRegular():
			case slices.Contains([]string{".jsonl", ".ndjson"}, filepath.Ext(jsonl.PlainName(name))) && len(logs) < mostSniffed:
				logs = append(logs, path)
			case slices.Contains([]string{".db", ".sqlite", ".sqlite3"}, filepath.Ext(name)) && len(databases) < mostSniffed:
				databases = append(databases, path)
			}
		}
	}
	return logs, databases
}

// freeID names a draft after its folder, and never as a source that it would then replace.
func freeID(root string, taken map[string]bool) string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(root)), isSeparator)
	stem := cmp.Or(strings.Join(words, "-"), "agent")
	id := stem
	for n := 2; taken[fullName(id)]; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	return id
}

// try loads a draft as it would be saved, and counts the sessions that it lists.
func try(ctx context.Context, draft *Manifest, env reader.Env) (sessions int) {
	m, err := Parse(draft.JSON())
	if err != nil {
		return 0
	}
	stores := catalog.Catalog{Sources: []reader.Source{newSource(m, "", env)}, Env: env, Warn: reader.Ignore}
	for range stores.Sessions(ctx, catalog.Filter{}) {
		sessions++
	}
	return sessions
}

// What clients call things, the likeliest first.
var (
	timeNames = []string{"ts", "timestamp", "time", "created", "created_at", "createdAt", "date", "at", "started_at", "time_created"}
	cwdNames  = []string{"cwd", "directory", "workspace", "projectRoot", "project_root", "worktree", "working_dir", "workdir", "dir", "path"}
	roleNames = []string{"role", "variant", "author", "sender", "speaker", "who", "from", "type"}
	textNames = []string{"text", "content", "message", "body", "display", "input", "prompt"}
)

func speakerNamed(role string) thread.Role {
	switch strings.ToLower(role) {
	case "user", "human":
		return thread.User
	case "assistant", "model", "ai", "agent", "bot":
		return thread.Assistant
	}
	return thread.NoRole
}

// believableUnit returns the unit in which a time lies between 2000 and ten years ahead, or "".
func believableUnit(read func(timeUnit) time.Time) timeUnit {
	for _, unit := range []timeUnit{millis, seconds, iso} {
		if t := read(unit); t.Year() >= 2000 && t.Before(time.Now().AddDate(10, 0, 0)) {
			return unit
		}
	}
	return ""
}
