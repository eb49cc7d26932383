package history

import (
	"testing"

	"clew/thread/shell"
)

// FuzzScript holds that nothing which precedes a write to the file hides it.
func FuzzScript(f *testing.F) {
	f.Add("cd x && sed -i 's/a/b/' \"a b\" > c; cat <<EOF | tee -a d\n$(git checkout .)\nEOF\n")
	f.Add(`a=$a$a; for f in $a {1..9}; do awk '{print > $f}' "$f"; done`)
	f.Fuzz(func(t *testing.T, text string) {
		target := newTargetFile(file)
		target.judge(parseScript(text), true)
		whole := text + "\ndate > " + file
		if commands, parsed := shell.Parse(whole); !parsed || len(commands) == 0 || len(commands[len(commands)-1].Writes) == 0 {
			return // the write became part of a here-document or a string
		}
		if got := target.judge(parseScript(whole), true); got != changes {
			t.Errorf("%q: effect %d", whole, got)
		}
	})
}
