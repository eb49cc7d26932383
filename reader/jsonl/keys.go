package jsonl

import (
	"encoding/binary"
	"slices"
)

// mostKeys lets the places of an object's members be held in one vector.
const mostKeys = 16

// Keys is a few keys, prepared for Value.Pick.
type Keys struct {
	names []string
	// byEnding leads from a hash of a key's last two letters to the first of the patterns that end
	// so, counted from 1.
	byEnding [256]uint8
	patterns []keyPattern
	table    *keyTable // nil if they suit none
}

// A keyPattern is a key between its quotes, as the last 16 bytes before a colon.
type keyPattern struct {
	last, lastMask     uint64 // the last eight bytes, and those of them that it fills
	before, beforeMask uint64
	quoted             string
	next               uint8
}

// KeysOf prepares up to 16 keys of ASCII letters and underscores.
func KeysOf(names ...string) *Keys {
	keys := &Keys{names: names, table: newKeyTable(names)}
	for i, name := range names {
		p := keyPattern{quoted: `"` + name + `"`}
		for _, c := range []byte(p.quoted) {
			p.before, p.beforeMask = p.before>>8|p.last<<56, p.beforeMask>>8|p.lastMask<<56
			p.last, p.lastMask = p.last>>8|uint64(c)<<56, p.lastMask>>8|0xff<<56
		}
		p.next, keys.byEnding[keyEnding(p.last)] = keys.byEnding[keyEnding(p.last)], uint8(i+1)
		keys.patterns = append(keys.patterns, p)
	}
	return keys
}

func keyEnding(word uint64) byte { return byte(word>>40)*37 + byte(word>>48) }

// Members is the members of an object that have some keys.
type Members struct {
	record *Record
	brace  int              // the index of the object's first mark
	colons [mostKeys]uint32 // how many marks after it each stands, or 0
}

// At returns the first member that has the ith key.
func (m *Members) At(i int) Value {
	if m.colons[i] == 0 {
		return Value{}
	}
	return m.record.valueAfter(m.brace + int(m.colons[i]))
}

// Has reports whether a member has the ith key, if only a null one.
func (m *Members) Has(i int) bool { return m.colons[i] != 0 }

// Pick finds several members of an object in one pass, and none in other values.
func (v Value) Pick(keys *Keys) (m Members) {
	if !v.IsObject() {
		return m
	}
	r := v.record
	m.record, m.brace = r, v.mark
	bySigns := r.signs != nil && keys.table != nil && v.at >= keyWindow
	if !bySigns || !findKeys(&r.text[0], &r.marks[v.mark+1], &r.signs[v.mark+1], keys.table, &m.colons) {
		m.findByMarks(keys)
	}
	return m
}

// findByMarks is a loop over Fields, but tells most keys apart by their last bytes without finding their start.
func (m *Members) findByMarks(keys *Keys) {
	clear(m.colons[:])
	text, marks := m.record.text, m.record.marks
	for mark, missing := m.brace+1, len(keys.names); missing > 0; mark++ {
		at := int(marks[mark])
		if c := text[at]; c != ':' {
			if nesting[c] < 0 {
				return
			} else if nesting[c] > 0 {
				mark = m.record.closer(mark)
			}
			continue
		}
		i := -1
		if at <= 16 {
			i = keys.indexPlainly(text, at)
		} else {
			ending := (*[16]byte)(text[at-16:])
			last := binary.LittleEndian.Uint64(ending[8:])
			candidate := keys.byEnding[keyEnding(last)]
			// Space may follow a key, and either of its last two letters may be written as \uXXXX.
			if candidate == 0 && byte(last>>56) == '"' && byte(last>>8) != '\\' && byte(last) != '\\' {
				continue
			}
			before, isNear := binary.LittleEndian.Uint64(ending[:]), false
			for candidate != 0 {
				p := &keys.patterns[candidate-1]
				if last&p.lastMask == p.last {
					if before&p.beforeMask == p.before && p.isAt(text, at) {
						i = int(candidate) - 1
						break
					}
					isNear = true
				}
				candidate = p.next
			}
			// An escape that spoils the last eight bytes begins within the last 16.
			if i < 0 && (isNear || byte(last>>56) != '"' || hasBackslash(last) || hasBackslash(before)) {
				i = keys.indexPlainly(text, at)
			}
		}
		if i >= 0 && m.colons[i] == 0 {
			missing--
			m.colons[i] = uint32(mark - m.brace)
		}
	}
}

// isAt reports whether a key whose last 16 bytes are the pattern's is the pattern.
func (p *keyPattern) isAt(text []byte, colon int) bool {
	start := colon - len(p.quoted)
	return start > 0 && text[start-1] != '\\' && (len(p.quoted) <= 16 || string(text[start:colon]) == p.quoted)
}

func hasBackslash(word uint64) bool {
	const ones = 0x0101010101010101
	word ^= '\\' * ones
	return (word-ones)&^word&(0x80*ones) != 0
}

// indexPlainly returns the number of the key before a colon, or -1.
func (k *Keys) indexPlainly(text []byte, colon int) int {
	key, _ := keyBefore(text, colon)
	return slices.Index(k.names, Borrow(key))
}
