package corpus

import (
	"fmt"
	"path"
)

// The errors that commands fail with. The rare one is in three sessions, and fixed in each.
const (
	CommonError = "dial tcp 127.0.0.1:5432: connect: connection refused"
	RareError   = "ModuleNotFoundError: No module named 'axolotl'"
	RareFix     = "pip install axolotl"
)

// A Commit is one that a session made.
type Commit struct {
	Hash, Session string
}

// anyCommand returns a shell call in the mix of real sessions: most are checks or probes, one in ten
// fails, some of those behind a pipe, and a few commit.
func (s *session) anyCommand(src source) call {
	pkg := path.Dir(src.path)
	logged := s.decoy(s.excerpt(src, 25), s.rewound)
	passed := logged + "\nok  \t" + pkg + "\t0.412s"
	failed := fmt.Sprintf("%s\n--- FAIL: TestOpen (0.01s)\n    open_test.go:%d: %s\nFAIL\nFAIL\t%s\t0.102s",
		logged, 10+s.rng.Intn(400), CommonError, pkg)
	switch pick := s.rng.Intn(100); {
	case pick < 3:
		return s.commitCall(s.hash(), logged)
	case pick < 5:
		return shellCall("go test ./"+pkg+" 2>&1 | tail -40", s.prose(1), failed)
	case pick < 13:
		c := shellCall("go test ./"+pkg, s.prose(1), "Exit code 1\n"+failed)
		c.failed = true
		return c
	case pick < 30:
		return shellCall("go test ./... 2>&1 | tail -40", s.prose(1), passed)
	case pick < 60:
		return shellCall(fmt.Sprintf("grep -n -A25 'func [A-Z]' %s | head -%d", src.path, 25+s.rng.Intn(99)), s.prose(1), logged)
	}
	return shellCall("go test ./"+pkg, s.prose(1), passed)
}

func (s *session) hash() string {
	return fmt.Sprintf("%016x%016x%08x", s.rng.Uint64(), s.rng.Uint64(), s.rng.Uint32())
}

// commitCall makes a commit, before which a hook prints something.
func (s *session) commitCall(hash, hookOutput string) call {
	subject := fmt.Sprintf("Raise the limit to %d", s.rng.Intn(1000))
	command := "git add -A && git commit -m \"$(cat <<'EOF'\n" + subject + "\n\n" + s.prose(4) + "\nEOF\n)\""
	return shellCall(command, "Commit", fmt.Sprintf("%s\n[main %.7s] %s\n 2 files changed, 9 insertions(+)", hookOutput, hash, subject))
}

// fixRareError writes a turn that meets the rare error, fixes it and commits.
func (s *session) fixRareError() Commit {
	hash := s.hash()
	s.prompt(s.said(1))
	for _, c := range []call{
		shellCall("pytest 2>&1 | tail -5", "Test", "E   "+RareError+"\n1 failed in 0.21s"),
		shellCall(RareFix, "Install", "Successfully installed 1 package"),
		shellCall("pytest", "Test", "4 passed in 0.35s"),
		s.commitCall(hash, ""),
	} {
		c.id = "toolu_" + s.token(24)
		s.call(s.messageID(), &c)
		s.result(&c)
	}
	return Commit{hash, s.ID}
}
