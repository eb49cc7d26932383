package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const hasTerminals = true

// runUntil runs a program on a terminal of its own, copies its screen to standard output, and ends
// it once it has drawn a word. It returns how long that took.
func runUntil(child *exec.Cmd, word string) (time.Duration, error) {
	screen, terminal, err := openTerminal()
	if err != nil {
		return 0, err
	}
	defer screen.Close()
	child.Env = append(os.Environ(), "TERM=xterm-256color")
	child.Stdin, child.Stdout = terminal, terminal
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	start := time.Now()
	if err := errors.Join(child.Start(), terminal.Close()); err != nil {
		return 0, err
	}
	var drawn []byte
	for buffer := make([]byte, 4096); err == nil && !bytes.Contains(drawn, []byte(word)); {
		var n int
		n, err = screen.Read(buffer) // fails once the program has ended
		drawn = append(drawn, buffer[:n]...)
	}
	took := time.Since(start)
	_, _ = child.Process.Kill(), child.Wait() // its output is judged, not its end
	_, err = os.Stdout.Write(drawn)
	return took, err
}

func openTerminal() (screen, terminal *os.File, err error) {
	screen, err = os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	fd := int(screen.Fd())
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	err = errors.Join(err, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0), unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 40, Col: 120}))
	if err == nil {
		terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	return screen, terminal, err
}
