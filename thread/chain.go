package thread

import "slices"

// A LinkKind is the part that a record plays in deciding what was abandoned.
type LinkKind uint8

// The kinds of link. Only steps, prompts and boundaries decide where a thread goes.
const (
	Passing  LinkKind = iota // an attachment, injected text, progress: it only passes the chain on
	Decoy                    // passing, and named as parent by records that do not follow it
	Step                     // a reply, a tool result or a summary
	Prompt                   // what opens a turn
	Boundary                 // a compaction; its Parent is the record before it, if it names one
)

// A Link is one record of a transcript in which records name their parents. Ids and texts are
// hashes, and 0 is none.
type Link struct {
	ID, Parent uint64
	Text       uint64 // of a prompt
	UnixMilli  int64
	Kind       LinkKind
	Type       uint8 // the client's; with the time it identifies a record that was written again under a new id
	IsReply    bool  // the model wrote it
	Unlinked   bool  // it says nothing of a parent, which is not the same as having none
}

// A Chain takes the records of a transcript in recorded order, and finds the copies among them
// and the turns that were abandoned. It keeps that order and hides only what is provably left
// behind: a prompt that a later one has replaced, with all that descends from it. Time and memory
// are linear in the number of records.
//
// Whether a record is a copy depends only on those before it, so appending never renumbers one.
type Chain struct {
	nodes    []node
	ids      idTable
	expected uint32 // only keeps the loads of Expect from being dropped
	// missing holds the nodes whose parent had not been seen when they were added.
	missing []missingParent
	queued  map[uint64]int32 // text of a waiting prompt -> the number of nodes when it was typed
	typedAt map[int32]int32  // the same number, for each prompt that had waited

	rewrites rewrites
	lastCopy int32 // the original of the record just added, if that repeated this file's history
	ownNodes bool  // the current file has had a record that is no copy
}

// none is the index of no node.
const none = -1

type node struct {
	id        uint64
	unixMilli int64
	parent    int32 // always an earlier node, so that there are no cycles
	anchor    int32 // the nearest ancestor that decides
	kind      LinkKind
	typ       uint8
	isReply   bool
}

func (n *node) decides() bool { return n.kind >= Step }

type missingParent struct {
	node int32
	id   uint64
}

// NewChain returns an empty chain with room for that many records.
func NewChain(capacity int) *Chain {
	c := new(Chain)
	c.Reset()
	c.Grow(capacity)
	return c
}

// Reset empties the chain, and keeps its memory for the next records.
func (c *Chain) Reset() {
	*c = Chain{
		nodes: c.nodes[:0], ids: c.ids.rebuilt(nil, 0), lastCopy: none,
		queued: map[uint64]int32{}, typedAt: map[int32]int32{},
	}
}

// Grow makes room for that many more records.
func (c *Chain) Grow(n int) {
	c.nodes = slices.Grow(c.nodes, n)
	c.ids = c.ids.rebuilt(c.nodes, len(c.nodes)+n)
}

// Len returns the number of records that were no copies.
func (c *Chain) Len() int { return len(c.nodes) }

// NextFile says that the records to come are in a file that continues the last, and may open
// with a copy of it.
func (c *Chain) NextFile() { c.ownNodes, c.lastCopy = false, none }

// Enqueue says that a prompt was typed now and will be recorded later. Such a prompt keeps the
// parent that was current when it was typed, which is no rewind.
func (c *Chain) Enqueue(text uint64) { c.queued[text] = int32(len(c.nodes)) }

// Withdraw says that a prompt has left the queue and will open no turn.
func (c *Chain) Withdraw(text uint64) { delete(c.queued, text) }

// Expect says that a record with an id is about to be added. Many such calls in a row wait for memory
// together, where the calls of Add would each wait alone.
func (c *Chain) Expect(id uint64) { c.expected += c.ids[uint32(id)&uint32(len(c.ids)-1)] }

// Add takes the next record, and reports whether it is new. If so, its index is Len()-1.
func (c *Chain) Add(link Link) (isNew bool) {
	slot, original := c.ids.find(link.ID, c.nodes)
	if original == none {
		original = c.rewrites.original(link, c.nodes)
	}
	if original != none {
		if c.ownNodes {
			c.lastCopy = original
		}
		return false
	}

	index := int32(len(c.nodes))
	parent := c.parentOf(link)
	anchor := parent
	if parent != none && !c.nodes[parent].decides() {
		anchor = c.nodes[parent].anchor
	}
	if link.Kind == Prompt {
		if at, waited := c.queued[link.Text]; waited {
			c.typedAt[index] = at
			delete(c.queued, link.Text)
		}
	}
	c.nodes = append(c.nodes, node{link.ID, link.UnixMilli, parent, anchor, link.Kind, link.Type, link.IsReply})
	c.ids.set(slot, c.nodes)
	c.lastCopy, c.ownNodes = none, true
	return true
}

// parentOf falls back on the previous record wherever the recorded parent cannot be believed.
func (c *Chain) parentOf(link Link) int32 {
	previous := int32(len(c.nodes)) - 1
	switch {
	case previous == none || link.isRoot():
		return none
	case link.Parent == 0 || link.Parent == c.nodes[previous].id:
		return previous
	}
	parent := c.indexOf(link.Parent)
	if parent == none && link.Kind != Boundary {
		c.missing = append(c.missing, missingParent{previous + 1, link.Parent})
	}
	if parent == none || parent == c.lastCopy || c.nodes[parent].kind == Decoy {
		return previous
	}
	return parent
}

func (l *Link) isRoot() bool { return l.Parent == 0 && !l.Unlinked && l.Kind != Boundary }

func (c *Chain) indexOf(id uint64) int32 {
	if _, index := c.ids.find(id, c.nodes); index != none {
		return index
	}
	if index, ok := c.rewrites.aliases[id]; ok {
		return index
	}
	return none
}

// Branches is what a chain's records come to. Its numbers are their indexes.
type Branches struct {
	Abandoned []bool
	Gaps      []int // the records whose parent was never recorded or closes a loop, in order
	// Side marks the branches that no rewind explains, as two writers leave them, except the one that
	// the last message is on. It is nil if there are none.
	Side []bool
}

// An offshoot is a prompt that is not on the way to the last message, with all that descends from it.
type offshoot struct {
	rival  int32 // the prompt or boundary on that way which follows the same message
	wentOn bool  // something was said in it after its rival, so that was no rewind
}

// Branches judges the records added so far.
func (c *Chain) Branches() Branches {
	b := Branches{Abandoned: make([]bool, len(c.nodes))}
	heirs := c.spine()
	var offshoots []offshoot
	var offshootOf []int32 // for each node, counted from 1; nil until there is one
	for i := range int32(len(c.nodes)) {
		n := &c.nodes[i]
		if offshootOf != nil && n.parent != none && offshootOf[n.parent] != 0 {
			offshootOf[i] = offshootOf[n.parent]
			o := &offshoots[offshootOf[i]-1]
			o.wentOn = o.wentOn || i > o.rival && (n.kind == Prompt || n.isReply)
			continue
		}
		if n.kind != Prompt {
			continue
		}
		heir := heirs[n.anchor+1] - 1
		if heir == none || heir == i || c.nodes[heir].kind == Step {
			continue
		}
		if typedAt, waited := c.typedAt[heir]; heir < i || !waited || typedAt > i {
			if offshootOf == nil {
				offshootOf = make([]int32, len(c.nodes))
			}
			offshoots = append(offshoots, offshoot{rival: heir, wentOn: heir < i})
			offshootOf[i] = int32(len(offshoots))
		}
	}
	for i, number := range offshootOf {
		if number == 0 {
			continue
		}
		if !offshoots[number-1].wentOn {
			b.Abandoned[i] = true
			continue
		}
		if b.Side == nil {
			b.Side = make([]bool, len(c.nodes))
		}
		b.Side[i] = true
	}
	b.Gaps = c.gaps()
	return b
}

// gaps returns the nodes whose parent is nowhere, or closes a loop. One that is only written after
// its child leaves no gap.
func (c *Chain) gaps() (gaps []int) {
	steps := 4 * len(c.nodes) // keeps the time linear where nearly every link points forward
	for _, m := range c.missing {
		parent := c.indexOf(m.id)
		at := parent
		for ; at > m.node && steps > 0; steps-- {
			at = c.nodes[at].parent
		}
		if parent == none || at == m.node {
			gaps = append(gaps, int(m.node))
		}
	}
	return gaps
}

// spine walks back from the last node that decides, and returns for each node on the way the one
// that follows it. Both are counted from 1, so that place 0 names the first and 0 is no node.
func (c *Chain) spine() (heirs []int32) {
	heirs = make([]int32, len(c.nodes)+1)
	last := int32(len(c.nodes)) - 1
	for last != none && !c.nodes[last].decides() {
		last--
	}
	for at := last; at != none; at = c.nodes[at].anchor {
		heirs[c.nodes[at].anchor+1] = at + 1
	}
	return heirs
}
