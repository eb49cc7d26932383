package main

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestStatsPayForASharedReplyOnce(t *testing.T) {
	home := t.TempDir()
	reply := func(s *transcript, id string, output int) {
		s.records++
		s.line(object{
			"type": "assistant", "uuid": fmt.Sprint(id, output), "cwd": s.cwd, "timestamp": fmt.Sprintf("2026-03-01T09:00:%02dZ", s.records),
			"parentUuid": fmt.Sprint(s.id, "-1"),
			"message":    object{"id": id, "model": "m", "content": []object{{"type": "text", "text": "Yes."}}, "usage": object{"input_tokens": 100, "output_tokens": output}},
		})
	}
	for number := range 2 {
		s := newTranscript(t, home, number, "/work/shop")
		s.prompt("Shall we?")
		reply(s, "shared", 3)
		reply(s, "shared", 10) // the same reply's next block, with its final count
		if number == 1 {
			reply(s, "own", 5)
		}
	}
	var stats struct {
		Total struct {
			Sessions int
			Tokens   struct{ Input, Output int }
		}
	}
	if err := json.Unmarshal([]byte(clewIn(home, "stats", "--all", "--format", "json").stdout), &stats); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(stats.Total); got != "{2 {200 15}}" {
		t.Errorf("sessions, input and output are %s", got)
	}
}
