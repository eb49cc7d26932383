package tools

import (
	"encoding/json"
	"testing"
)

func FuzzCall(f *testing.F) {
	f.Add("apply_patch", "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** Add File: c\n+z\n*** Delete File: d\n*** End Patch")
	f.Add("MultiEdit", `{"file_path":"a","edits":[{"old_string":"x","new_string":"y"}]}`)
	f.Add("shell", `{"command":["bash","-lc","make"]}`)
	f.Add("TodoWrite", `{"todos":[{"content":"a","status":"completed"}]}`)
	f.Add("Read", `{"file_path":"a","offset":3,"limit":9}`)
	f.Fuzz(func(t *testing.T, name, input string) {
		if tool := common.New(name, "id", input); !json.Valid(tool.Input) {
			t.Fatalf("the input %q is not JSON", tool.Input)
		}
		common.New("apply_patch", "", input)
	})
}
