package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"clew/format"
	"clew/reader/catalog"
)

const (
	// hookBytes stays under the 10,000 characters past which Claude Code passes on only a preview.
	hookBytes = 9900
	// hookPatience is how long the hook waits for its input, so that it never stalls an agent.
	hookPatience     = 3 * time.Second
	longestHookInput = 16 << 20
)

func hookCommand() command {
	return command{
		name:    "hook",
		summary: "Print the calling session's recap, as Claude Code's SessionStart hook",
		details: `It reads the hook's JSON on standard input and prints the recap in under 10,000 bytes. On any failure
it prints one line on standard error and exits with 0, so that it cannot break the agent.
` + "`clew setup claude-code`" + ` prints the settings that install it.`,
		examples:  []string{`echo '{"session_id":"e27c2609f5be6d"}' | clew hook`},
		formats:   []format.Format{format.Text},
		secrets:   masksUnlessReveal,
		neverFail: true,
		define:    func(*flagSet) action { return runHook },
	}
}

type hookInput struct {
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`
}

func runHook(ctx context.Context, a *app, _ []string) error {
	input, err := readHookInput(a.stdin)
	if err != nil {
		return err
	}
	if input.Source == "startup" || input.Source == "clear" {
		return nil // a new session has no history
	}
	found, err := a.hookSession(ctx, input)
	if err != nil {
		return err
	}
	brief, err := a.openBrief(ctx, target{found: found}, format.Bound{Bytes: hookBytes})
	if err != nil {
		return err
	}
	defer brief.Thread.Close()
	return a.out.Recap(brief)
}

// readHookInput reads one JSON value without waiting for the input to end. No input is no error.
func readHookInput(stdin io.Reader) (hookInput, error) {
	if isTerminal(stdin) {
		return hookInput{}, nil
	}
	var input hookInput
	done := make(chan error, 1)
	go func() {
		text := bufio.NewReader(io.LimitReader(stdin, longestHookInput))
		if first, _, _ := text.ReadRune(); first != '\uFEFF' {
			_ = text.UnreadRune() // fails only if there is no input
		}
		done <- json.NewDecoder(text).Decode(&input)
	}()
	select {
	case err := <-done:
		if err != nil && !errors.Is(err, io.EOF) {
			return hookInput{}, fmt.Errorf("standard input is not the hook's JSON: %w", err)
		}
		return input, nil
	case <-time.After(hookPatience):
		return hookInput{}, fmt.Errorf("no JSON came on standard input within %v", hookPatience)
	}
}

// hookSession never falls back on the project's newest session: another's history would mislead.
func (a *app) hookSession(ctx context.Context, input hookInput) (*catalog.Session, error) {
	var failure error
	if input.Transcript != "" {
		found, err := a.catalog.Select(ctx, a.catalog.Abs(input.Transcript), "")
		if err == nil || input.SessionID == "" {
			return found, err
		}
		failure = err
	}
	id := input.SessionID
	if id == "" {
		_, id = a.catalog.CallingID()
	}
	if id == "" {
		return nil, errors.New("neither standard input nor the environment names a session; `clew recap` takes one by name")
	}
	for _, found := range a.catalog.All(ctx) {
		if found.Location.ID == id || found.HexID() == id {
			return found, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("session %s is in no store", id), failure)
}
