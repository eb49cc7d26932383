package catalog

import (
	"path/filepath"
	"strings"

	"clew/thread"
)

// ProjectKey returns the form in which directories are compared. Beyond thread.PathKey it knows
// this machine: its symbolic links, and how Windows names the WSL distribution that clew runs in.
func (c *Catalog) ProjectKey(dir string) string {
	if key, known := c.projectKeys.Load(dir); known {
		return key.(string)
	}
	local := withoutWSLShare(dir, c.Env.Var("WSL_DISTRO_NAME"))
	// Looking at a share would go to the network, on a transcript's word.
	if filepath.IsAbs(local) && !isShare(local) {
		if resolved, err := filepath.EvalSymlinks(local); err == nil {
			local = resolved
		}
	}
	key := thread.PathKey(local)
	c.projectKeys.Store(dir, key)
	return key
}

// ProjectKey is Catalog.ProjectKey, in the session's catalog.
func (f *Session) ProjectKey(dir string) string { return f.catalog.ProjectKey(dir) }

// SameProject reports whether two paths name one directory.
func (c *Catalog) SameProject(a, b string) bool { return a == b || c.ProjectKey(a) == c.ProjectKey(b) }

// within reports whether a directory is tree or lies below it, by either spelling.
func (c *Catalog) within(dir, tree string) bool {
	return thread.Within(dir, tree) || thread.Within(c.ProjectKey(dir), c.ProjectKey(tree))
}

func isShare(path string) bool { return strings.HasPrefix(path, `\\`) || strings.HasPrefix(path, "//") }

// withoutWSLShare returns the Linux path that a Windows path names in a distribution, or else path.
func withoutWSLShare(path, distribution string) string {
	if distribution == "" || !isShare(path) {
		return path
	}
	share := strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/")[2:], "?/UNC/")
	host, rest, _ := strings.Cut(share, "/")
	name, inside, _ := strings.Cut(rest, "/")
	isWSL := strings.EqualFold(host, "wsl.localhost") || strings.EqualFold(host, "wsl$")
	if isWSL && strings.EqualFold(name, distribution) {
		return "/" + inside
	}
	return path
}
