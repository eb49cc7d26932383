package codex

import (
	"cmp"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"clew/reader/jsonl"
	"clew/thread"
)

// displayEvent decodes an event_msg record, which the client wrote for its display.
func (d *decoder) displayEvent(usage bool) {
	event := d.payload
	switch kind := event.Get("type").Bytes(); string(kind) {
	case "token_count":
		if info := event.Get("info"); usage && info.IsObject() {
			total, last := readTokens(info.Get("total_token_usage")), readTokens(info.Get("last_token_usage"))
			d.emit(record{kind: tokenCount, tokens: &tokenCounts{total, last}})
		}
	case "item_completed":
		d.completedItem(event.Get("item"))
	case "user_message":
		d.echo(thread.User, pieceOf(event.Get("message"), promptText), digestOf(event.Get("message")))
	case "agent_message":
		d.echo(thread.Assistant, pieceOf(event.Get("message"), plainText), 0)
	case "thread_goal_updated":
		d.goal(event.Get("goal", "objective"))
	case nameEvent:
		d.emit(record{kind: threadName, name: event.Get("thread_name").String()})
	case "task_started", "turn_started":
		d.emit(record{kind: turnStart, turn: event.Get("turn_id").String()})
	case "task_complete", "turn_complete":
		if message := event.Get("error", "message"); message.IsString() {
			d.notice(thread.NoticeAPIError, message, errorText)
		}
	case "error":
		d.notice(thread.NoticeAPIError, event.Get("message"), errorText)
	case "turn_aborted":
		d.notice(thread.NoticeInterrupt, event.Get("reason"), plainText)
	case "thread_rolled_back":
		d.emit(record{kind: rollback, count: int32(min(max(event.Get("num_turns").Int(), 0), math.MaxInt32))})
	case "entered_review_mode":
		d.review(event)
	case "exec_command_end":
		d.toolFact(commandFact, event, "call_id")
	case "patch_apply_end":
		d.toolFact(patchFact, event, "call_id")
	case "mcp_tool_call_end":
		d.toolFact(statusFact, event, "call_id")
	case "sub_agent_activity":
		d.toolFact(statusFact, event, "event_id")
	case "dynamic_tool_call_response":
		d.toolFact(statusFact, event, "call_id")
	case "agent_reasoning", "agent_reasoning_raw_content", "context_compacted", "exited_review_mode", "item_started",
		"thread_settings_applied", "web_search_end", "image_generation_end", "view_image_tool_call",
		"dynamic_tool_call_request", "guardian_assessment", "collab_agent_spawn_end", "collab_agent_interaction_end",
		"collab_waiting_end", "collab_close_end", "collab_resume_end":
	default:
		d.emit(record{kind: unknownEvent, name: "event_msg/" + string(kind)})
	}
}

func (d *decoder) completedItem(item jsonl.Value) {
	switch kind := item.Get("type").Bytes(); string(kind) {
	case "UserMessage":
		var pieces []piece
		var digest uint64
		for parts := item.Get("content").Objects(); parts.Next(); {
			pieces = append(pieces, partPiece(parts.Value(), promptText))
			if text := parts.Value().Get("text"); text.IsString() {
				digest = digestOf(text)
			}
		}
		d.echo(thread.User, pieces, digest)
	case "AgentMessage":
		d.echo(thread.Assistant, contentPieces(item.Get("content")), 0)
	case "CommandExecution":
		// A command that the person ran comes again as a message.
		if string(item.Get("source").Bytes()) != "user_shell" {
			d.toolFact(commandFact, item, "id")
		}
	case "FileChange":
		d.toolFact(patchFact, item, "id")
	case "McpToolCall", "DynamicToolCall", "CollabAgentToolCall", "SubAgentActivity":
		d.toolFact(statusFact, item, "id")
	case "EnteredReviewMode":
		d.review(item)
	case "Reasoning", "WebSearch", "ContextCompaction", "ExitedReviewMode", "Plan", "Extension", "HookPrompt",
		"ImageView", "ImageGeneration":
	default:
		d.emit(record{kind: unknownEvent, name: "item_completed/" + string(kind)})
	}
}

func (d *decoder) echo(role thread.Role, pieces []piece, digest uint64) {
	if len(pieces) > 0 {
		completed := d.payload.Get("item").Exists()
		d.emit(record{
			kind: echo, event: thread.Message, role: role, pieces: pieces, digest: digest, completed: completed,
		})
	}
}

func (d *decoder) goal(objective jsonl.Value) {
	if !objective.IsBlank() {
		d.emit(record{
			kind: goalUpdate, event: thread.Message, role: thread.User,
			pieces: pieceOf(objective, plainText), digest: xxhash.Sum64(objective.Bytes()),
		})
	}
}

func (d *decoder) review(request jsonl.Value) {
	hint := piece{request.Get("user_facing_hint").Piece(), reviewText}
	d.emit(record{event: thread.Notice, name: thread.NoticeCommand, pieces: []piece{hint}})
}

// A factKind says what the client noted about a call, beside the call's own output.
type factKind uint8

const (
	statusFact  factKind = iota // only how it ended, and perhaps which agent it concerns
	commandFact                 // a command that it ran
	patchFact                   // files that it changed
)

func (d *decoder) toolFact(kind factKind, item jsonl.Value, idKey string) {
	receiver := strings.Clone(item.Get("receiver_thread_ids").Peek().Get("0").Str)
	fact := record{
		kind: toolFact, fact: kind, id: item.Get(idKey).String(), turn: d.payload.Get("turn_id").String(),
		name:   item.Get("agent_path").String(),
		link:   cmp.Or(item.Get("agent_thread_id").String(), receiver),
		failed: itemFailed(item),
	}
	if kind != statusFact {
		fact.pieces = pieceOf(item, plainText)
	}
	d.emit(fact)
}

func itemFailed(item jsonl.Value) bool {
	status, success, result := string(item.Get("status").Bytes()), item.Get("success"), item.Get("result")
	return status == "failed" || status == "declined" || item.Get("exit_code").Int() != 0 ||
		success.Exists() && !success.IsTrue() || result.Get("Err").Exists() || result.Get("Ok", "isError").IsTrue()
}
