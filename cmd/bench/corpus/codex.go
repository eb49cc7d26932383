package corpus

import (
	"path/filepath"
	"strings"
)

// Codex describes a Codex store of one rollout: at full size 4 GB, with lines of 79 MB.
type Codex struct {
	Summary
	LongestLine int
}

// A rollout writes a Codex thread whose prompts carry screenshots. Each compaction repeats the
// prompts so far, images and all, which is what makes real rollouts huge.
type rollout struct {
	*Generator
	lines
	Summary
	ordinal int
	history strings.Builder // the prompts, as the items of a JSON array
}

// Codex writes the store below home.
func (g *Generator) Codex(home string) (*Codex, error) {
	const turnsInWindow = 20
	g.needles = nil
	r := &rollout{Generator: g, lines: lines{at: epoch}}
	r.ID = g.uuid()
	r.Path = filepath.Join(".codex/sessions/2026/01/05", "rollout-2026-01-05T09-00-00-"+r.ID+".jsonl")
	err := r.create(filepath.Join(home, r.Path), func() {
		r.record("session_meta", `{"id":"`+r.ID+`","timestamp":"`+timestamp(epoch)+`","cwd":"/home/dev/work/service-00","cli_version":"0.169.0",`+
			`"source":"cli","history_mode":"paginated","base_instructions":{"text":`+quote(r.prose(300))+`}}`)
		for r.bytes < g.scaled(4000*MB) {
			for range turnsInWindow {
				r.turn()
			}
			r.record("compacted", `{"message":`+quote(r.prose(40))+`,"replacement_history":[`+r.history.String()+`]}`)
			r.Compactions++
		}
		r.turn()
	})
	r.Bytes = r.bytes
	return &Codex{r.Summary, r.longest}, err
}

func (r *rollout) record(kind, payload string) {
	r.at = r.tick(r.at)
	r.line(`{"timestamp":%q,"ordinal":%d,"type":%q,"payload":%s}`, timestamp(r.at), r.ordinal, kind, payload)
	r.ordinal++
}

func (r *rollout) turn() {
	id := quote(r.uuid())
	r.record("event_msg", `{"type":"task_started","turn_id":`+id+`}`)
	r.record("turn_context", `{"turn_id":`+id+`,"cwd":"/home/dev/work/service-00","model":"gpt-5.5"}`)
	r.prompt()
	for range r.rng.Intn(14) {
		r.command()
	}
	text := quote(r.message(&r.Summary, 3+r.rng.Intn(10)))
	r.record("response_item", `{"type":"message","role":"assistant","phase":"final_answer","content":[{"type":"output_text","text":`+text+`}]}`)
	r.record("event_msg", `{"type":"task_complete","turn_id":`+id+`,"last_agent_message":`+text+`}`)
}

func (r *rollout) prompt() {
	text := quote(r.message(&r.Summary, 1+r.rng.Intn(6)))
	parts := `{"type":"input_text","text":` + text + `}`
	if r.rng.Intn(2) == 0 {
		parts += `,{"type":"input_image","image_url":"data:image/png;base64,` + r.token(r.scaled(MB/4+r.rng.Intn(MB))) + `"}`
	}
	item := `{"type":"message","role":"user","content":[` + parts + `]}`
	r.record("response_item", item)
	r.record("event_msg", `{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":`+text+`}]}}`)
	if r.history.Len() == 0 {
		r.history.WriteString(item)
	} else if r.history.Len()+len(item) < r.scaled(79*MB) {
		r.history.WriteString("," + item)
	}
}

func (r *rollout) command() {
	id, src := quote("call_"+r.token(24)), r.source()
	r.record("response_item", `{"type":"reasoning","summary":[],"content":null,"encrypted_content":"`+r.token(1200)+`"}`)
	r.record("response_item", `{"type":"function_call","name":"exec_command","arguments":`+quote(`{"cmd":`+quote("cat "+src.path)+`}`)+`,"call_id":`+id+`}`)
	output := "Wall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n" + r.excerpt(src, 60)
	r.record("response_item", `{"type":"function_call_output","call_id":`+id+`,"output":`+quote(output)+`}`)
	r.Tools++
}
