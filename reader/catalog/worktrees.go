package catalog

import (
	"os"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// RepoTrees returns the working trees of the git repository that holds dir, as git's own files
// name them. Outside a repository, or if it is gone, it returns dir alone.
func RepoTrees(dir string) []string {
	for top := dir; ; top = filepath.Dir(top) {
		gitDir := filepath.Join(top, ".git")
		if info, err := os.Stat(gitDir); err == nil {
			if !info.IsDir() {
				own := pointedPath(gitDir, "gitdir:")
				gitDir = pointedPath(filepath.Join(own, "commondir"), "")
			}
			return append(Spellings(top), linkedTrees(gitDir)...)
		}
		if top == filepath.Dir(top) {
			return []string{dir}
		}
	}
}

func linkedTrees(gitDir string) (trees []string) {
	if gitDir == "" {
		return nil
	}
	if filepath.Base(gitDir) == ".git" {
		trees = append(trees, filepath.Dir(gitDir))
	}
	for _, entry := range kit.ReadDir(filepath.Join(gitDir, "worktrees"), reader.Ignore) {
		if link := pointedPath(filepath.Join(gitDir, "worktrees", entry.Name(), "gitdir"), ""); link != "" {
			trees = append(trees, filepath.Dir(link))
		}
	}
	return trees
}

// pointedPath returns the path that one of git's one-line files holds after a prefix, or "".
func pointedPath(file, prefix string) string {
	content, err := jsonl.ReadAll(file)
	if err != nil {
		return ""
	}
	return thread.Resolve(strings.TrimSpace(strings.TrimPrefix(string(content), prefix)), filepath.Dir(file))
}
