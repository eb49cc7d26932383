package claude

import (
	"github.com/cespare/xxhash/v2"

	"clew/reader/jsonl"
	"clew/thread"
)

// An item is what the scan keeps of a record, or of one block of it. It depends on that record
// alone and holds no pointer. Ids and texts are hashes.
type item struct {
	id, parent uint64
	key        uint64 // the id of a call or its result; the text of a prompt; the id of a successor
	unixMilli  int64
	name       uint32 // of a tool or an unknown record, in skeleton.names; for a mid-turn prompt, its id
	task       uint32 // the workflow task or to-do item that it starts or refers to
	block      int32  // among the objects of the message's content
	form       form
	kind       recordKind
	link       thread.LinkKind
	flags      flags
}

type flags uint8

const (
	laterBlock flags = 1 << iota // an earlier item has the same record
	unlinked
	sidechain
	cannotMatch
	mayFail
	spilled
	enqueued // on a queue row: the prompt was typed
	absorbed // the prompt was taken into the running turn
)

func flagIf(holds bool, flag flags) flags {
	if holds {
		return flag
	}
	return 0
}

type items = []jsonl.Item[item]

// A skeleton is the result of scanning one file.
type skeleton struct {
	items  items
	names  []string
	notes  []byte
	report jsonl.Report
}

// hash returns 0 for no text. Among the ids of one thread, 64 bits do not collide.
func hash(text []byte) uint64 {
	if len(text) == 0 {
		return 0
	}
	return xxhash.Sum64(text)
}
