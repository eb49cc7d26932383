package outline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"clew/thread"
)

// causeReach is how much of each end of a long output is searched for the cause of a failure.
const causeReach = 16 << 10

// causeSigns are the marks of a line that says why a command failed, the most telling first.
var causeSigns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^panic: |panicked at|^E {2,}\S|^(\S*\.)?\w*(Error|Exception)\b( \[\w+\])?: |(^|[ :])(error|fatal)(\[\w+\]| TS\d+)?: |^(ERROR|FATAL): `),
		regexp.MustCompile(`^\S+\.\w+:\d+(:\d+)?: `),
		regexp.MustCompile(`(?i)no such |not found|permission denied|refused|timed out|cannot |can't |unable to |undefined|expected|conflict`),
		regexp.MustCompile(`(?i)\bfail|\berr(or)?\b|[✗✕✖]`),
	}
})

// noCause matches lines that only say again that it failed, or that are not about the failure.
var noCause = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(exit code:? -?\d+|exit status \d+|(process|command) exited with code \d+|wall time.*|chunk id.*|original token count.*|output:|script (completed|failed)|</?\w+>|<exited with exit code \d+>|[-=_*~^ ]*)$|\bwarning[:\[]`)
})

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// Cause returns the line of a failed call's result that best says why it failed.
func Cause(tool *thread.Tool) string {
	text := tool.Result.Text
	if len(text) > 2*causeReach {
		text = text[:causeReach] + "\n" + text[len(text)-causeReach:]
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(colours().ReplaceAllString(text, ""), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); !noCause().MatchString(line) {
			lines = append(lines, line[:min(len(line), 4*gistLength)])
		}
	}
	if len(lines) == 0 {
		return ""
	}
	if tool.Command == "" && tool.Result.ExitCode == 0 {
		return gist(lines[0]) // the client's own message
	}
	last := lines[len(lines)-1]
	if slices.Contains(lines, "Traceback (most recent call last):") {
		slices.Reverse(lines) // Python names the exception last
	}
	for _, sign := range causeSigns() {
		if i := slices.IndexFunc(lines, sign.MatchString); i >= 0 {
			return gist(lines[i])
		}
	}
	return gist(last)
}
