package codex

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// maxHeaderLines bounds the search for the end of a header.
const maxHeaderLines = 12

// aborted opens a line in the output of a call that the person stopped.
const aborted = "aborted by user"

// An outcome is what the text of an output says of its call. No output has an error flag.
type outcome struct {
	text           string // without the header's bookkeeping, but with its status
	headed         bool   // the text has a whole header, which alone decides
	failed, denied bool
	exitCode       int
	task           string // the process or script that is still running
}

// bookkeeping opens the lines of a header that say nothing about the work.
var bookkeeping = [...]string{"Chunk ID:", "Wall time", "Original token count:", "Duration:"}

// failures open the texts that the client writes in place of a tool's output.
var failures = [...]string{
	"apply_patch verification failed", "exec_command failed", "write_stdin failed", "execution error",
	"failed in sandbox", "failed to parse function arguments", "unsupported call", "unsupported custom tool call",
	"command timed out", "exec command rejected", "patch rejected", "rejected by user",
}

func parseOutput(text string) outcome {
	if o, ok := parseHeader(text); ok {
		return o
	}
	if strings.HasPrefix(text, "{") && jsonl.Valid(text) {
		output, code := gjson.Get(text, "output"), gjson.Get(text, "metadata.exit_code")
		if output.Type == gjson.String && code.Exists() {
			return outcome{text: output.Str, failed: code.Int() != 0, exitCode: int(code.Int())}
		}
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	header, _, _ := strings.Cut(text, "Output:")
	stopped := text == "aborted" || strings.HasPrefix(text, aborted) || strings.Contains(header, "\n"+aborted)
	failed := stopped || kit.HasAnyPrefix(text, failures[:]...)
	return outcome{text: text, failed: failed, denied: failed && strings.Contains(firstLine, "rejected by user")}
}

// commandOpening begins the header of 0.118, which repeats the command on as many lines as it has.
const commandOpening = "Command: "

// afterCommand returns the rest of a header that opens with the command, and other text as it is.
func afterCommand(text string) string {
	if !strings.HasPrefix(text, commandOpening) {
		return text
	}
	offset := 0
	for line := range strings.Lines(text) {
		if kit.HasAnyPrefix(line, "Chunk ID: ", "Wall time: ") && endsHeader(text[offset:]) {
			return text[offset:]
		}
		offset += len(line)
	}
	return text
}

// endsHeader reports whether text has only the client's own lines up to "Output:".
func endsHeader(text string) bool {
	var status outcome
	lines := 0
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		lines++
		if lines > maxHeaderLines || !kit.HasAnyPrefix(line, bookkeeping[:]...) && !status.readStatus(line) {
			return line == "Output:"
		}
	}
	return false
}

// parseHeader reads the lines that the client puts before a tool's own output, up to "Output:".
func parseHeader(text string) (o outcome, ok bool) {
	var kept strings.Builder
	rest := afterCommand(text)
	for n := 0; n < maxHeaderLines && rest != "" && !o.headed; n++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSuffix(line, "\r")
		switch {
		case line == "Output:" && n > 0:
			o.headed = true
		case kit.HasAnyPrefix(line, bookkeeping[:]...):
		case o.readStatus(line) || n > 0:
			kept.WriteString(line + "\n")
		default:
			return outcome{}, false
		}
	}
	o.text = text
	if o.headed {
		if cause, threw := strings.CutPrefix(rest, "Script error:\n"); threw {
			rest = "Script error: " + cause // so that the line that tells of the failure names it
		}
		thread.MakeRoom(len(rest))
		o.text = kept.String() + rest
	}
	return o, true
}

// readStatus reports whether a line is one that tells how a call ended.
func (o *outcome) readStatus(line string) bool {
	rest := line[strings.LastIndexByte(line, ' ')+1:]
	switch {
	case kit.HasAnyPrefix(line, "Process exited with code ", "Exit code: "):
		o.exitCode, _ = strconv.Atoi(rest)
		o.failed = o.failed || o.exitCode != 0
	case kit.HasAnyPrefix(line, "Process running with session ID ", "Script running with cell ID "):
		o.task = rest
	case kit.HasAnyPrefix(line, "Script failed", aborted):
		o.failed = true
	default:
		return kit.HasAnyPrefix(line, "Script completed", "Script terminated")
	}
	return true
}
