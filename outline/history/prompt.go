package history

import (
	"context"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A Prompt is what the person said, masked if the catalog redacts. Its Ref is 0 if there is none.
type Prompt struct {
	Address thread.Address
	Text    string
	InCall  bool // it is an answer, or the reason for a refusal
}

// promptOf returns the person's last prompt before an operation.
func promptOf(ctx context.Context, f *catalog.Session, op *Operation) (last Prompt, err error) {
	err = eachWordsBefore(ctx, f, op, (*thread.Entry).IsPrompt, func(words Prompt) bool {
		last = words
		return false
	})
	return last, err
}

// wordsBefore returns the person's last words before an operation. If those are an answer or only a
// go-ahead, the request that they belong to comes before them.
func wordsBefore(ctx context.Context, f *catalog.Session, op *Operation) (words []Prompt, err error) {
	const leastWords = 3
	speaks := func(e *thread.Entry) bool { return e.IsPrompt() || e.MaySpeak() }
	err = eachWordsBefore(ctx, f, op, speaks, func(said Prompt) bool {
		isRequest := !said.InCall && (len(strings.Fields(said.Text)) >= leastWords || len(said.Text) > 10*leastWords)
		if isRequest || words == nil {
			words = slices.Insert(words, 0, said)
		}
		return !isRequest
	})
	return words, err
}

// eachWordsBefore visits what the person said in the wanted events before an operation, or before
// the start of the subagent that made it, from the latest back.
func eachWordsBefore(ctx context.Context, f *catalog.Session, op *Operation, wanted func(*thread.Entry) bool, visit func(Prompt) (more bool)) error {
	main, err := f.Open(ctx, nil, reader.Options{})
	if err != nil {
		return err
	}
	defer main.Close()
	ref := min(op.Address.Ref, main.Len())
	if op.Address.Subagent != "" {
		ref = startOf(main, op)
	}
	for rewound := ref > 0 && main.Entry(ref).Abandoned; ref > 0; ref-- {
		if entry := main.Entry(ref); !wanted(entry) || entry.Abandoned && !rewound {
			continue
		}
		event, err := main.Load(ref, thread.Plain)
		if err != nil {
			return err
		}
		if event.Tool != nil && event.Tool.UserWords == "" {
			continue
		}
		if !visit(Prompt{main.Address(ref), event.UserWords(), event.Tool != nil}) {
			break
		}
	}
	return nil
}

// startOf returns the ref of the last call before an operation that started or addressed its
// subagent. If there is none, as for a nested one, it returns the last ref before the operation.
func startOf(main *catalog.Thread, op *Operation) int {
	last := main.Len()
	if !op.Time.IsZero() {
		if later := slices.IndexFunc(main.Entries, func(e thread.Entry) bool { return e.UnixMilli > op.Time.UnixMilli() }); later >= 0 {
			last = later
		}
	}
	for ref := last; ref > 0; ref-- {
		if e := main.Entry(ref); e.Kind == thread.ToolCall && (e.Action == thread.Spawn || e.Action == thread.Other) {
			if call, err := main.Load(ref, thread.Plain); err == nil && call.Subagent == op.Address.Subagent {
				return ref
			}
		}
	}
	return last
}
