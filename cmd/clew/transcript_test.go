package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"clew/thread"
)

// A transcript is a Claude Code session that a test writes, record by record.
type transcript struct {
	t       *testing.T
	id, cwd string
	branch  string
	path    string
	records int
}

type object = map[string]any

func newTranscript(t *testing.T, home string, number int, cwd string) *transcript {
	id := fmt.Sprintf("00000000-0000-4000-8000-%012d", number)
	path := filepath.Join(home, ".claude", "projects", "project", id+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	return &transcript{t: t, id: id, cwd: cwd, path: path, branch: "main"}
}

func (s *transcript) hexID() string { return thread.HexID(s.id) }

func (s *transcript) line(record object) {
	file, err := os.OpenFile(s.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		defer file.Close()
		err = json.NewEncoder(file).Encode(record)
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *transcript) record(role string, content any) {
	record := object{
		"type": role, "uuid": fmt.Sprint(s.id, "-", s.records+1), "parentUuid": nil, "cwd": s.cwd, "sessionId": s.id, "gitBranch": s.branch,
		"timestamp": time.Date(2026, 3, 1, 9, 0, s.records, 0, time.UTC), "message": object{"role": role, "content": content},
	}
	if s.records > 0 {
		record["parentUuid"] = fmt.Sprint(s.id, "-", s.records)
	}
	s.records++
	s.line(record)
}

func (s *transcript) prompt(text string) { s.record("user", text) }

func (s *transcript) reply(text string) {
	s.record("assistant", []object{{"type": "text", "text": text}})
}

// call records a call, and returns the function that records its result.
func (s *transcript) call(name string, input object) (result func(text string, failed bool)) {
	id := fmt.Sprint("call", s.records)
	s.record("assistant", []object{{"type": "tool_use", "id": id, "name": name, "input": input}})
	return func(text string, failed bool) {
		s.record("user", []object{{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": failed}})
	}
}
