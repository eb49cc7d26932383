package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Read:   []string{"read_many_files"},
	Edit:   []string{"replace"},
	Shell:  []string{"run_shell_command"},
	Search: []string{"grep_search", "search_file_content", "google_web_search"},
	Spawn:  []string{"invoke_agent", "delegate_to_agent"},
	Todo:   []string{"write_todos"},
	Plan:   []string{"exit_plan_mode"},
}

func newTool(name string, call gjson.Result, detail thread.Detail) *thread.Tool {
	args := call.Get("args")
	tool := toolNames.New(name, call.Get("id").Str, args.Raw)
	tool.Result, tool.Background = resultOf(call), args.Get("is_background").Bool()
	adjustFiles(tool, name, args)
	if tool.Result != nil {
		interpretResult(tool, call)
	}
	succeeded := tool.Result != nil && !tool.Result.Error
	if succeeded && len(tool.Files) == 1 && name != "read_many_files" && detail&thread.FileContent != 0 {
		addContent(&tool.Files[0], call, tool.Result.Text)
	}
	return tool
}

func interpretResult(tool *thread.Tool, call gjson.Result) {
	switch result := tool.Result; {
	case result.Error:
		tool.Denied = call.Get("status").Str == "cancelled" && kit.ContainsAny(result.Text, "User denied", "User did not allow")
	case tool.Action == thread.Shell:
		result.Text, result.ExitCode = shellOutput(result.Text, call.Get("resultDisplay").Str)
		result.Error = result.ExitCode != 0
	case tool.Action == thread.Ask:
		var answers []string
		gjson.Get(result.Text, "answers").ForEach(func(_, answer gjson.Result) bool {
			answers = append(answers, answer.String())
			return true
		})
		tool.UserWords = strings.Join(answers, "\n")
	case tool.Action == thread.Plan && strings.HasPrefix(result.Text, "Plan rejected"):
		tool.Denied, result.Error = true, true
		_, feedback, _ := strings.Cut(result.Text, "User feedback: ")
		tool.UserWords, _, _ = strings.Cut(feedback, "\n\nThe plan is stored at")
	}
}

// resultOf returns nil for a call that has not finished.
func resultOf(call gjson.Result) *thread.Result {
	status, id := call.Get("status").Str, call.Get("id").Str
	result := &thread.Result{Error: status == "error" || status == "cancelled", Time: kit.ParseTime(call.Get("timestamp").Str)}
	// The parts of sibling calls may be here too. Media follow the response that they belong to.
	parts := call.Get("result").Array()
	var texts []string
	own := true
	for _, part := range parts {
		response := part.Get("functionResponse")
		if response.Exists() {
			of := response.Get("id").Str
			own = of == id || of == "" || id == "" || len(parts) == 1
		}
		if !own {
			continue
		}
		if !response.Exists() {
			texts = append(texts, resultText(part))
			continue
		}
		body := response.Get("response")
		failure := body.Get("error")
		result.Error = result.Error || failure.String() != ""
		if output := body.Get("output"); output.Exists() || failure.Exists() {
			texts = append(texts, output.String(), failure.String())
		} else {
			texts = append(texts, cmp.Or(resultText(body.Get("content")), body.Raw))
		}
		texts = append(texts, resultText(response.Get("parts")))
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	if len(texts) > 0 {
		result.Text = strings.Join(texts, "\n")
	} else {
		result.Text = call.Get("resultDisplay").Str
		if len(parts) == 0 && !result.Error && status != "success" {
			return nil
		}
	}
	return result
}

func resultText(content gjson.Result) string {
	if content.Type == gjson.String {
		return strings.TrimSpace(content.Str)
	}
	return textOf(kit.Parse(content.Raw))
}

// shellOutput takes a command's output and exit code out of the client's report, which is
//
//	[Command: ... Directory: ...] Output: ... [Error: ...] [Exit Code: N] [Signal: ...] [Background PIDs: ...] Process Group PGID: N
//
// on separate lines. A code of 0 may be left out, so what the display shows is all the command's own.
func shellOutput(report, display string) (output string, code int) {
	output = strings.TrimSuffix(strings.TrimPrefix(report, "<untrusted_context>\n"), "\n</untrusted_context>")
	if _, rest, ok := strings.Cut(output, "\nOutput: "); ok && strings.HasPrefix(output, "Command: ") {
		output = rest
	} else {
		output = strings.TrimPrefix(output, "Output: ")
	}
	var kept string // lines of the report that say something
	if at := strings.LastIndex(output, "\nProcess Group PGID: "); at >= 0 {
		if _, after, more := strings.Cut(output[at+1:], "\n"); more {
			kept = strings.TrimPrefix("\n"+after, "\n</untrusted_context>")
		}
		output = output[:at]
	}
	for _, label := range []string{"Background PIDs: ", "Signal: ", "Exit Code: ", "Error: "} {
		at := strings.LastIndexByte(output, '\n')
		line := output[at+1:]
		value, ok := strings.CutPrefix(line, label)
		if !ok || at < 0 || strings.TrimSpace(output) == strings.TrimSpace(display) {
			continue
		}
		output = output[:at]
		if label == "Exit Code: " {
			code, _ = strconv.Atoi(value)
		} else if value != "(none)" && value != "0" {
			kept = "\n" + line + kept
		}
	}
	if output == "(empty)" {
		return strings.TrimPrefix(kept, "\n"), code
	}
	return output + kept, code
}
