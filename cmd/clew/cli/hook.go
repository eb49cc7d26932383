package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"clew/cmd/clew/app"
	"clew/format"
)

func hookCommand() command {
	return command{
		name:    "hook",
		summary: "Give an agent its recap after a compaction, as its client's hook",
		details: `It reads the hook's JSON on standard input, as Claude Code, Codex, Gemini CLI, Copilot CLI or clew's
opencode plugin writes it. If a recap is due it prints one, of under 10,000 bytes, in the form that the
client expects. On any failure it prints one line on standard error and exits with 0, so that it cannot
break the agent. ` + "`clew setup --install`" + ` installs it.`,
		examples:   []string{`echo '{"session_id":"e27c2609f5be6d"}' | clew hook`},
		formats:    []format.Format{format.Text},
		secrets:    revealFlag,
		neverFails: true,
		define: func(f *flagSet) app.Request {
			f.action = func(ctx context.Context, c *invocation) error {
				request, err := readHookInput(c.Stdin)
				if err != nil {
					return err
				}
				return c.app.Do(ctx, request)
			}
			return nil
		},
	}
}

const (
	// hookTimeout is how long the hook waits for its input, so that it never stalls an agent.
	hookTimeout      = 3 * time.Second
	longestHookInput = 16 << 20
)

// readHookInput reads one JSON value without waiting for the input to end. No input is no error.
func readHookInput(stdin io.Reader) (app.Hook, error) {
	if isTerminal(stdin) {
		return app.Hook{}, nil
	}
	var input json.RawMessage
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
			return app.Hook{}, fmt.Errorf("standard input is not the hook's JSON: %w", err)
		}
		return app.Hook{Input: input}, nil
	case <-time.After(hookTimeout):
		return app.Hook{}, fmt.Errorf("no JSON came on standard input within %v", hookTimeout)
	}
}
