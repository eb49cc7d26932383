//go:build live

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// An object is JSON in another program's format.
type object = map[string]any

// An api is the wire format of one kind of model service. Its paths into a request are gjson's.
type api struct {
	pathEnd      string
	messagesPath string
	resultPath   string // to the result of the call with the id %s
	send         func(w http.ResponseWriter, r *http.Request, answer *reply, id string, tokens int)
}

var (
	messagesAPI  = api{"/messages", "messages", `messages.#.content|@flatten|#(tool_use_id==%q).content`, sendMessage}
	responsesAPI = api{"/responses", "input", `input|@reverse|#(call_id==%q).output`, sendResponse}
	chatAPI      = api{"/chat/completions", "messages", `messages.#(tool_call_id==%q).content`, sendCompletion}
	geminiAPI    = api{"enerateContent", "contents", // streamed or not
		`contents.#.parts|@flatten|#(functionResponse.id%%"*%s").functionResponse.response`, sendCandidate}
)

func sendMessage(w http.ResponseWriter, _ *http.Request, answer *reply, id string, tokens int) {
	message := object{
		"id": "msg_" + id, "role": "assistant", "model": "demo", "content": []any{},
		"usage": object{"input_tokens": tokens},
	}
	events := []object{{"type": "message_start", "message": message}}
	blocks := 0
	addBlock := func(start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": blocks, "content_block": start},
			object{"type": "content_block_delta", "index": blocks, "delta": delta},
			object{"type": "content_block_stop", "index": blocks})
		blocks++
	}
	stop := "end_turn"
	if answer.text != "" {
		addBlock(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": answer.text})
	}
	if c := answer.call; c != nil {
		stop = "tool_use"
		addBlock(object{"type": "tool_use", "id": c.id, "name": c.name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(c.args)})
	}
	stream(w, append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}},
		object{"type": "message_stop"})...)
}

func sendResponse(w http.ResponseWriter, _ *http.Request, answer *reply, id string, tokens int) {
	addItem := func(item object) { stream(w, object{"type": "response.output_item.done", "item": item}) }
	if answer.text != "" {
		addItem(object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": answer.text}}})
	}
	if c := answer.call; c != nil {
		item := object{"type": "function_call", "call_id": c.id, "name": c.name, "arguments": encode(c.args)}
		if c.namespace != "" {
			item["namespace"] = c.namespace
		}
		addItem(item)
	}
	used := object{"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
	stream(w, object{"type": "response.completed", "response": object{"id": id, "usage": used}})
}

func sendCompletion(w http.ResponseWriter, _ *http.Request, answer *reply, id string, tokens int) {
	delta, finish := object{"role": "assistant", "content": answer.text}, "stop"
	if c := answer.call; c != nil {
		finish = "tool_calls"
		function := object{"name": c.name, "arguments": encode(c.args)}
		delta["tool_calls"] = []object{{"index": 0, "id": c.id, "type": "function", "function": function}}
	}
	used := object{"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
	stream(w, object{"id": id, "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}, "usage": used})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func sendCandidate(w http.ResponseWriter, r *http.Request, answer *reply, _ string, tokens int) {
	var parts []object
	if answer.text != "" {
		parts = append(parts, object{"text": answer.text})
	}
	if c := answer.call; c != nil {
		parts = append(parts, object{"functionCall": object{"id": c.id, "name": c.name, "args": c.args}})
	}
	response := object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": tokens},
	}
	if strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
		stream(w, response)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(response))
}

// stream writes server-sent events.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // the suite's own values are all plain
	}
	return string(data)
}
