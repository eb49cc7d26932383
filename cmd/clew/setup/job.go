package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"clew/format"
	"clew/reader"
	"clew/reader/ownfile"
	"clew/thread"
)

// commandTimeout bounds one command of a client, which has no terminal to ask anything on.
const commandTimeout = 2 * time.Minute

// A job is an Installer's work on one client.
type job struct {
	reader.Plugin // with every path absolute
	source        reader.Source
	program       string // the path of its client, or ""
	clewOnPath    bool
	dir           string
	dryRun        bool
	done          []format.SetupAction
}

func (j *job) report(err error) format.SetupReport {
	report := format.SetupReport{Source: j.source.Name(), Actions: j.done}
	if err != nil {
		report.Error = err.Error()
	}
	return report
}

func (j *job) paths() []string { return slices.Sorted(maps.Keys(j.Files)) }

func (j *job) isRegistered() bool { return j.Registered != nil && j.Registered() }

// isForeign reports whether a file that is not clew's stands where one of the plugin's belongs.
func (j *job) isForeign(path string) bool {
	if thread.Within(path, j.dir) {
		return false
	}
	text, err := os.ReadFile(path)
	return err == nil && !strings.Contains(string(text), reader.PluginMark)
}

func (j *job) state() string {
	present, current := 0, 0
	for path, content := range j.Files {
		if text, err := os.ReadFile(path); err == nil && !j.isForeign(path) {
			present++
			if string(text) == content {
				current++
			}
		}
	}
	switch {
	case present == 0 && !j.isRegistered():
		return format.PluginAbsent
	case current < len(j.Files):
		return format.PluginOutdated
	case j.Registered != nil && !j.Registered():
		return format.PluginDisabled
	}
	return format.PluginInstalled
}

func (j *job) left(pasted []format.PastedStep) (left []string) {
	if j.Left != nil && j.Left() != "" {
		left = append(left, j.Left())
	}
	if j.NeedsPath && !j.clewOnPath {
		left = append(left, fmt.Sprintf("Put clew on PATH: the shell of %s may refuse its absolute path.", programOf(j.source)))
	}
	for _, step := range pasted {
		if step.Name == "hook" {
			left = append(left, fmt.Sprintf("Take clew's hook out of %s: with the plugin's, it would run twice.", step.File))
		}
	}
	return left
}

func (j *job) install(ctx context.Context) error {
	state := j.state()
	if state == format.PluginInstalled {
		return nil
	}
	if len(j.Install) > 0 && !j.dryRun && j.program == "" {
		return j.missingProgram()
	}
	if at := slices.IndexFunc(j.paths(), j.isForeign); at >= 0 {
		return fmt.Errorf("%s is not clew's, and is never overwritten; move it away first", j.paths()[at])
	}
	for _, path := range j.paths() {
		if err := j.write(path); err != nil {
			return err
		}
	}
	if state != format.PluginAbsent {
		_ = j.runAll(ctx, j.Uninstall) // the client may hold an old copy, or nothing to remove
	}
	return j.runAll(ctx, j.Install)
}

func (j *job) uninstall(ctx context.Context) error {
	if j.state() == format.PluginAbsent {
		return nil
	}
	err := j.runAll(ctx, j.Uninstall)
	if err != nil && j.isRegistered() {
		return err // the files stay, since the client still loads them
	}
	for _, path := range j.paths() {
		if !thread.Within(path, j.dir) && !j.isForeign(path) {
			if err := j.remove(path); err != nil {
				return err
			}
		}
	}
	return j.remove(j.dir)
}

func (j *job) missingProgram() error {
	return fmt.Errorf("cannot find the program %s; install it, or add its folder to PATH", programOf(j.source))
}

func (j *job) write(path string) error {
	if !j.dryRun {
		err := ownfile.Replace(path, func(file *os.File) error {
			_, err := file.WriteString(j.Files[path])
			return err
		})
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	j.done = append(j.done, format.SetupAction{Action: "write", Path: path})
	return nil
}

func (j *job) remove(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if !j.dryRun {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	j.done = append(j.done, format.SetupAction{Action: "remove", Path: path})
	return nil
}

// runAll runs every command. It fails if the last does, and then tells of each failure.
func (j *job) runAll(ctx context.Context, commands [][]string) error {
	var last, all error
	for _, args := range commands {
		last = j.run(ctx, args)
		all = errors.Join(all, last)
	}
	if last == nil {
		return nil
	}
	return all
}

func (j *job) run(ctx context.Context, args []string) error {
	if !j.dryRun {
		if j.program == "" {
			return j.missingProgram()
		}
		ctx, cancel := context.WithTimeout(ctx, commandTimeout)
		defer cancel()
		command := exec.CommandContext(ctx, j.program, args[1:]...)
		command.WaitDelay = time.Second
		// In the plugin's folder no project's settings apply.
		if _, err := os.Stat(j.dir); err == nil {
			command.Dir = j.dir
			command.Env = append(command.Environ(), j.Env...)
		}
		output, err := command.CombinedOutput()
		if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			return fmt.Errorf("`%s` failed (%w): %s", format.Command(args...), err, strings.TrimSpace(string(output)))
		}
	}
	j.done = append(j.done, format.SetupAction{Action: "run", Args: slices.Clone(args), Env: j.Env})
	return nil
}
