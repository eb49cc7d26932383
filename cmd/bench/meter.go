package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	// meterVariable makes this program a meter: it runs its arguments and reports on standard error.
	// A child's peak memory is never reported as less than its parent's, so commands are started by
	// a fresh process of a few MB and not by the one that generated the stores.
	meterVariable = "CLEW_BENCH_METER"
	// untilVariable passes command.until to the meter.
	untilVariable = "CLEW_BENCH_UNTIL"
	// patience is how long one command may take.
	patience = 5 * time.Minute
)

// A command is one run of clew or of a peer.
type command struct {
	args   []string
	home   string
	dir    string // where it runs, if not in the scratch folder
	stdin  string
	until  string       // if set, it runs on a terminal until it has drawn this word
	before func() error // untimed, ahead of each run
	check  check        // of its output; nil for most peers
}

// A cost is what a run took.
type cost struct {
	Wall, CPU time.Duration
	MemoryMB  float64
}

// A result is how a run ended.
type result struct {
	cost
	Status int
	Stderr string
	stdout string
}

func (b *bench) clewIn(home string, c check, args ...string) command {
	return command{args: append([]string{b.clew}, args...), home: home, check: c}
}

func (b *bench) peer(args ...string) command { return command{args: args, home: b.scratch} }

// cacheFolder keeps the cache of a home out of that home.
func (b *bench) cacheFolder(home string) string {
	return filepath.Join(b.scratch, "cache", filepath.Base(home))
}

// measure runs a command with nothing of the user's environment but PATH.
func (b *bench) measure(c command) (r result, err error) {
	if c.before != nil {
		if err := c.before(); err != nil {
			return r, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	var stdout, report bytes.Buffer
	meter := exec.Command(self, c.args...)
	meter.Env = []string{
		meterVariable + "=1", untilVariable + "=" + c.until,
		"HOME=" + c.home, "XDG_CACHE_HOME=" + b.cacheFolder(c.home), "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8",
	}
	meter.Dir, meter.Stdin, meter.Stdout, meter.Stderr = cmp.Or(c.dir, b.scratch), strings.NewReader(c.stdin), &stdout, &report
	if err := meter.Run(); err != nil {
		return r, fmt.Errorf("%s: %s", c.args[0], cmp.Or(strings.TrimSpace(report.String()), err.Error()))
	}
	r.stdout = stdout.String()
	err = json.Unmarshal(report.Bytes(), &r)
	return r, err
}

// serveAsMeter does not return if this process was started as a meter.
func serveAsMeter() {
	if os.Getenv(meterVariable) == "" {
		return
	}
	if err := meter(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	os.Exit(0)
}

func meter(args []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stderr strings.Builder
	child := exec.CommandContext(ctx, args[0], args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, &stderr
	var r result
	var err error
	if word := os.Getenv(untilVariable); word != "" {
		r.Wall, err = runUntil(child, word)
		if err == nil && child.ProcessState.Exited() {
			r.Status = child.ProcessState.ExitCode()
		}
	} else {
		start := time.Now()
		err = child.Run()
		r.Wall, r.Status = time.Since(start), child.ProcessState.ExitCode()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return err
	}
	state := child.ProcessState
	r.CPU, r.MemoryMB, r.Stderr = state.UserTime()+state.SystemTime(), peakMB(state), stderr.String()
	return json.NewEncoder(os.Stderr).Encode(r)
}
