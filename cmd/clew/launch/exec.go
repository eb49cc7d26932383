package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"clew/thread"
)

// Check returns the path of a command's program, or why the command cannot run on this machine.
func Check(command thread.Command) (program string, err error) {
	if info, err := os.Stat(command.Dir); err != nil {
		return "", fmt.Errorf("the session's directory %s cannot be entered: %w; restore it first", command.Dir, errors.Unwrap(err))
	} else if !info.IsDir() {
		return "", fmt.Errorf("the session's directory %s is now a file", command.Dir)
	}
	if program, err = exec.LookPath(command.Args[0]); err != nil {
		return "", fmt.Errorf("cannot find the program %s: %w; install it, or add its folder to PATH", command.Args[0], errors.Unwrap(err))
	}
	return filepath.Abs(program)
}

// Exec hands the process and its terminal over to a command, and returns only if that fails.
// caller is the id of the session that clew was started from, or "". The variables that hold it
// are dropped, so that the new agent does not take that session for its own.
func Exec(command thread.Command, caller string) error {
	program, err := Check(command)
	if err != nil {
		return err
	}
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return name == "PWD" || caller != "" && value == caller
	})
	if err = os.Chdir(command.Dir); err == nil {
		err = become(program, command.Args, append(environment, "PWD="+command.Dir))
	}
	return fmt.Errorf("cannot start %s: %w", program, err)
}
