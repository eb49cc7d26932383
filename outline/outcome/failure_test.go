package outcome

import "testing"

func TestTheSameFailure(t *testing.T) {
	for _, c := range []struct {
		asked, output string
		same          bool
	}{
		{"./a/b.go:3:9: undefined: cool", "# kiln\nramp.go:71:2: undefined: cool", true},
		{"./a/b.go:3:9: undefined: cool", "ramp.go:71:2: undefined: cooler", false},
		{"src/a.ts(1,2): error TS2304: Cannot find name 'x'.", "b.ts:9:9 - \x1b[91merror\x1b[0m TS2304: Cannot find name 'x'.", true},
		{"Error: listen EADDRINUSE: address already in use 127.0.0.1:3000", "Error: listen EADDRINUSE: address already in use :::8080", true},
		{"EADDRINUSE", "Error: listen EADDRINUSE: address already in use", true},
		{"bash: line 1: glaze: command not found", "/bin/sh: glaze: command not found", true},
		{"Cannot find module '@kiln/door'", "Cannot find module '@kiln/lid'", false},
		{"thread 'a' panicked at src/a.rs:1:1:\nthe door is stuck", "thread 'b' panicked at b.rs:2:2:\nthe door is stuck", true},
		{"thread 'a' panicked at src/a.rs:1:1:\nthe door is stuck", "thread 'a' panicked at src/a.rs:1:1:\nit is cold", false},
		// A stock comparison needs its numbers or its test.
		{"E   assert 3 == 4", "E   assert 3 == 4", true},
		{"E   assert 3 == 4", "E   assert 7 == 9", false},
		{"___ test_rate ___\nE   assert 3 == 4", "___ test_rate ___\nE   assert 7 == 9", true},
	} {
		failure, err := NewFailure(c.asked)
		if err != nil || (failure.In(c.output) != "") != c.same {
			t.Errorf("%q in %q: want %v (%v)", c.asked, c.output, c.same, err)
		}
	}
}

func TestEveryRealFailureFindsItself(t *testing.T) {
	for name, r := range recordings(t) {
		if r.exitCode == 0 || r.output == "" {
			continue
		}
		failure, err := NewFailure(r.output)
		if err != nil || failure.In(r.output) == "" {
			t.Errorf("%s: %+v, %v", name, failure, err)
			continue
		}
		if again, err := NewFailure(failure.Line); err != nil || again.In(r.output) == "" {
			t.Errorf("%s: its line alone gives %+v, %v", name, again, err)
		}
	}
}
