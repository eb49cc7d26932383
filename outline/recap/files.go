package recap

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"clew/outline"
	"clew/outline/outcome"
	"clew/thread"
	"clew/thread/shell"
)

// A changedFile is a file with its latest change.
type changedFile struct {
	path    string
	op      thread.FileOp
	ref     int
	earlier []int
	commit  *outcome.Call // the first that holds its latest change
	scratch bool          // it lies where no repository is kept, or a command has removed it
}

func (s *survey) takeChange(ref int, op thread.FileOp) {
	if newer := s.changed[op.Path]; newer != nil {
		if ref != newer.ref && !slices.Contains(newer.earlier[max(len(newer.earlier)-1, 0):], ref) {
			newer.earlier = append(newer.earlier, ref)
		}
		return
	}
	file := &changedFile{path: cmp.Or(op.MovedTo, op.Path), ref: ref, op: thread.FileOp{Op: op.Op, Path: op.Path, MovedTo: op.MovedTo}}
	file.scratch = !thread.Within(file.path, s.dirs.Project) && isScratch(file.path)
	s.changed[op.Path] = file
	s.files = append(s.files, file)
}

// isScratch reports whether a path is in a temporary folder, or in a hidden one such as a client's own.
func isScratch(file string) bool {
	key := thread.PathKey(file)
	hidden := strings.Contains(key, "/.") && !strings.Contains(key, "/worktrees/")
	return hidden || strings.Contains(key, "/tmp/") || strings.Contains(key, "/var/folders/") || strings.Contains(key, "/temp/")
}

// editedSince counts the files that were changed after an event.
func (s *survey) editedSince(ref int) (n int) {
	for _, file := range s.files {
		if file.ref > ref && !file.scratch {
			n++
		}
	}
	return n
}

// assignCommits gives each file the first commit after its latest change that may hold it. A commit
// for which only some paths were staged holds only those.
func (s *survey) assignCommits() {
	var staged []string
	for i := range s.report.Calls {
		call := &s.report.Calls[i]
		staged = append(staged, stagedBy(call.Command)...)
		s.takeRemovals(call)
		if len(call.Commits) == 0 {
			continue
		}
		for _, file := range s.files {
			covers := func(spec string) bool { return isInPathspec(file.path, spec) }
			if file.commit == nil && file.ref <= call.Ref && !file.scratch && (staged == nil || slices.ContainsFunc(staged, covers)) {
				file.commit = call
			}
		}
		staged = nil
	}
}

// takeRemovals marks the files that a command removed or moved away before any commit held them.
func (s *survey) takeRemovals(call *outcome.Call) {
	if call.Status != outcome.Passed || !strings.Contains(call.Command, "rm ") && !strings.Contains(call.Command, "mv ") {
		return
	}
	commands, _ := shell.Parse(call.Command)
	for _, command := range commands {
		if len(command.Args) < 2 || !shell.Among("rm mv", command.Args[0]) {
			continue
		}
		gone := command.Args[1:]
		if command.Args[0] == "mv" {
			gone = gone[:len(gone)-1]
		}
		for _, file := range s.files {
			isFile := func(arg string) bool {
				return strings.HasSuffix(file.path, "/"+strings.TrimLeft(arg, "./")) || file.path == arg
			}
			if file.ref < call.Ref && file.op.Op == thread.OpWrite && slices.ContainsFunc(gone, isFile) {
				file.scratch = true
			}
		}
	}
}

// stagedBy returns the pathspecs that a command stages, with "." for everything.
func stagedBy(command string) (specs []string) {
	for _, args := range gitCommands(command) {
		for _, arg := range args[1:] {
			all := arg == "--all" || !strings.HasPrefix(arg, "--") && strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "aAu")
			switch {
			case all && (args[0] == "add" || args[0] == "commit"):
				specs = append(specs, ".")
			case !strings.HasPrefix(arg, "-") && shell.Among("add rm mv", args[0]):
				specs = append(specs, arg)
			}
		}
	}
	return specs
}

// gitCommands returns the words of each git command of a script, from the subcommand on.
func gitCommands(script string) (all [][]string) {
	if !strings.Contains(script, "git") {
		return nil
	}
	commands, _ := shell.Parse(script)
	for _, command := range commands {
		args := shell.Unwrap(command.Args)
		if len(args) < 2 || shell.Program(args[0]) != "git" {
			continue
		}
		args = args[1:]
		for len(args) > 2 && strings.EqualFold(args[0], "-c") {
			args = args[2:]
		}
		all = append(all, args)
	}
	return all
}

// isInPathspec goes by the end of the path, since the directory that git ran in is not recorded.
func isInPathspec(file, spec string) bool {
	spec = strings.TrimPrefix(path.Clean(spec), "../")
	if spec == "." || spec == ".." || strings.ContainsAny(spec, "*$`{") {
		return true
	}
	return strings.Contains(thread.PathKey(file)+"/", "/"+strings.TrimPrefix(spec, "/")+"/")
}

// fileItems lists the files that no commit holds, and then each commit with its files, newest first.
func (s *survey) fileItems() (items []*candidate) {
	const mostNames = 5
	held := map[*outcome.Call][]string{}
	for _, file := range s.files {
		if file.commit != nil {
			held[file.commit] = append(held[file.commit], thread.Base(file.path))
			continue
		}
		label := string(file.op.Op) + " " + s.dirs.Short(file.op.Path)
		if file.op.MovedTo != "" {
			label += " → " + s.dirs.Short(file.op.MovedTo)
		}
		items = append(items, known(Item{Ref: file.ref, Label: thread.OneLine(label, outline.PreviewLength), Earlier: file.earlier}))
	}
	for i := len(s.report.Calls) - 1; i >= 0; i-- {
		call := &s.report.Calls[i]
		for j, commit := range slices.Backward(call.Commits) {
			item := Item{Ref: call.Ref, Label: thread.JoinNonEmpty(" ", "commit", commit.Hash, thread.OneLine(commit.Subject, labelLength/2))}
			if names := held[call]; j == len(call.Commits)-1 && len(names) > mostNames {
				item.Outcome = strings.Join(names[:mostNames], ", ") + " and " + thread.Plural(len(names)-mostNames, "other file")
			} else if j == len(call.Commits)-1 {
				item.Outcome = strings.Join(names, ", ")
			}
			items = append(items, known(item))
		}
	}
	return items
}
