package jsonl

import (
	"encoding/binary"
	"slices"
)

// Keys is a few keys, prepared for Value.Pick.
type Keys struct {
	names []string
	// byEnding leads from a hash of a key's last two letters to the first of the patterns that end
	// so, counted from 1.
	byEnding [256]uint8
	patterns []keyPattern
}

// A keyPattern is a key between its quotes, as the last 16 bytes before a colon.
type keyPattern struct {
	last, lastMask     uint64 // the last eight bytes, and those of them that it fills
	before, beforeMask uint64
	quoted             string
	next               uint8
}

// KeysOf prepares keys of ASCII letters and underscores.
func KeysOf(names ...string) *Keys {
	keys := &Keys{names: names}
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

// Pick sets values[i] to the first member of an object that has the ith key. values starts out zero. It is a
// loop over Fields, but tells most keys apart by their last bytes without finding their start.
func (v Value) Pick(keys *Keys, values []Value) {
	if !v.IsObject() {
		return
	}
	text, marks := v.record.text, v.record.marks
	for mark, missing := v.mark+1, len(keys.names); missing > 0; mark++ {
		at := int(marks[mark])
		if c := text[at]; c != ':' {
			if nesting[c] < 0 {
				return
			} else if nesting[c] > 0 {
				mark = v.record.closer(mark)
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
		if i >= 0 && values[i].record == nil {
			missing--
			if text[at+1] > ' ' {
				values[i] = Value{record: v.record, at: at + 1, mark: mark + 1}
			} else {
				values[i] = (&Fields{record: v.record, mark: mark}).Value()
			}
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
