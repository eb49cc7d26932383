package claude

import (
	"cmp"
	"slices"
	"strings"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/reader/wire"
	"clew/thread"
)

// This file is the fast path of thread.TextOnly, for prompts, replies and shell commands in their usual
// shape. A scan skims them while their records are at hand, so that most are never read a second time.

const (
	// longestSkimmed bounds one text, and mostSkimmed those that a thread keeps. Others are read when wanted.
	longestSkimmed = 64 << 10
	mostSkimmed    = 10 << 20
	textChunk      = 512 << 10
)

// A skimmed is the parts of a record that a searched text is made of.
type skimmed struct {
	unixMilli                int64
	uuid, callID, name, text jsonl.Value
}

// skimPrompt returns the string that is all of a user's content, if there is one.
func skimPrompt(content jsonl.Value) jsonl.Value {
	blocks := content.Objects()
	if !blocks.Next() {
		return content
	}
	var b block
	b.read(blocks.Value())
	if string(b.blockType) != "text" || len(content.Written()) != len(blocks.Value().Written())+len("[]") {
		return jsonl.Value{}
	}
	return blocks.Value().Get("text")
}

var commandField = jsonl.KeysOf("command")

// fromBlock takes the text of a reply, or the command of a shell call.
func (s *skimmed) fromBlock(f form, b *block) {
	if f == reply {
		s.text = b.text()
		return
	}
	if !b.isShellCall() {
		return
	}
	command := b.input().Pick(commandField)
	if !command.At(0).IsBlank() && b.input().IsValid() {
		s.callID, s.name, s.text = b.id(), b.name(), command.At(0)
	}
}

func (s *skimmed) isUsual() bool { return s.text.IsString() && len(s.text.Escaped()) <= longestSkimmed }

func (s *skimmed) appendTo(dst []byte) []byte {
	w := wire.Writer(dst)
	w.Hash(uint64(s.unixMilli))
	w.Bytes(s.uuid.Bytes())
	w.Bytes(s.callID.Bytes())
	w.Bytes(s.name.Bytes())
	return s.text.AppendText(w)
}

// skimBlock screens a reply or a call, and keeps its text.
func (r *recordScan) skimBlock(it *item, b *block, object jsonl.Value) {
	if it.form == call && (r.options.NoCommands || !b.isShellCall()) {
		it.flags |= flagIf(r.options.Filter != nil, cannotMatch)
		return
	}
	r.screen(it, object)
	if it.flags&cannotMatch == 0 {
		var s skimmed
		s.fromBlock(it.form, b)
		r.noteText(it, s)
	}
}

func (b *block) isShellCall() bool {
	switch name := jsonl.Borrow(b.name().Bytes()); name {
	case "Bash":
		return true
	case "Read", "Edit", "Write", "Grep": // the commonest need no walk through the table
		return false
	default:
		return toolNames.ActionOf(name) == thread.Shell
	}
}

// noteText keeps the text of an item, unless that is ruled out.
func (r *recordScan) noteText(it *item, s skimmed) {
	if it.flags&cannotMatch != 0 || !s.isUsual() {
		return
	}
	s.unixMilli, s.uuid = it.unixMilli, r.uuid()
	notes, start := beginNote(r.out.Notes, noteKey{r.record.Span.Offset, it.block})
	r.out.Notes = endNote(s.appendTo(notes), start)
}

// keptTexts holds the skimmed texts of a thread.
type keptTexts struct {
	chunks  []*[textChunk]byte
	used    int        // of the last chunk
	index   []keptText // in the order of their places
	next    int        // in index: the one that is likely wanted next
	fetched []byte     // the latest text that had to be read,
	record  []byte     // and its record
	tool    thread.Tool
}

type keptText struct {
	offset          int64
	file, block     int32
	chunk, from, to int32
}

var (
	spareTexts  parallel.Spares[keptTexts]
	spareChunks parallel.Spares[[textChunk]byte]
)

func (l *loader) keptTexts() *keptTexts {
	if l.texts == nil {
		l.texts = spareTexts.Get()
	}
	return l.texts
}

func (k *keptTexts) release() {
	for _, chunk := range k.chunks {
		spareChunks.Put(chunk)
	}
	clear(k.chunks)
	k.chunks, k.index, k.next, k.tool = k.chunks[:0], k.index[:0], 0, thread.Tool{}
	if len(k.record) > textChunk {
		k.record = nil
	}
	spareTexts.Put(k)
}

// keep takes the texts among the next notes of a file.
func (k *keptTexts) keep(file int, notes []byte) {
	for len(notes) > 0 {
		key, content, rest := firstNote(notes)
		notes = rest
		if key.block == usageBlock || len(content) > textChunk {
			continue
		}
		if len(k.chunks) == 0 || k.used+len(content) > textChunk {
			if len(k.chunks) == mostSkimmed/textChunk {
				return
			}
			k.chunks, k.used = append(k.chunks, spareChunks.Get()), 0
		}
		last, from := len(k.chunks)-1, k.used
		k.used += copy(k.chunks[last][from:], content)
		k.index = append(k.index, keptText{key.offset, int32(file), key.block, int32(last), int32(from), int32(k.used)})
	}
}

func compareText(t keptText, at blockSpan) int {
	return cmp.Or(cmp.Compare(t.file, at.file), cmp.Compare(t.offset, at.span.Offset), cmp.Compare(t.block, at.block))
}

// find returns the text at a place, or nil.
func (k *keptTexts) find(at blockSpan) []byte {
	i, found := k.next, true
	if i >= len(k.index) || compareText(k.index[i], at) != 0 {
		i, found = slices.BinarySearchFunc(k.index, at, compareText)
	}
	if !found {
		return nil
	}
	k.next = i + 1
	text := &k.index[i]
	return k.chunks[text.chunk][text.from:text.to]
}

var skimmedFields = jsonl.KeysOf("type", "uuid", "timestamp", "message")

// fetch reads the text at a place. It returns nil where only a whole Load can tell what is there.
func (k *keptTexts) fetch(f *jsonl.File, p place) []byte {
	r, err := f.FetchRecord(p.own.span, &k.record)
	if err != nil {
		return nil
	}
	v := r.Root().Pick(skimmedFields)
	content := v.At(3).Pick(contentField)
	s := skimmed{uuid: v.At(1), unixMilli: v.At(2).UnixMilli()}
	switch kind := kindOf(v.At(0).Bytes()); {
	case kind == userRecord && p.form == prompt:
		s.text = skimPrompt(content.At(0))
	case kind == assistantRecord && p.form != prompt:
		s.fromBlock(p.form, blockAt(content.At(0), p.own.block, new(block)))
	}
	if !s.isUsual() {
		return nil
	}
	k.fetched = s.appendTo(k.fetched[:0])
	return k.fetched
}

// blockAt reads into b one of the objects of a message's content, if there is such a one.
func blockAt(content jsonl.Value, index int32, b *block) *block {
	for blocks := content.Objects(); blocks.Next(); index-- {
		if index == 0 {
			b.read(blocks.Value())
			break
		}
	}
	return b
}

// skim fills in an event as thread.TextOnly asks, and reports whether it could.
func (l *loader) skim(e *thread.Event, p place) bool {
	if p.form != prompt && p.form != reply && p.form != call {
		return false
	}
	k := l.keptTexts()
	content := k.find(p.own)
	if content == nil {
		content = k.fetch(l.files[p.own.file], p)
	}
	if content == nil {
		return false
	}
	r := wire.Read(content)
	e.Kind, e.Role = entryOfForm[p.form].Kind, entryOfForm[p.form].Role
	e.Time, e.UUID = kit.FromMillis(int64(r.Hash())), jsonl.Borrow(r.Bytes())
	callID, name, text := jsonl.Borrow(r.Bytes()), jsonl.Borrow(r.Bytes()), jsonl.Borrow(r.Rest())
	switch p.form {
	case prompt:
		e.Text = promptOf(text)
	case reply:
		e.Text = strings.TrimSpace(text)
	default:
		k.tool.Action, k.tool.CallID, k.tool.Command = thread.Shell, callID, text
		e.Name, e.Tool = name, &k.tool
	}
	return true
}
