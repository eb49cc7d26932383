package outcome

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"clew/thread/shell"
)

// A scope is how much a check looks at.
type scope struct {
	dir     string
	targets []string // files, folders or packages; none for all
	filters []string // names or patterns of tests
	strict  []string // options that make it fail sooner
}

const (
	filterOptions = "-run -k -m -t -g --grep --testNamePattern --test-name-pattern --filter --only --tests --test " +
		"-R -e --example -Dtest -only-testing --select --lib --bin"
	valuedOptions = "--seed -o -count -timeout --timeout -n -j -c --config --tb --reporter --format --output-format " +
		"--maxfail --cov --cov-report -tags --features --target --ext --max-warnings --color --workers -parallel " +
		"-ldflags -D -W -A --manifest-path -scheme -destination -project -configuration --maxWorkers --ignore " +
		"--deselect -coverprofile"
	strictOptions = "--strict --warnings-as-errors -race -Werror --all-targets"
)

func scopeOf(s *step) scope {
	sc := scope{dir: s.Dir}
	for i := 0; i < len(s.args); i++ {
		name, value, attached := strings.Cut(s.args[i], "=")
		takeValue := func() string {
			if !attached && i+1 < len(s.args) && !isOption(s.args[i+1]) {
				i++
				return s.args[i]
			}
			return value
		}
		switch {
		case !isOption(name):
			sc.addTarget(s.args[i])
		case shell.Among(filterOptions, name):
			sc.filters = append(sc.filters, cmp.Or(takeValue(), name))
		case shell.Among("-C --dir --cwd --prefix --directory", name):
			sc.dir = path.Join(sc.dir, takeValue())
		case shell.Among(placeOptions, name) || name == "-p" && !s.is(Test) || name == "-p" && s.family == "rust":
			sc.addTarget(takeValue())
		case shell.Among(valuedOptions, name) || name == "-p":
			takeValue()
		case shell.Among(strictOptions, name):
			sc.strict = append(sc.strict, name)
		}
	}
	if slices.Contains(sc.targets, ".") {
		sc.targets = nil
	}
	if s.family == "go" && !s.indirect && strings.HasPrefix(s.name, "go ") && sc.targets == nil && !s.hasOption("./... ...") {
		sc.filters = append(sc.filters, "this package")
	}
	return sc
}

func (sc *scope) addTarget(arg string) {
	if shell.Among("run discover", arg) || isNumber(arg) || arg == "" {
		return
	}
	arg = strings.NewReplacer("::", "/", ":", "/", `\`, "/").Replace(strings.TrimSuffix(arg, "..."))
	arg, _, _ = strings.Cut(arg, "*")
	sc.targets = append(sc.targets, path.Clean(arg))
}

// includes reports whether a check of this scope looks at all that one of another does.
func (sc *scope) includes(other *scope) bool {
	for _, option := range other.strict {
		if !slices.Contains(sc.strict, option) {
			return false
		}
	}
	for _, filter := range sc.filters {
		if !slices.ContainsFunc(other.filters, func(narrow string) bool { return matchesMore(filter, narrow) }) {
			return false
		}
	}
	if len(sc.targets) == 0 {
		return true
	}
	for _, target := range other.targets {
		if !slices.ContainsFunc(sc.targets, func(wide string) bool { return holds(wide, target) }) {
			return false
		}
	}
	// Naming the usual folder of the sources or the tests is as good as naming none.
	isUsual := func(folder string) bool { return shell.Among("src test tests spec", folder) }
	return len(other.targets) > 0 || slices.ContainsFunc(sc.targets, isUsual)
}

// matchesMore reports whether one pattern picks all the tests that another does.
func matchesMore(wide, narrow string) bool {
	for name := range strings.SplitSeq(narrow, "|") {
		if !slices.ContainsFunc(strings.Split(wide, "|"), func(part string) bool { return strings.Contains(name, part) }) {
			return false
		}
	}
	return true
}

// holds reports whether a path is another or lies above it, if both may be seen from different directories.
func holds(wide, narrow string) bool {
	wide, narrow = "/"+strings.Trim(wide, "/")+"/", "/"+strings.Trim(narrow, "/")+"/"
	return strings.Contains(narrow, wide) || strings.HasSuffix(wide, narrow)
}
