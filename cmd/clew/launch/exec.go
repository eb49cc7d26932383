package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/thread"
)

// Check returns the path of a command's program, or why the command cannot run on this machine.
func Check(command thread.Command) (program string, err error) {
	if info, err := os.Stat(command.Dir); err != nil {
		return "", fmt.Errorf("the session's directory %s cannot be entered: %w; restore it first", command.Dir, errors.Unwrap(err))
	} else if !info.IsDir() {
		return "", fmt.Errorf("the session's directory %s is now a file", command.Dir)
	}
	program, err = exec.LookPath(command.Args[0])
	if err != nil {
		const missing = "cannot find the program %s: %w; install it, or add its folder to PATH"
		return "", fmt.Errorf(missing, command.Args[0], errors.Unwrap(err))
	}
	return filepath.Abs(program)
}

// Exec hands the process and its terminal over to a command, and returns only if that fails. The
// variables that the sources' clients set in their shells are dropped, so that the new agent does
// not take the session that started it for its own.
func Exec(command thread.Command, sources []reader.Source) error {
	program, err := Check(command)
	if err != nil {
		return err
	}
	err = os.Chdir(command.Dir)
	if err == nil {
		err = become(program, command.Args, environmentFor(command, os.Environ(), sources))
	}
	return fmt.Errorf("cannot start %s: %w", program, err)
}

func environmentFor(command thread.Command, inherited []string, sources []reader.Source) []string {
	var dropped, added []string
	for _, source := range sources {
		dropped = append(dropped, source.Client().Calling.Variables()...)
	}
	for _, variable := range append([]string{"PWD=" + command.Dir}, command.Env...) {
		name, value, _ := strings.Cut(variable, "=")
		dropped = append(dropped, name)
		if value != "" {
			added = append(added, variable)
		}
	}
	kept := slices.DeleteFunc(inherited, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(dropped, name)
	})
	return append(kept, added...)
}
