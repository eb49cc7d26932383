package claude

import (
	"bytes"
	"testing"
)

type foxFilter struct{}

func (foxFilter) Index(raw []byte) int { return bytes.Index(raw, []byte("fox")) }

func TestOnlyLinesWithoutTalkArePassedOver(t *testing.T) {
	const thought = `{"message":{"content":[{"type":"thinking","thinking":"fox"}]}}`
	for line, want := range map[string]bool{
		thought: false,
		`{"message":{"content":[{"type":"tool_use","name":"Read","input":{"file_path":"fox"}}]}}`:                      false,
		`{"message":{"content":[{"type":"tool_result","content":"fox"}]},"toolUseResult":{"stdout":"fox"}}`:            false,
		`{"message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"fox"}}]}}`:                        true,
		`{"message":{"content":[{"type":"tool_result","content":"fox"}]},"toolUseResult":{"answers":{}}}`:              true,
		`{"message":{"content":[{"type":"tool_result","content":"fox"}]}}`:                                             true,
		`{"message":{"content":[{"type":"tool_result","content":"fox","is_error":true}]},"toolUseResult":{"file":{}}}`: true,
		`{"message":{"content":[{"type":"thinking","thinking":""},{"type":"text","text":"fox"}]}}`:                     true,
		`{"attachment":{"type":"queued_command","prompt":"fox"}}`:                                                      true,
		thought + `{"message":{"content":"fox"}}`:                                                                      true,
	} {
		if got := defaultFieldsOnly(foxFilter{}).Index([]byte(thought+"\n"+line+"\n")) > len(thought); got != want {
			t.Errorf("%s: accepted %v", line, got)
		}
	}
}
