package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
	"sync"

	"clew/reader"
	"clew/reader/kit"
)

const projectRootFile = ".project_root"

// unwanted stands for the directory in a description that needs none, and spares the search for it.
const unwanted = "-"

// projectDir returns tmp/PROJECT, if the file is where the client put it.
func projectDir(s *kit.Session) string {
	chats := filepath.Dir(s.Path)
	if filepath.Base(chats) != "chats" && fileOf(s).subagent {
		chats = filepath.Dir(chats)
	}
	return filepath.Dir(chats)
}

// setProjects gives each session the directory that the store records for any of its files.
func setProjects(sessions []*kit.Session, root string, warn reader.Warn) {
	index := sync.OnceValue(func() map[string]string { return readIndex(root, warn) })
	byFolder := map[string]string{}
	for _, s := range sessions {
		for _, each := range append([]*kit.Session{s}, fileOf(s).twins...) {
			folder := projectDir(each)
			if _, read := byFolder[folder]; !read {
				byFolder[folder] = readProjectRoot(folder, warn)
			}
			s.Known.Project = cmp.Or(s.Known.Project, byFolder[folder])
		}
		if s.Known.Project == "" {
			s.Known.Project = cmp.Or(index()[fileOf(s).projectHash], index()[filepath.Base(projectDir(s))])
		}
	}
}

// readIndex returns the directories that a store knows, by the name of their folder and by their hash.
func readIndex(root string, warn reader.Warn) map[string]string {
	known := map[string]string{}
	index, _ := kit.Sidecar(filepath.Join(root, "projects.json"), warn)
	for dir, folder := range index.Get("projects").ForEach {
		known[folder.Str], known[hashOf(dir.Str)] = dir.Str, dir.Str
	}
	for _, folder := range kit.ReadDir(filepath.Join(root, "tmp"), reader.Ignore) {
		if dir := readProjectRoot(filepath.Join(root, "tmp", folder.Name()), reader.Ignore); dir != "" {
			known[hashOf(dir)] = dir
		}
	}
	delete(known, "")
	return known
}

func readProjectRoot(projectDir string, warn reader.Warn) string {
	content, _ := kit.SidecarText(filepath.Join(projectDir, projectRootFile), warn)
	return strings.TrimSpace(string(content))
}

func hashOf(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:])
}

// projectInCall returns the folder above a path of a call that the hash proves to be the session's, or "".
func projectInCall(call kit.Value, hash string) string {
	const longestPath = 4096
	args := call.Get("args")
	for _, value := range [...]kit.Value{
		args.Get("file_path"), args.Get("absolute_path"), args.Get("dir_path"), args.Get("path"),
		call.Get("resultDisplay", "filePath"),
	} {
		for path := value.Str(); path != "" && len(path) <= longestPath; {
			if hashOf(path) == hash {
				return path
			}
			path = path[:max(strings.LastIndexAny(path, `/\`), 0)]
		}
	}
	return ""
}
