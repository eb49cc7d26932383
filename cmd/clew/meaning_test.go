package main

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnInstalledTableFindsASimilarWord(t *testing.T) {
	home, folder := t.TempDir(), t.TempDir()
	newTranscript(t, home, 1, "/work/quay").prompt("Please remove the old buoys")
	const head = `{"embeddings":{"dtype":"I8","shape":[3,2],"data_offsets":[0,6]}}`
	tensors := append(binary.LittleEndian.AppendUint64(nil, uint64(len(head))), head+"\x00\x08\x08\x00\x08\x01"...)
	tokenizer := `{"model":{"type":"WordPiece","vocab":{"[UNK]":0,"delete":1,"remove":2}}}`
	succeed(t, os.WriteFile(filepath.Join(folder, "model.safetensors"), tensors, 0o600))
	succeed(t, os.WriteFile(filepath.Join(folder, "tokenizer.json"), []byte(tokenizer), 0o600))
	for _, step := range []struct {
		args []string
		want string
	}{
		{[]string{"search", "--all", "--meaning", "delete buoy"}, "Please remove the old *buoys*"},
		{[]string{"model", "install", folder}, "2 dimensions"},
		{[]string{"search", "--all", "--meaning", "delete buoy"}, "Please ~remove~ the old *buoys*"},
		{[]string{"search", "--all", "--meaning", "delete buoy", "--format", "ndjson"}, `"marks":[{"span":[7,13],"similar":true},{"span":[22,27]}]`},
		{[]string{"model", "remove"}, "Deleted"},
	} {
		if got := clewIn(home, step.args...); got.status != 0 || !strings.Contains(got.stdout, step.want) {
			t.Errorf("%q: status %d, want %q in %s%s", step.args, got.status, step.want, got.stdout, got.stderr)
		}
	}
}
