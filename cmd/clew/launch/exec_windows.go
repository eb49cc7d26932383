package launch

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

// longestArgument leaves room for quoting within the limit on a whole command line.
const longestArgument = 30 << 10

// become runs the program and exits with its status, since Windows cannot replace a process.
func become(program string, args, environment []string) error {
	isBatch := strings.EqualFold(filepath.Ext(program), ".cmd") || strings.EqualFold(filepath.Ext(program), ".bat")
	if isBatch && strings.ContainsAny(strings.Join(args[1:], " "), "\"%!^&|<>()\r\n") {
		return errors.New("it is a batch file, so cmd.exe would interpret the arguments; put the client's .exe on PATH, or paste the output of `clew recap`")
	}
	// Ctrl-C is the agent's to handle.
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	child := &exec.Cmd{Path: program, Args: args, Env: environment, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err := child.Run()
	if child.ProcessState != nil {
		os.Exit(child.ProcessState.ExitCode())
	}
	return err
}
