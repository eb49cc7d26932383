//go:build live

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Paths inside the sandbox. clew is not on PATH and has a space in its own, so that a plugin works
// only if it names and quotes it properly.
const (
	home        = "/home/dev"
	project     = home + "/shop"
	clewPath    = home + "/my tools/clew"
	suitePath   = home + "/live/suite"
	reportPath  = home + "/live/report.json"
	requestsDir = home + "/live/requests"
)

// patience bounds each wait for a client.
const patience = 2 * time.Minute

// A suite is the run of one client inside the sandbox.
type suite struct {
	report
	client   client
	model    *model
	sessions [][]*turn // all that was said, for reading back
}

func runInside(c client, parts []string) error {
	if self, _ := os.Executable(); self != suitePath {
		return errors.New("-inside is only for the sandbox")
	}
	s := &suite{report: report{Client: c.name}, client: c, model: &model{client: c}}
	server := httptest.NewServer(s.model)
	if err := s.prepare(server.URL); err != nil {
		return err
	}
	if s.checkSetup() {
		if slices.Contains(parts, "recap") {
			s.checkRecap()
		}
		if c.needsPath { // only now, so that the hook was found without it
			if err := os.Setenv("PATH", os.Getenv("PATH")+":"+filepath.Dir(clewPath)); err != nil {
				return err
			}
		}
		if slices.Contains(parts, "caller") {
			s.checkCaller()
		}
		if slices.Contains(parts, "subagent") && c.subagent != nil {
			s.checkSubagent()
		}
		s.checkReading()
		s.checkUninstall()
	}
	return os.WriteFile(reportPath, []byte(encode(s.report)), 0o600)
}

// prepare makes a project, and points the client at the model.
func (s *suite) prepare(url string) error {
	err := errors.Join(os.MkdirAll(project, 0o700), os.MkdirAll(requestsDir, 0o700), os.Chdir(project), os.Setenv("PWD", project))
	for _, variable := range s.client.env {
		name, value, _ := strings.Cut(strings.ReplaceAll(variable, "{url}", url), "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	for name, text := range s.client.files {
		path := filepath.Join(home, name)
		text = strings.ReplaceAll(text, "{url}", url)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	if err != nil {
		return err
	}
	if _, err := output("git", "init", "-q", "-b", "main"); err != nil {
		return err
	}
	version, err := output(s.client.program, "--version")
	s.Version = regexp.MustCompile(`\d+(\.\d+)+`).FindString(version)
	return err
}

// output runs a program and returns its standard output. An error holds all that it printed.
func output(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Stdout, command.Stderr, command.WaitDelay = &stdout, &stderr, time.Second
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), fmt.Errorf("%s: %w\n%s%s", program, err, stderr.String(), stdout.String())
	}
	return stdout.String(), nil
}

// clew returns the JSON that a command prints, which on failure is its error.
func clew(args ...string) gjson.Result {
	text, _ := output(clewPath, append(args, "--format", "json")...)
	return gjson.Parse(text)
}

// hexID returns the id of the session that a turn began.
func hexID(first *turn) string {
	for _, session := range clew("sessions").Get("sessions").Array() {
		if session.Get("firstPrompt").Str == first.prompt {
			return session.Get("hexId").Str
		}
	}
	return "(a session that clew does not list)"
}

// runOnce gives a turn's prompt to a new session, and waits for the client to exit.
func (s *suite) runOnce(t *turn) error {
	prompt := []string{t.prompt}
	if s.client.splits {
		prompt = strings.Fields(t.prompt)
	}
	printed, err := output(s.client.program, slices.Concat(s.client.oneShot, prompt)...)
	if err == nil && !isClosed(t.done) {
		err = fmt.Errorf("the client left in mid-turn: %s", printed)
	}
	return err
}

func (s *suite) runs(command string) *reply { return &reply{call: s.client.shell(command)} }

func (s *suite) runsClew(args string) *reply {
	if s.client.needsPath {
		return s.runs("clew " + args)
	}
	return s.runs(fmt.Sprintf("'%s' %s", clewPath, args))
}

func (s *suite) calls(tool string, args object) *reply {
	return &reply{call: s.client.mcp(tool, args)}
}

func says(text string) *reply { return &reply{text: text} }

func isClosed(signal chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// eventually reports whether a condition comes true in time.
func eventually(holds func() bool) bool {
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(300 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}
