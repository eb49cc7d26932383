package history

import "testing"

func FuzzScript(f *testing.F) {
	f.Add("cd x && sed -i 's/a/b/' \"a b\" > c; cat <<EOF | tee -a d\n$(git checkout .)\nEOF\n")
	f.Fuzz(func(t *testing.T, script string) {
		if commands := splitScript(script); len(commands) > len(script)+1 {
			t.Fatalf("%q has %d commands", script, len(commands))
		}
	})
}
