// Package hook reads what a client sends to `clew hook`, and remembers between two hooks that a
// recap is owed.
package hook

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"clew/reader"
)

// Parse returns the event in a hook's JSON input, which may be empty. Unless a source claims it, it
// is read as Claude Code and Codex write it.
func Parse(sources []reader.Source, input []byte) (reader.HookEvent, error) {
	if len(input) == 0 {
		return reader.HookEvent{Kind: reader.HookRecap}, nil
	}
	for _, source := range sources {
		if parse := source.Client().Hook; parse != nil {
			if event, claimed := parse(input); claimed {
				return event, nil
			}
		}
	}
	var common struct {
		Session    string `json:"session_id"`
		Transcript string `json:"transcript_path"`
		Subagent   string `json:"agent_id"`
		Source     string `json:"source"`
	}
	if err := json.Unmarshal(input, &common); err != nil {
		return reader.HookEvent{}, fmt.Errorf("standard input is not the hook's JSON: %w", err)
	}
	if common.Source == "startup" || common.Source == "clear" {
		return reader.HookEvent{Kind: reader.HookIgnore}, nil // a new session has no history
	}
	identity := reader.Identity{Session: common.Session, Subagent: common.Subagent}
	return reader.HookEvent{Kind: reader.HookRecap, Identity: identity, Transcript: common.Transcript}, nil
}

// Due records what an event tells, and returns nil if no recap can be due at it. Otherwise the
// function decides, once, given the ref of the thread's last compaction or 0.
func Due(env reader.Env, event reader.HookEvent) (func(lastCompaction int) bool, error) {
	switch event.Kind {
	case reader.HookIgnore:
		return nil, nil
	case reader.HookRecap:
		return func(int) bool { return true }, nil
	case reader.HookResumed:
		return func(ref int) bool { return ref > 0 }, nil
	}
	markers, err := markersOf(env, event.Session)
	switch {
	case err != nil:
		return nil, err
	case event.Kind == reader.HookCompacting:
		return nil, markers.set(owed)
	case event.Kind == reader.HookMayCompact:
		return nil, markers.set(watched)
	}
	isOwed := markers.take(owed)
	if !isOwed && !markers.has(watched) {
		return nil, nil
	}
	return func(ref int) bool {
		isNew := ref > 0 && markers.setFirst(strconv.Itoa(ref))
		return isOwed || isNew
	}, nil
}

// Output returns what the hook prints to pass a recap on.
func Output(event reader.HookEvent, recap string) (string, error) {
	if event.Reply == nil {
		return recap, nil
	}
	var output strings.Builder
	encoder := json.NewEncoder(&output)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(event.Reply(recap))
	return output.String(), err
}
