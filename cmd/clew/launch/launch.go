// Package launch turns the templates of a reader.Launch into commands, and starts them. A command
// is an argument list, never a line for a shell, and no value in it can pass for an option.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"clew/format"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// Options says how a session is to be reopened.
type Options struct {
	Fork bool   // open a copy
	With string // the program, where several share the store; by default the first that is installed
}

// A template is one of the forms of a reader.Launch.
type template struct {
	args     []string
	dir      string // empty for the session's own
	verified bool
}

func resuming(launch reader.Launch) template {
	return template{launch.Resume, launch.ResumeDir, launch.ResumeVerified}
}

func forking(launch reader.Launch) template {
	return template{launch.Fork, launch.ResumeDir, launch.ForkVerified}
}

func starting(launch reader.Launch) template {
	return template{launch.Start, launch.StartDir, launch.StartVerified}
}

// Resume returns the command that reopens a session. Where there is none, the error points to handoff.
func Resume(owner *catalog.Session, session *thread.Session, options Options) (thread.Command, error) {
	launches := launchesFor(owner)
	if options.With != "" && len(launches) > 0 {
		at := slices.IndexFunc(launches, func(launch reader.Launch) bool { return launch.Program == options.With })
		if at < 0 {
			const wrongProgram = "%q does not open %s sessions; --with takes %s"
			return thread.Command{}, fmt.Errorf(wrongProgram, options.With, session.Source, programs(launches))
		}
		launches = launches[at : at+1]
	}
	form := resuming
	if options.Fork {
		form = forking
	}
	var reason string
	switch chosen := preferInstalled(launches, form); {
	case session.Archived:
		reason = fmt.Sprintf("session %s is only in clew's archive, where %s cannot reopen it; "+
			"`clew archive --unpack %[1]s --output restored` prints the command that puts it back, or", session.HexID, session.Source)
	case chosen.args != nil:
		return chosen.reopen(owner, session)
	case options.Fork:
		reason = fmt.Sprintf("no command is known that forks this %s session; leave out --fork, or", session.Source)
	default:
		reason = fmt.Sprintf("no command is known that reopens this %s session;", session.Source)
	}
	return thread.Command{}, fmt.Errorf("%s `clew handoff %s --to AGENT` starts an agent with its recap", reason, session.HexID)
}

// reopen fills a template for a session, in the profile that holds it.
func (t template) reopen(owner *catalog.Session, session *thread.Session) (thread.Command, error) {
	command, err := t.fill(session, "")
	command.Env = owner.ProfileEnv()
	return command, err
}

// Usual returns the command that reopens a session in its usual program, or nil. It does no I/O.
func Usual(owner *catalog.Session, session *thread.Session) *thread.Command {
	for _, launch := range launchesFor(owner) {
		if len(launch.Resume) > 0 && !session.Archived {
			if command, err := resuming(launch).reopen(owner, session); err == nil {
				return &command
			}
		}
	}
	return nil
}

// launchesFor returns the launches that may reopen a session.
func launchesFor(owner *catalog.Session) []reader.Launch {
	client := owner.Source.Client()
	if client.Resumable != nil && owner.Archived == nil && !client.Resumable(owner.SourceHandle()) {
		return nil
	}
	return client.Launches
}

// An Agent is a program that can be started with a prompt.
type Agent struct{ start template }

// Agents returns the programs of the sources that can be started with a prompt.
func Agents(sources []reader.Source) (names []string) {
	for _, source := range sources {
		for _, launch := range source.Client().Launches {
			if len(launch.Start) > 0 && !slices.Contains(names, launch.Program) {
				names = append(names, launch.Program)
			}
		}
	}
	return names
}

// AgentNamed returns the agent with the name of a program or of a source.
func AgentNamed(sources []reader.Source, name string) (Agent, error) {
	var named []reader.Launch
	for _, source := range sources {
		for _, launch := range source.Client().Launches {
			if launch.Program == name || source.Name() == name {
				named = append(named, launch)
			}
		}
	}
	chosen := preferInstalled(named, starting)
	if chosen.args == nil {
		known := strings.Join(Agents(sources), ", ")
		return Agent{}, fmt.Errorf("no command is known that starts %q with a prompt; there is one for %s", name, known)
	}
	return Agent{chosen}, nil
}

// Start returns the command that starts the agent with a prompt, in a session's directory.
func (a Agent) Start(session *thread.Session, prompt string) (thread.Command, error) {
	if strings.HasPrefix(prompt, "-") {
		prompt = " " + prompt
	}
	command, err := a.start.fill(session, prompt)
	if err == nil && slices.ContainsFunc(command.Args, func(arg string) bool { return len(arg) >= longestArgument }) {
		err = fmt.Errorf("the brief has %s, and an argument must be under %s. Shorten it with --tokens, "+
			"or write it to a file with `clew recap %s --tokens 0 > brief.md` and ask the agent to read that",
			format.Size(int64(len(prompt))), format.Size(longestArgument), session.HexID)
	}
	return command, err
}

// preferInstalled returns the first template whose program is installed, or else the first.
func preferInstalled(launches []reader.Launch, form func(reader.Launch) template) (first template) {
	for _, launch := range launches {
		t := form(launch)
		if len(t.args) == 0 {
			continue
		}
		if _, err := exec.LookPath(t.args[0]); err == nil {
			return t
		}
		if first.args == nil {
			first = t
		}
	}
	return first
}

func programs(launches []reader.Launch) string {
	names := make([]string, len(launches))
	for i, launch := range launches {
		names[i] = launch.Program
	}
	return strings.Join(names, " or ")
}

// fill replaces the placeholders of a template in one pass.
func (t template) fill(session *thread.Session, prompt string) (thread.Command, error) {
	if !thread.IsAbs(session.Project) {
		return thread.Command{}, fmt.Errorf("session %s records no directory to start an agent in; "+
			"`clew recap %[1]s` prints a brief to paste", session.HexID)
	}
	values := strings.NewReplacer("{id}", session.ID, "{cwd}", session.Project, "{prompt}", prompt)
	args := []string{t.args[0]}
	for i := 1; i < len(t.args); i++ {
		arg, option := values.Replace(t.args[i]), t.args[i-1]
		switch {
		case strings.ContainsRune(arg, 0):
			return thread.Command{}, errors.New("the session's id or directory holds a NUL, which no argument can")
		case !strings.HasPrefix(arg, "-") || strings.HasPrefix(t.args[i], "-") || slices.Contains(args, "--"):
			args = append(args, arg)
		case strings.HasPrefix(option, "--") && !strings.Contains(option, "="):
			args[len(args)-1] += "=" + arg
		case i == len(t.args)-1 && (!strings.HasPrefix(option, "-") || strings.Contains(option, "=")):
			args = append(args, "--", arg)
		default:
			return thread.Command{}, fmt.Errorf("the program %s would take the id %q for an option; "+
				"`clew handoff %s --to AGENT` does without it", t.args[0], session.ID, session.HexID)
		}
	}
	dir := thread.Resolve(values.Replace(cmp.Or(t.dir, "{cwd}")), session.Project)
	return thread.Command{Args: args, Dir: dir, Verified: t.verified}, nil
}
