package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
)

const projectRootFile = ".project_root"

// projects gives the directories that a store knows, by the name of their folder and by their hash.
type projects func() map[string]string

func newProjects(root string, warn reader.Warn) projects {
	return sync.OnceValue(func() map[string]string {
		known := map[string]string{}
		index, _ := kit.Sidecar(filepath.Join(root, "projects.json"), warn)
		index.Get("projects").ForEach(func(dir, folder gjson.Result) bool {
			known[folder.Str], known[hashOf(dir.Str)] = dir.Str, dir.Str
			return true
		})
		for _, folder := range kit.ReadDir(filepath.Join(root, "tmp"), reader.Ignore) {
			if dir := readProjectRoot(filepath.Join(root, "tmp", folder.Name()), reader.Ignore); dir != "" {
				known[hashOf(dir)] = dir
			}
		}
		delete(known, "")
		return known
	})
}

func readProjectRoot(projectDir string, warn reader.Warn) string {
	content, _ := kit.SidecarText(filepath.Join(projectDir, projectRootFile), warn)
	return strings.TrimSpace(string(content))
}

func hashOf(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:])
}

// ancestorWithHash returns the folder above a path that the hash proves to be the session's, or "".
func ancestorWithHash(path, hash string) string {
	const longestPath = 4096
	for path != "" && len(path) <= longestPath {
		if hashOf(path) == hash {
			return strings.Clone(path)
		}
		path = path[:max(strings.LastIndexAny(path, `/\`), 0)]
	}
	return ""
}
