package outcome

import (
	"path"
	"slices"
	"strings"

	"clew/thread"
	"clew/thread/shell"
)

// A role is the part that a step plays in its script.
type role uint8

const (
	working   role = iota // it does something, and may fail at it
	preparing             // see setup
	probing               // it looks something up or filters, so its output is data and not news
)

// A step is a simple command, with what is known of its program.
type step struct {
	shell.Command
	name     string   // the program, with its subcommand or task: "go test"
	args     []string // what follows the name
	role     role
	kinds    []Kind // the checks that it runs
	family   string
	indirect bool // it is a task or a script, which runs tools that its name does not tell
}

func (s *step) is(kind Kind) bool { return slices.Contains(s.kinds, kind) }

func (s *step) hasOption(list string) bool {
	return slices.ContainsFunc(s.args, func(arg string) bool { return shell.Among(list, arg) })
}

func (s *step) isCheck() bool { return len(s.kinds) > 0 }

// runs reports whether a step does work that is no check.
func (s *step) runs() bool { return s.role == working && !s.isCheck() }

func (s *step) isGit() bool { return strings.HasPrefix(s.name, "git ") }

// listsFiles reports whether a step is a check that names what is wrong, and exits 0 all the same.
func (s *step) listsFiles() bool { return s.family == "go" && s.is(Lint) && s.hasOption("-l") }

// shows reports whether a step prints text that is not its own, such as a file or a log.
func (s *step) shows() bool {
	if s.From != shell.None || s.Captured {
		return false
	}
	program, verb, _ := strings.Cut(s.name, " ")
	return s.role == probing || shell.Among(viewers, program) || shell.Among("logs log show", verb) || s.hasOption("logs")
}

// mostSteps bounds the work, which compares steps in pairs. A longer script is judged by its exit code.
const mostSteps = 300

// parseSteps returns the steps of a script that starts in dir, which may be empty.
func parseSteps(script, dir string) []step {
	commands, _ := shell.Parse(script)
	if len(commands) > mostSteps {
		return nil
	}
	steps := make([]step, len(commands))
	for i, command := range commands {
		command.Dir = thread.Resolve(command.Dir, dir)
		steps[i] = newStep(command)
	}
	return steps
}

func newStep(command shell.Command) step {
	s := step{Command: command, role: preparing}
	words := shell.Unwrap(command.Args)
	if len(words) == 0 {
		return s
	}
	s.name, s.args = shell.Program(words[0]), words[1:]
	if shell.Among(setup, s.name) {
		return s
	}
	s.role = working
	switch {
	case shell.Among(probes, s.name):
		if !s.changesFiles() {
			s.role = probing
		}
	case s.name == "git":
		s.readGit()
	case len(s.args) == 1 && shell.Among("--version version -V", s.args[0]),
		len(s.args) > 0 && shell.Among(lookups, s.name+":"+s.args[0]):
		s.role = probing
	case !s.hasOption("--version --help"):
		s.readTool(words[0])
	}
	if s.Background || s.hasOption(onlyListing) {
		s.kinds = nil
	}
	return s
}

// changesFiles reports whether a program that is mostly a probe is used to write, as in "cat > notes".
func (s *step) changesFiles() bool {
	return s.name == "sed" && s.hasOption("-i") || len(s.Writes) > 0 && s.Writes[0] != "/dev/null" && s.From == shell.None
}

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") }

// placeOptions take a value that says in which part of a repository a tool works.
const placeOptions = "-C --dir --cwd --prefix --filter -F -w --workspace -pl --directory --project"

// leadingOptions take a value, and may come before a subcommand or a task.
const leadingOptions = "-c -f -scheme -project -workspace -destination -configuration -sdk"

// nextOperand returns the index of the first of args that is no option, nor the value of one.
func nextOperand(args []string) int {
	for i := 0; i < len(args); i++ {
		switch {
		case args[i] == "-w" && i == len(args)-2: // to some it is the whole workspace, and takes no value
		case shell.Among(placeOptions, args[i]), shell.Among(leadingOptions, args[i]):
			i++
		case !isOption(args[i]) && !strings.Contains(args[i], "=") && !isNumber(args[i]):
			return i
		}
	}
	return -1
}

// takeOperand moves an argument into the step's name.
func (s *step) takeOperand(at int) {
	s.name += " " + s.args[at]
	s.args = slices.Delete(slices.Clone(s.args), at, at+1)
}

func (s *step) readGit() {
	at := nextOperand(s.args)
	if at < 0 {
		return
	}
	verb := s.args[at]
	s.name, s.args = "git "+verb, s.args[at+1:]
	bare := verb != "stash" && nextOperand(s.args) < 0
	lists := shell.Among("branch remote tag stash worktree", verb) && (bare || s.hasOption("get-url list --list"))
	if lists || shell.Among(gitProbes, verb) && !s.hasOption("--check") {
		s.role = probing
	}
}

func (s *step) readTool(program string) {
	at := nextOperand(s.args)
	if at >= 0 {
		if known := toolsByName()[s.name+":"+s.args[at]]; known != nil {
			s.takeOperand(at)
			s.adopt(known)
			return
		}
	}
	known := toolsByName()[s.name]
	switch {
	case known != nil && known[0].tasks:
		s.family = known[0].family
		s.readTasks()
	case s.adopt(known):
	case shell.Among(interpreters, s.name):
		if at >= 0 && (s.args[at] == "artisan" || path.Ext(s.args[at]) != "" && !s.hasOption("-c -e -p -r -")) {
			program, s.args = s.args[at], s.args[at+1:]
			s.name = shell.Program(program)
			s.readTool(program)
		}
	case strings.HasPrefix(program, "/tmp/"): // an experiment, whatever its name
	case strings.ContainsAny(program, "/.\\"):
		s.readScript()
	case strings.HasSuffix(s.name, "lint"):
		s.kinds = []Kind{Lint}
	case at >= 0 && strings.Trim(s.args[at], lowerCase+"-") == "":
		s.takeOperand(at)
	}
}

// adopt takes on the first of some tools that the step's options fit, and reports whether one did.
func (s *step) adopt(known []*tool) bool {
	for _, t := range known {
		if t.needs == "" || s.hasOption(t.needs) {
			s.family, s.kinds = t.family, []Kind{t.kind}
			return true
		}
	}
	return false
}

// readScript goes by the first word of a script's name, as in "build.js", or the last, as in "run_tests.sh".
func (s *step) readScript() {
	words := nameWords(strings.TrimSuffix(s.name, path.Ext(s.name)))
	if len(words) == 0 || len(words) > 1 && !shell.Among("run test", words[0]) && !shell.Among("test tests", words[len(words)-1]) {
		return
	}
	kind, checks := kindOfName(strings.Join(words, " "))
	s.indirect = checks
	if kind != "" {
		s.kinds = []Kind{kind}
	}
}

// Task runners by how they are called.
const (
	runsByName    = "npm pnpm yarn bun turbo nx lerna deno hatch pdm mise composer"     // "run" comes before the task
	takesMany     = "make gmake mvn mvnw gradle gradlew sbt just task turbo xcodebuild" // every operand is a task
	runsItsOwn    = "go cargo mix swift dotnet dart flutter zig"                        // a subcommand is a tool, not a task
	buildsIfBlank = "make gmake xcodebuild ant"
)

func (s *step) readTasks() {
	runner := s.name
	at := nextOperand(s.args)
	for at >= 0 && shell.Among(runsByName, runner) && shell.Among("run run-script task workspace", s.args[at]) {
		last := at
		if s.args[at] == "workspace" {
			last = min(at+1, len(s.args)-1)
		}
		s.args = slices.Delete(slices.Clone(s.args), at, last+1)
		at = nextOperand(s.args)
	}
	if at < 0 || runner == "make" && s.args[at] == "all" {
		if shell.Among(buildsIfBlank, runner) {
			s.kinds, s.indirect = []Kind{Build}, true
		}
		return
	}
	task := s.args[at]
	if s.family == "js" && task != runner && familyOf(task) == s.family {
		s.name, s.args = task, slices.Delete(slices.Clone(s.args), at, at+1) // "pnpm vitest"
		s.readTool(task)
		return
	}
	for ; at >= 0; at = nextOperand(s.args) {
		task = s.args[at]
		s.takeOperand(at)
		s.addTask(runner, task)
		if !shell.Among(takesMany, runner) {
			break
		}
	}
}

func (s *step) addTask(runner, task string) {
	if s.hasOption(checking) {
		task += " check"
	}
	kind, checks := kindOfName(task)
	if task == "ci" && runner == "npm" && !slices.Contains(s.Args, "run") {
		return // it installs
	}
	s.indirect = s.indirect || checks && (kind == "" || !shell.Among(runsItsOwn, runner))
	if kind != "" && !s.is(kind) {
		s.kinds = append(s.kinds, kind)
	}
}
