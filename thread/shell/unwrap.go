package shell

import (
	"slices"
	"strings"
)

// A wrapper is a program that runs the command in its arguments.
type wrapper struct {
	program  string
	verb     string // the subcommand that does so, if it has others
	valued   string // its options that take a value
	operands int    // those that come before the command
}

var wrappers = [...]wrapper{
	{program: "sudo", valued: "-u -g"},
	{program: "env", valued: "-u -C"},
	{program: "time", valued: "-f -o"},
	{program: "timeout", valued: "-s -k", operands: 1},
	{program: "gtimeout", valued: "-s -k", operands: 1},
	{program: "nice", valued: "-n"},
	{program: "nohup"},
	{program: "exec"},
	{program: "stdbuf"},
	{program: "xcrun", valued: "--sdk"},
	{program: "xvfb-run"},
	{program: "cross-env"},
	{program: "dotenv", valued: "-e -f"},
	{program: "npx", valued: "-p --package --prefix -w"},
	{program: "bunx"},
	{program: "uvx", valued: "--from --with --python -p"},
	{program: "uv", verb: "run", valued: "--with --python -p --project --directory --extra --group --package --env-file"},
	{program: "poetry", verb: "run"},
	{program: "pipenv", verb: "run"},
	{program: "pipx", verb: "run"},
	{program: "conda", verb: "run", valued: "-n -p --name"},
	{program: "coverage", verb: "run", valued: "--source"},
	{program: "bundle", verb: "exec"},
	{program: "npm", verb: "exec", valued: "-w --workspace --prefix"},
	{program: "pnpm", verb: "exec", valued: "--filter -F -C --dir"},
	{program: "pnpm", verb: "dlx"},
	{program: "yarn", verb: "exec"},
	{program: "yarn", verb: "dlx"},
	{program: "bun", verb: "x"},
	{program: "go", verb: "tool"},
	{program: "mise", verb: "exec"},
	{program: "direnv", verb: "exec", operands: 1},
	{program: "docker", verb: "exec", valued: "-e -w -u", operands: 1},
	{program: "docker", verb: "compose"},
	{program: "docker-compose", verb: "exec", valued: "-e -w -u -f", operands: 1},
	{program: "docker-compose", verb: "run", valued: "-e -w -u -f -v", operands: 1},
}

// Program returns the name of the program at a path: "pytest" for ".venv/bin/pytest.exe".
func Program(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	for _, extension := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	if version, ok := strings.CutPrefix(name, "python"); ok && strings.Trim(version, "0123456789.") == "" {
		return "python"
	}
	if at := strings.IndexByte(name, '@'); at > 0 {
		return name[:at]
	}
	return name
}

// Unwrap returns the command that args runs in the end, without "sudo", "timeout 60", "npx",
// "uv run", "python -m" and their like before it. It does not change args.
func Unwrap(args []string) []string {
	for len(args) > 1 {
		inner := unwrapOnce(args)
		if len(inner) == 0 {
			break
		}
		args = inner
	}
	return args
}

func unwrapOnce(args []string) []string {
	program := Program(args[0])
	if program == "python" || program == "py" {
		if at := slices.Index(args, "-m"); at > 0 && len(skipOptions(args[1:at], "-W -X")) == 0 {
			return args[at+1:]
		}
	}
	for i := range wrappers {
		w := &wrappers[i]
		if w.program != program {
			continue
		}
		rest := skipOptions(args[1:], w.valued)
		if w.verb != "" {
			if len(rest) == 0 || rest[0] != w.verb {
				continue
			}
			if w.verb == "compose" {
				return append([]string{"docker-compose"}, rest[1:]...)
			}
			rest = skipOptions(rest[1:], w.valued)
		}
		return rest[min(w.operands, len(rest)):]
	}
	return nil
}

// skipOptions drops the options and assignments that args begins with.
func skipOptions(args []string, valued string) []string {
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=")) {
		if len(args) > 1 && Among(valued, args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// Among reports whether word is one of the words of list, which single spaces separate.
func Among(list, word string) bool {
	for from := 0; word != ""; from++ {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		from += at
		if end := from + len(word); (from == 0 || list[from-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}
