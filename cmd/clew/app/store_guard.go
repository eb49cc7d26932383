package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// outsideStores fails if a path that the user asked clew to write lies in an agent's store.
func (a *App) outsideStores(ctx context.Context, path string) error {
	// A link in a store is the store's, and so is a file there that a link leads to.
	spellings := []string{resolvedPath(path), filepath.Join(resolvedPath(filepath.Dir(path)), filepath.Base(path))}
	for _, store := range a.storeFolders() {
		if _, err := os.Stat(store.Root); err != nil {
			continue
		}
		folder := resolvedPath(store.Root)
		if slices.ContainsFunc(spellings, func(p string) bool { return thread.Within(p, folder) }) {
			return fmt.Errorf("%s is in the store of %s, which clew never writes to; name another place", path, store.Source.Name())
		}
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && a.isSessionFile(ctx, info) {
		return fmt.Errorf("%s is a transcript, which clew never writes to; name another place", path)
	}
	return nil
}

// storeFolders returns the folders that belong to agents. A root that the user names may be a whole
// home, so it is one only by its name; the default ones count whether they are read or not.
func (a *App) storeFolders() (folders []catalog.Place) {
	named := slices.Concat(a.Catalog.Roots, a.Catalog.ExtraRoots)
	for _, place := range (&catalog.Catalog{Sources: a.Agents, Env: a.Env, ExtraRoots: named}).Places() {
		isNamed := slices.Contains(named, place.Root)
		if !isNamed {
			folders = append(folders, place)
		}
		for _, usual := range place.Source.Roots(reader.Env{Home: a.Env.Home, OS: a.Env.OS}) {
			own, below := splitAtOwnFolder(thread.Relative(usual, a.Env.Home))
			folder, fits := strings.CutSuffix(place.Root, filepath.FromSlash(below))
			isOwn := own != "" && fits && (!isNamed || filepath.Base(folder) == own)
			if isOwn && !thread.Within(a.Env.Home, folder) {
				folders = append(folders, catalog.Place{Source: place.Source, Root: folder})
			}
		}
	}
	return folders
}

// sharedFolders hold the folders of many programs.
var sharedFolders = []string{
	".config", ".local", "share", "state", ".cache", "Library", "Application Support", "AppData", "Roaming", "Local",
}

// splitAtOwnFolder finds the folder of one program in a path below the home: ".agent/sessions" has
// ".agent" and "/sessions". A folder that is neither hidden nor in a shared one may be the user's own.
func splitAtOwnFolder(path string) (own, below string) {
	parts := strings.Split(filepath.ToSlash(path), "/")
	at := slices.IndexFunc(parts, func(part string) bool { return !slices.Contains(sharedFolders, part) })
	if at < 0 || at == 0 && !strings.HasPrefix(parts[0], ".") {
		return "", ""
	}
	for _, part := range parts[at+1:] {
		below += "/" + part
	}
	return parts[at], below
}

// isSessionFile reports whether any session is read from a file.
func (a *App) isSessionFile(ctx context.Context, file os.FileInfo) bool {
	isFile := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, file)
	}
	return slices.ContainsFunc(a.Catalog.All(ctx), func(s *catalog.Session) bool {
		if isFile(s.Location.Path) {
			return true
		}
		// Only below a named root can a session's other files lie outside the storeFolders.
		everything := reader.Scope{Subagents: true, Spilled: true, Sidecars: true}
		return len(a.Catalog.Roots)+len(a.Catalog.ExtraRoots) > 0 && slices.ContainsFunc(s.Handle.Files(ctx, everything), isFile)
	})
}

// resolvedPath resolves the links in as much of a path as exists.
func resolvedPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(resolved, path)
	}
	return filepath.Join(resolvedPath(filepath.Dir(path)), filepath.Base(path))
}
