package history

import (
	"path"
	"slices"
	"strings"

	"clew/thread"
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
	wrappers = " sudo env time timeout nohup command exec nice npx bunx uvx if then elif else do while ! { "
	lookers  = " cat head tail wc grep egrep rg ls tree stat file diff cmp nl less more bat cut tr od xxd jq du echo printf test [ [[ cd pushd popd pwd" +
		" mkdir touch chmod which type sleep true false date md5sum sha1sum sha256sum shasum realpath basename dirname export set fi done }" +
		" get-content get-childitem select-string "
	runners    = " python python3 node deno bun ruby php perl sh bash zsh source . tsx "
	checkers   = " go pytest mypy ruff eslint tsc jest vitest shellcheck gofmt prettier cargo gcc cc clang javac "
	formatters = " black isort rustfmt patch tar unzip "
	gitRewrite = " pull merge rebase cherry-pick revert apply am bisect "
)

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// languageOf returns the only extension that a tool rewrites, or "".
func languageOf(program string) string {
	switch {
	case among(" go gofmt goimports gofumpt golangci-lint ", program):
		return ".go"
	case among(" cargo rustfmt ", program):
		return ".rs"
	case among(" black isort ruff ", program):
		return ".py"
	}
	return ""
}

// managersOf returns the programs that rewrite a file of this name without being given it.
func managersOf(name string) string {
	switch {
	case among(" go.mod go.sum ", name):
		return " go "
	case among(" package.json package-lock.json yarn.lock pnpm-lock.yaml ", name):
		return " npm pnpm yarn bun "
	case among(" cargo.toml cargo.lock ", name):
		return " cargo "
	case among(" pyproject.toml uv.lock poetry.lock ", name):
		return " uv poetry "
	}
	return ""
}

// judge returns the effect of a script. One that ran outside the file's project counts only if it
// names the file's directory.
func (s targetFile) judge(script string, inProject bool) (worst effect) {
	script = strings.ToLower(script)
	if !inProject && (!strings.Contains(script, s.name) || !strings.Contains(script, path.Base(path.Dir(s.path)))) {
		return spares
	}
	for _, command := range splitScript(script) {
		if slices.ContainsFunc(command.targets, s.isNamedBy) {
			return changes
		}
		worst = max(worst, s.judgeCommand(command.words))
	}
	return worst
}

// unknownFiles stands for the arguments that xargs or find supply.
const unknownFiles = "*"

func (s targetFile) judgeCommand(words []string) effect {
	for len(words) > 0 && (among(wrappers, words[0]) || strings.Contains(words[0], "=") && !s.isNamedBy(words[0]) || isWrapperArgument(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return spares
	}
	program, args := strings.TrimSuffix(thread.Base(words[0]), ".exe"), words[1:]
	switch inner := slices.IndexFunc(args, func(arg string) bool { return among(" -exec -execdir -c -lc ", arg) }); {
	case among(lookers, program):
		return spares
	case program == "xargs":
		return s.judgeCommand(append(operandsFrom(args), unknownFiles))
	case program == "find" && inner >= 0:
		return s.judgeCommand(append(slices.Clone(args[inner+1:]), unknownFiles))
	case program == "find":
		return when(has(args, " -delete "), removes)
	case among(" sh bash zsh ", program) && inner >= 0:
		return s.judge(strings.Join(args[inner+1:], " "), true)
	case program == "git":
		return s.judgeGit(args)
	case program == "clew":
		return when(has(args, " -o --output ") && slices.ContainsFunc(args, s.isNamedBy), changes)
	case among(" rm unlink trash del remove-item mv cp rsync ", program):
		return s.judgeTransfer(program, args)
	case among(" sed awk perl ", program) && slices.ContainsFunc(args, isInPlace):
		return when(slices.ContainsFunc(args, s.mayBeNamedBy), changes)
	case among(" sed awk ", program):
		return spares
	}
	return max(opaque, when(s.isRewrittenBy(program, args) || s.isGivenTo(words[0], program, args), changes))
}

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
	if among(managersOf(s.name), program) && (len(args) == 0 || has(args, " mod get add install i remove uninstall update upgrade lock sync version ")) {
		return true
	}
	language := languageOf(program)
	rewrites := among(formatters, program) || has(args, " fmt format fix generate lint:fix --fix --write ") || language != "" && has(args, " -w ")
	if !rewrites || has(args, " --check --diff --dry-run ") || language != "" && path.Ext(s.name) != language {
		return false
	}
	// Given single files, it leaves the others alone. A patch or an archive is no such file.
	files := slices.DeleteFunc(operands(args), func(arg string) bool { return len(path.Ext(arg)) < 2 })
	return len(files) == 0 || among(" patch tar unzip ", program) || slices.ContainsFunc(operands(args), s.isCoveredBy)
}

// isGivenTo reports whether a command names the file other than to run or check it.
func (s targetFile) isGivenTo(first, program string, args []string) bool {
	if (among(checkers, program) || has(args, " pytest unittest py_compile ")) && !has(args, " -o ") {
		return false
	}
	if script := slices.IndexFunc(args, func(arg string) bool { return !isOption(arg) }); among(runners, program) && script >= 0 && isPlainPath(args[script]) {
		args = args[script+1:]
	}
	return slices.ContainsFunc(args, s.isNamedBy) || !strings.HasPrefix(first, "./") && s.isNamedBy(first)
}

func (s targetFile) judgeTransfer(program string, args []string) effect {
	sources := operands(args)
	if among(" mv cp rsync ", program) && len(sources) > 1 {
		target := sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		arrives := func(source string) bool {
			return s.isNamedBy(thread.Base(source)) || len(path.Ext(source)) < 2 // a file of its name, or a directory
		}
		if s.mayBeNamedBy(target) || s.isCoveredBy(target) && slices.ContainsFunc(sources, arrives) {
			return changes
		}
	}
	return when(!among(" cp rsync ", program) && slices.ContainsFunc(sources, s.isCoveredBy), removes)
}

func (s targetFile) judgeGit(args []string) effect {
	for len(args) > 1 && isOption(args[0]) {
		if args[0] == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return spares
	}
	verb, args := args[0], args[1:]
	switch paths := slices.Index(args, "--"); {
	case verb == "rm" && !has(args, " --cached "), verb == "mv":
		return s.judgeTransfer(verb, args)
	case verb == "clean":
		return when(!has(args, " -n --dry-run "), removes)
	case verb == "restore":
		return when((!has(args, " --staged ") || has(args, " --worktree ")) && slices.ContainsFunc(args, s.isCoveredBy), changes)
	case verb == "checkout" && paths >= 0:
		return when(slices.ContainsFunc(args[paths+1:], s.isCoveredBy), changes)
	case verb == "checkout", verb == "switch":
		return when(!has(args, " -b -c ") || len(operands(args)) > 1, changes)
	case verb == "reset":
		return when(has(args, " --hard --merge --keep "), changes)
	case verb == "stash":
		return when(!has(args, " list show drop clear "), changes)
	}
	return when(among(gitRewrite, verb), changes)
}
