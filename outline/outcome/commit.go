package outcome

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"clew/thread"
	"clew/thread/shell"
)

const subjectLength = 200

// commitsOf returns the commits that a call made. verdicts is nil if it has not run to its end.
func commitsOf(steps []step, output string, verdicts []verdict) []Commit {
	if !slices.ContainsFunc(steps, mayCommit) {
		return nil
	}
	if commits := printedCommits(output); len(commits) > 0 {
		return commits
	}
	var commits []Commit
	for i := range verdicts {
		s := &steps[i]
		switch {
		case verdicts[i] != succeeded || contains(output, "nothing to commit", "no changes added", "nothing added"):
		case shell.Among("merge pull", strings.TrimPrefix(s.name, "git ")) && strings.Contains(output, "Merge made by"):
			commits = append(commits, Commit{Subject: strings.TrimSpace("Merge " + strings.Join(operands(s.args), " "))})
			if subject := messageOf(s); subject != "" {
				commits[len(commits)-1].Subject = subject
			}
		case s.name == "git commit" && (isQuiet(s) || s.Piped && showsCommit(output)):
			subject := messageOf(s)
			commits = append(commits, Commit{Hash: loggedHash(output, subject), Subject: subject})
		}
	}
	return commits
}

// mayCommit is false for the steps that would only show the line of a commit, such as "cat".
func mayCommit(s step) bool {
	if verb, isGit := strings.CutPrefix(s.name, "git "); isGit {
		return shell.Among("commit merge pull rebase cherry-pick revert am ci", verb) && !s.hasOption("--dry-run")
	}
	return s.role == working && contains(s.name, "commit", "release", "publish", "ship", "version")
}

func isQuiet(s *step) bool { return s.hasOption("-q --quiet -qm -qam -aqm") || len(s.Writes) > 0 }

// showsCommit reports whether an output has git's report of a commit, or the end of one.
func showsCommit(output string) bool {
	hasSummary := contains(output, " changed, ", " create mode 1", " delete mode 1")
	isDiffStat := strings.Contains(output, " | ")
	return hasSummary && !isDiffStat || len(printedCommits(output)) > 0
}

// printedCommits reads the lines in which git announces a commit: "[main (root-commit) 1a2b3c4] Subject".
func printedCommits(output string) (commits []Commit) {
	for text := range strings.Lines(output) {
		if strings.IndexByte(text, '\x1b') >= 0 {
			text = ansi.Strip(text)
		}
		text = text[strings.LastIndexByte(strings.TrimRight(text, "\r\n"), '\r')+1:]
		if !strings.HasPrefix(text, "[") {
			continue
		}
		inside, subject, closed := strings.Cut(text[1:], "] ")
		at := strings.LastIndexByte(inside, ' ')
		if !closed || at < 0 || !IsHash(inside[at+1:]) {
			continue
		}
		branch, _, _ := strings.Cut(inside[:at], " (")
		if branch == "detached HEAD" {
			branch = ""
		}
		commit := Commit{strings.Clone(inside[at+1:]), strings.Clone(branch), thread.OneLine(subject, subjectLength)}
		if !strings.Contains(branch, " ") && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// IsHash reports whether text has the form of a commit's hash, short or full.
func IsHash(text string) bool {
	return len(text) >= 7 && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}

// messageOf returns the first line of the message that a step gives to git.
func messageOf(s *step) string {
	message := s.Input
	for i, arg := range s.args {
		if text, ok := strings.CutPrefix(arg, "--message="); ok {
			message = text
			break
		}
		isShort := isOption(arg) && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "m")
		if (isShort || arg == "--message") && i+1 < len(s.args) {
			message = s.args[i+1]
			break
		}
	}
	if strings.HasPrefix(message, "$(cat <<") {
		_, message, _ = strings.Cut(message, "\n")
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return thread.OneLine(subject, subjectLength)
}

// loggedHash returns the hash beside a subject, as "git log --oneline" prints it after a quiet commit.
func loggedHash(output, subject string) string {
	for text := range strings.Lines(output) {
		hash, rest, _ := strings.Cut(text, " ")
		if subject != "" && IsHash(hash) && strings.Contains(rest, strings.TrimSuffix(subject, "…")) {
			return strings.Clone(hash)
		}
	}
	return ""
}

func operands(args []string) []string { return slices.DeleteFunc(slices.Clone(args), isOption) }
