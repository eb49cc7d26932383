package cline

import (
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

var (
	callOpening = kit.Pattern(`(?m)^[ \t]*<(read_file|write_to_file|replace_in_file|apply_patch|execute_command|search_files|` +
		`list_files|list_code_definition_names|browser_action|use_mcp_tool|access_mcp_resource|load_mcp_documentation|web_fetch|` +
		`web_search|ask_followup_question|attempt_completion|plan_mode_respond|new_task|new_rule|summarize_task|condense|use_skill)>`)
	parameterOpening = kit.Pattern(`<([a-z_]+)>`)
	searchAndReplace = kit.Pattern(`(?ms)^[-<]{3,} SEARCH>?\n(.*?)^={3,}\n(.*?)^[+>]{3,} REPLACE`)
)

// cutXMLCall parts a reply into its words and the call at its end, whose parameters it returns as a JSON
// object. The client escapes nothing, so this is no job for an XML parser.
func cutXMLCall(reply string) (text, name, input string) {
	opening := callOpening().FindStringSubmatchIndex(reply)
	if opening == nil {
		return reply, "", ""
	}
	name, body := reply[opening[2]:opening[3]], reply[opening[1]:]
	end := strings.LastIndex(body, "</"+name+">")
	if end < 0 {
		return reply, "", ""
	}
	return reply[:opening[0]] + "\n" + body[end+len(name)+len("</>"):], name, parametersIn(body[:end])
}

func parametersIn(body string) string {
	var members []string
	for {
		opening := parameterOpening().FindStringSubmatchIndex(body)
		if opening == nil {
			return "{" + strings.Join(members, ",") + "}"
		}
		key, rest := body[opening[2]:opening[3]], body[opening[1]:]
		closing, holdsFile := "</"+key+">", key == "content" || key == "diff"
		end := strings.Index(rest, closing)
		if holdsFile {
			end = strings.LastIndex(rest, closing)
		}
		if end < 0 {
			end, closing = len(rest), ""
		}
		value := strings.TrimSpace(rest[:end])
		if holdsFile {
			value = strings.TrimPrefix(rest[:end], "\n")
		}
		members = append(members, `"`+key+`":`+string(gjson.AppendJSONString(nil, value)))
		body = rest[end+len(closing):]
	}
}

func replacementsIn(diff string) (all []thread.Replacement) {
	for _, block := range searchAndReplace().FindAllStringSubmatch(diff, -1) {
		all = append(all, thread.Replacement{Old: block[1], New: block[2]})
	}
	return all
}
