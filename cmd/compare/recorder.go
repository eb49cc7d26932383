package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// surveyTimeout ends a build that hangs on one home.
const surveyTimeout = 10 * time.Minute

// A result is a command and all that it printed, with its exit status unless that is 0.
type result struct{ command, output string }

// A recorder runs one build of clew on one home. After its first error it runs nothing.
type recorder struct {
	ctx     context.Context
	binary  string
	home    string
	cache   string // clew's cache folder, outside the home, which stays as it is
	memo    string // the folder of this build's earlier output on this home, or ""
	server  *mcpClient
	outputs map[string]string // by command
	results []result
	err     error
}

// record runs a survey, and returns the results in order.
func record(binary, home, memo string, survey func(*recorder)) ([]result, error) {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return nil, err
	}
	cache, err := os.MkdirTemp("", "clew-compare-cache")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(cache)
	ctx, cancel := context.WithTimeout(context.Background(), surveyTimeout)
	defer cancel()
	r := &recorder{ctx: ctx, binary: binary, home: home, cache: cache, memo: memo, outputs: map[string]string{}}
	survey(r)
	if r.server != nil {
		r.fail(r.server.close())
	}
	return r.results, errors.Join(r.err, ctx.Err())
}

func (r *recorder) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// command prepares a run of clew that knows nothing of this machine's user.
func (r *recorder) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, r.binary, args...)
	cmd.Dir = r.home
	cmd.Env = []string{"HOME=" + r.home, "USERPROFILE=" + r.home, "XDG_CACHE_HOME=" + r.cache, "TZ=UTC"}
	return cmd
}

// clew runs a command line, whose words are split at spaces, and then any further arguments.
func (r *recorder) clew(line string, more ...string) string {
	return r.clewWithInput("", append(strings.Fields(line), more...))
}

func (r *recorder) clewWithInput(input string, args []string) string {
	name := "clew " + strings.Join(args, " ")
	if input != "" {
		name += " <<< " + input
	}
	return r.once(name, func() (string, error) {
		var stdout, stderr strings.Builder
		cmd := r.command(args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
		err := cmd.Run()
		for line := range strings.Lines(stderr.String()) {
			stdout.WriteString("[stderr] " + line)
		}
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			fmt.Fprintf(&stdout, "[%v]\n", exit)
			err = r.ctx.Err()
		}
		return stdout.String(), err
	})
}

// once records a command's output, and runs it only if that is not known yet.
func (r *recorder) once(command string, run func() (string, error)) string {
	if output, done := r.outputs[command]; done || r.err != nil {
		return output
	}
	output, err := r.memoised(command, func() (string, error) {
		output, err := run()
		return r.portable(output), err
	})
	if err != nil {
		r.fail(fmt.Errorf("%s: %w", command, err))
	}
	r.outputs[command] = output
	r.results = append(r.results, result{command, output})
	return output
}

func (r *recorder) memoised(command string, run func() (string, error)) (string, error) {
	if r.memo == "" {
		return run()
	}
	path := filepath.Join(r.memo, hashOf([]byte(command)))
	if kept, err := os.ReadFile(path); err == nil {
		return string(kept), nil
	}
	output, err := run()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(r.memo, 0o700); err != nil {
		return "", err
	}
	draft := fmt.Sprint(path, ".", os.Getpid())
	if err := os.WriteFile(draft, []byte(output), 0o600); err != nil {
		return "", err
	}
	return output, os.Rename(draft, path)
}

var versionPattern = regexp.MustCompile(`[\w.+-]+ \(commit \w+\)`)

// portable replaces what differs between machines and between builds of the same source.
func (r *recorder) portable(output string) string {
	output = strings.NewReplacer(r.home, "$HOME", r.cache, "$CACHE").Replace(output)
	if strings.Contains(output, " (commit ") {
		output = versionPattern.ReplaceAllString(output, "VERSION")
	}
	return output
}
