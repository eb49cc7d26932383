package codebuff

import (
	"strconv"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// judgeByWording tells a failure from the text of a result, which is loose YAML or a bare message.
func judgeByWording(tool *thread.Tool) {
	result := tool.Result
	switch tool.Action {
	case thread.Shell:
		// A command that printed something has only that for a result.
		if kit.HasAnyPrefix(result.Text, "command: ", "stdout:", "stderr:", "exitCode: ", "errorMessage:") {
			code, _ := member(result.Text, "exitCode")
			result.ExitCode, _ = strconv.Atoi(code)
			_, hasError := member(result.Text, "errorMessage")
			result.Error = result.ExitCode != 0 || hasError
		}
	case thread.Edit, thread.Write:
		messages, hasDiff := withoutDiff(result.Text)
		_, hasError := member(messages, "errorMessage")
		result.Error = hasError || isRefusal(messages)
		for i := range tool.Files { // of several replacements, those that fit are made
			tool.Files[i].Applied = result.Error && hasDiff && !hasError
		}
	default:
		result.Error = strings.HasPrefix(result.Text, "errorMessage:")
	}
}

// member returns the rest of the line that has a key at the top level.
func member(yaml, key string) (value string, found bool) {
	_, value, found = strings.Cut("\n"+yaml, "\n"+key+":")
	value, _, _ = strings.Cut(value, "\n")
	return strings.TrimSpace(value), found
}

// withoutDiff takes out of a result what it quotes of the file.
func withoutDiff(yaml string) (rest string, hasDiff bool) {
	var kept strings.Builder
	inDiff := false
	for line := range strings.Lines(yaml) {
		switch {
		case kit.HasAnyPrefix(line, "unifiedDiff:", "@@"):
			inDiff, hasDiff = true, true
		case kit.HasAnyPrefix(line, "message:", "errorMessage:"):
			inDiff = false
		}
		if !inDiff {
			kept.WriteString(line)
		}
	}
	return kept.String(), hasDiff
}

func isRefusal(messages string) bool {
	inOrder := func(first, second string) bool {
		_, rest, _ := strings.Cut(messages, first)
		return strings.Contains(rest, second)
	}
	return kit.ContainsAny(messages, "Failed to write to file", "Failed to apply patch", "The file does not exist") ||
		inOrder("The old string", "was not found") || inOrder("Found ", " occurrences")
}
