package history

import (
	"path"
	"slices"
	"strings"

	"clew/thread"
	"clew/thread/shell"
)

// An effect is what a shell command may have done to a file, judged by its text. A greater one
// outweighs a lesser.
type effect uint8

const (
	spares  effect = iota // it is known to leave the file alone
	opaque                // it gives no sign of changing the file, but runs a program that could
	removes               // it deletes the file, or moves it away
	changes
)

// Programs, by what they do to the files that they are given.
const (
	wrappers = "sudo env time timeout nohup command exec nice npx bunx uvx"
	lookers  = "cat head tail wc grep egrep rg ls tree stat file diff cmp nl less more bat cut tr od xxd jq du echo printf test [ [[ cd pushd popd pwd" +
		" mkdir touch chmod which type sleep true false date md5sum sha1sum sha256sum shasum realpath basename dirname export set" +
		" read local declare mktemp get-content get-childitem select-string"
	writers    = "tee truncate dd sponge ed ex sd dos2unix unix2dos eval set-content add-content out-file"
	runners    = "python python3 node deno bun ruby php perl sh bash zsh source . tsx"
	checkers   = "go pytest mypy ruff eslint tsc jest vitest shellcheck gofmt prettier cargo gcc cc clang javac"
	checkVerbs = "test check lint credo dialyzer"
	formatters = "black isort rustfmt patch tar unzip"
	gitRewrite = "pull merge rebase cherry-pick revert apply am bisect"
)

// languageOf returns the only extension that a tool rewrites, or "".
func languageOf(program string) string {
	switch {
	case among("go gofmt goimports gofumpt golangci-lint", program):
		return ".go"
	case among("cargo rustfmt", program):
		return ".rs"
	case among("black isort ruff", program):
		return ".py"
	}
	return ""
}

// managersOf returns the programs that rewrite a file of this name without being given it.
func managersOf(name string) string {
	switch {
	case among("go.mod go.sum", name):
		return "go"
	case among("package.json package-lock.json yarn.lock pnpm-lock.yaml", name):
		return "npm pnpm yarn bun"
	case among("cargo.toml cargo.lock", name):
		return "cargo"
	case among("pyproject.toml uv.lock poetry.lock", name):
		return "uv poetry"
	}
	return ""
}

// judge returns the effect of a script. One that ran outside the file's project counts only if it
// names the file's directory.
func (s targetFile) judge(script *script, inProject bool) (worst effect) {
	if !inProject && !s.isReachedFromElsewhere(script.text) {
		return spares
	}
	if !script.parsed && s.isMentionedIn(script.text) && strings.Contains(script.text, ">") {
		return changes
	}
	for _, command := range script.commands {
		s.dir = command.Dir
		if slices.ContainsFunc(command.Writes, s.mayBeNamedBy) {
			return changes
		}
		worst = max(worst, s.judgeCommand(command.Args, command.Input))
	}
	return worst
}

func (s targetFile) isReachedFromElsewhere(text string) bool {
	mayName := strings.Contains(text, s.name) || strings.ContainsAny(text, "*{$")
	return mayName && strings.Contains(text, path.Base(path.Dir(s.path))) && (strings.Contains(text, s.name) || strings.Contains(text, path.Dir(s.path)))
}

// judgeCommand is given a command's words and its here-document.
func (s targetFile) judgeCommand(words []string, input string) effect {
	for len(words) > 0 && (among(wrappers, words[0]) || strings.Contains(words[0], "=") && !s.isNamedBy(words[0]) || isWrapperArgument(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return spares
	}
	words = shell.Unwrap(words)
	program, args := shell.Program(words[0]), words[1:]
	inner := slices.IndexFunc(args, func(arg string) bool { return among("-exec -execdir -c -lc", arg) })
	switch {
	case among(lookers, program):
		return spares
	case program == "xargs":
		return s.judgeCommand(append(operandsFrom(args), unknown), "")
	case program == "find":
		return s.judgeFind(args, inner)
	case among("sh bash zsh", program) && inner >= 0:
		return s.judge(parseScript(strings.Join(args[inner+1:], " ")), true)
	case among("sh bash zsh", program) && input != "":
		return s.judge(parseScript(input), true)
	case program == "eval" && !slices.Contains(args, unknown):
		return s.judge(parseScript(strings.Join(args, " ")), true)
	case program == "git":
		return s.judgeGit(args)
	case program == "gh":
		return when(len(args) > 1 && among("checkout sync merge", args[1]) && s.isBelowCommand(), changes)
	case program == "clew":
		return when(has(args, "-o --output") && slices.ContainsFunc(args, s.mayBeNamedBy), changes)
	case among("rm unlink trash del remove-item mv cp rsync install ln", program):
		return s.judgeTransfer(program, args)
	case among("sed gsed awk gawk perl ruby", program) && slices.ContainsFunc(args, isInPlace), among(writers, program):
		return when(slices.ContainsFunc(args, s.mayBeNamedBy), changes)
	case among("awk gawk mawk", program):
		return when(slices.ContainsFunc(awkTargets(strings.Join(args, "\n")), s.mayBeNamedBy), changes)
	case program == "sed":
		return when(slices.ContainsFunc(args, s.isWrittenBySed), changes)
	case among(runners, program) && (s.isMentionedIn(input) || writesUnknownFiles(input+strings.Join(args, " "))):
		return changes
	}
	reached := s.isRewrittenBy(program, args) || s.isGivenTo(words[0], program, args) || s.isOutputOf(args)
	return max(opaque, when(reached, changes))
}

// judgeFind is given the index of -exec, or -1. A file that no -name fits is not found.
func (s targetFile) judgeFind(args []string, exec int) effect {
	starts := args
	if first := slices.IndexFunc(args, isOption); first >= 0 {
		starts = args[:first]
	}
	if len(starts) > 0 && !slices.ContainsFunc(starts, s.isCoveredBy) {
		return spares
	}
	if name := slices.Index(args, "-name"); name >= 0 && name+1 < len(args) && !has(args, "-o -or -not !") && !s.isCoveredBy(args[name+1]) {
		return spares
	}
	if exec >= 0 {
		return s.judgeCommand(append(slices.Clone(args[exec+1:]), unknown), "")
	}
	return when(has(args, "-delete"), removes)
}

// isWrittenBySed reports whether a program for sed has a "w" command for the file.
func (s targetFile) isWrittenBySed(program string) bool {
	_, target, found := strings.Cut(program, "w ")
	return found && s.mayBeNamedBy(strings.TrimSpace(target))
}

// isOutputOf reports whether a command is told to write its output where the file may be.
func (s targetFile) isOutputOf(args []string) bool {
	at := slices.IndexFunc(args, func(arg string) bool { return among("-o --output --out --outfile", arg) })
	return at >= 0 && at+1 < len(args) && s.mayBeNamedBy(args[at+1])
}

func among(list, word string) bool { return shell.Among(list, word) }

func when(condition bool, e effect) effect {
	if condition {
		return e
	}
	return spares
}

func has(args []string, list string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return among(list, arg) })
}

// isWrapperArgument reports whether a word is such as "-n" or "30s", and so no program.
func isWrapperArgument(word string) bool {
	return isOption(word) || strings.Trim(word, "0123456789sm") == ""
}

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") }

func isInPlace(arg string) bool {
	short, _, _ := strings.Cut(arg, ".")
	return strings.HasPrefix(arg, "--in-place") || isOption(arg) && !strings.HasPrefix(arg, "--") && strings.Contains(short, "i")
}

func operandsFrom(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "{}" || isOption(arg) && !isInPlace(arg) })
}

func operands(args []string) []string { return slices.DeleteFunc(slices.Clone(args), isOption) }

// isRewrittenBy reports whether a formatter, a patcher or a package manager may reach the file.
func (s targetFile) isRewrittenBy(program string, args []string) bool {
	if among(managersOf(s.name), program) && s.isBelowCommand() && !has(args, "tool -g --global") &&
		(len(args) == 0 || has(args, "mod get add install i remove uninstall update upgrade lock sync version")) {
		return true
	}
	language := languageOf(program)
	rewrites := among(formatters, program) || has(args, "fmt format fix generate lint:fix --fix --write") || language != "" && has(args, "-w")
	if !rewrites || has(args, "--check --check-formatted --verify-no-changes --diff --dry-run") || language != "" && path.Ext(s.name) != language {
		return false
	}
	// Given single files, it leaves the others alone. A patch or an archive is no such file.
	files := slices.DeleteFunc(operands(args), func(arg string) bool { return len(path.Ext(arg)) < 2 && !strings.Contains(arg, "/") })
	everywhere := len(files) == 0 || among("patch tar unzip", program)
	return everywhere && s.isBelowCommand() || slices.ContainsFunc(operands(args), s.isCoveredBy)
}

// isGivenTo reports whether a command names the file other than to run or check it.
func (s targetFile) isGivenTo(first, program string, args []string) bool {
	if (among(checkers, program) || has(args, "pytest unittest py_compile") || len(args) > 0 && among(checkVerbs, args[0])) && !has(args, "-o") {
		return false
	}
	if script := slices.IndexFunc(args, func(arg string) bool { return !isOption(arg) }); among(runners, program) && script >= 0 && isPlainPath(args[script]) {
		args = args[script+1:]
	}
	if !among(runners, program) {
		args = withoutProse(args)
	}
	return slices.ContainsFunc(args, s.isNamedBy) || !strings.HasPrefix(first, "./") && s.isNamedBy(first)
}

// withoutProse drops the messages and descriptions among a command's arguments.
func withoutProse(args []string) (kept []string) {
	const options = "-m -d -t --message --title --body --description --notes --note --reason --summary --comment --design"
	for i, arg := range args {
		option, _, _ := strings.Cut(arg, "=")
		isProse := among(options, option) || i > 0 && among(options, args[i-1])
		if !isProse || !strings.ContainsAny(arg, " \n") {
			kept = append(kept, arg)
		}
	}
	return kept
}

func (s targetFile) judgeTransfer(program string, args []string) effect {
	sources := operands(args)
	if among("mv cp rsync install ln", program) && len(sources) > 1 {
		target := sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		arrives := func(source string) bool {
			return s.isNamedBy(thread.Base(source)) || len(path.Ext(source)) < 2 // a file of its name, or a directory
		}
		if s.mayBeNamedBy(target) || s.isCoveredBy(target) && slices.ContainsFunc(sources, arrives) {
			return changes
		}
	}
	return when(!among("cp rsync install ln", program) && slices.ContainsFunc(sources, s.isCoveredBy), removes)
}

func (s targetFile) judgeGit(args []string) effect {
	for len(args) > 1 && isOption(args[0]) {
		if args[0] == "-c" { // -c or -C, since the words are in lower case
			args = args[1:]
			if thread.IsAbs(args[0]) && isPlainPath(args[0]) {
				s.dir = args[0]
			}
		}
		args = args[1:]
	}
	// git reaches its whole repository from any directory in it.
	if len(args) == 0 || s.dir != "" && !thread.Within(s.path, repositoryOf(s.dir)) {
		return spares
	}
	verb, args := args[0], args[1:]
	switch paths := slices.Index(args, "--"); {
	case verb == "rm" && !has(args, "--cached"), verb == "mv":
		return s.judgeTransfer(verb, args)
	case verb == "clean":
		return when(!has(args, "-n --dry-run"), removes)
	case verb == "restore":
		return when((!has(args, "--staged") || has(args, "--worktree")) && slices.ContainsFunc(args, s.isCoveredBy), changes)
	case verb == "checkout" && paths >= 0:
		return when(slices.ContainsFunc(args[paths+1:], s.isCoveredBy), changes)
	case verb == "checkout", verb == "switch":
		return when(!has(args, "-b -c") || len(operands(args)) > 1, changes)
	case verb == "reset":
		return when(has(args, "--hard --merge --keep"), changes)
	case verb == "stash":
		return when(!has(args, "list show drop clear"), changes)
	}
	return when(among(gitRewrite, verb), changes)
}

// repositoryOf guesses the widest folder that can be the repository of a directory: its first two elements.
func repositoryOf(dir string) string {
	elements := strings.SplitN(dir, "/", 4)
	return strings.Join(elements[:min(len(elements), 3)], "/")
}
