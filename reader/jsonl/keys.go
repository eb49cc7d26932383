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

// A keyPattern is a key between its quotes. word is its last eight bytes, of which mask has those it fills.
type keyPattern struct {
	word, mask uint64
	quoted     string
	next       uint8
}

// KeysOf prepares keys of two or more plain ASCII characters.
func KeysOf(names ...string) *Keys {
	keys := &Keys{names: names}
	for i, name := range names {
		p := keyPattern{quoted: `"` + name + `"`}
		for _, c := range []byte(p.quoted) {
			p.word, p.mask = p.word>>8|uint64(c)<<56, p.mask>>8|0xff<<56
		}
		p.next, keys.byEnding[keyEnding(p.word)] = keys.byEnding[keyEnding(p.word)], uint8(i+1)
		keys.patterns = append(keys.patterns, p)
	}
	return keys
}

func keyEnding(word uint64) byte { return byte(word>>40)*37 + byte(word>>48) }

// Pick sets values[i] to the first member of an object that has the ith key. values starts out zero. It is a
// loop over Fields, but tells most keys apart by their last eight bytes without finding their start.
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
		var word uint64
		if at > 8 {
			word = binary.LittleEndian.Uint64(text[at-8:])
		}
		candidate := keys.byEnding[keyEnding(word)]
		// Space may follow a key, and either of its last two letters may be written as \uXXXX.
		if candidate == 0 && byte(word>>56) == '"' && byte(word>>8) != '\\' && byte(word) != '\\' {
			continue
		}
		i := int(candidate) - 1
		if i < 0 || !keys.patterns[i].isShortAt(text, at, word) {
			i = keys.index(text, at, word, candidate)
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

// isShortAt reports whether word, before a colon, is the whole of the pattern's key.
func (p *keyPattern) isShortAt(text []byte, colon int, word uint64) bool {
	return word&p.mask == p.word && len(p.quoted) <= 8 && text[colon-len(p.quoted)-1] != '\\'
}

// index returns the number of the key that ends in word before a colon, or -1.
func (k *Keys) index(text []byte, colon int, word uint64, candidate uint8) int {
	for candidate != 0 {
		p := &k.patterns[candidate-1]
		if start := colon - len(p.quoted); word&p.mask == p.word && start > 0 && text[start-1] != '\\' &&
			(len(p.quoted) <= 8 || string(text[start:colon]) == p.quoted) {
			return int(candidate) - 1
		}
		candidate = p.next
	}
	key, start := keyBefore(text, colon)
	if colon > 8 && colon-start == len(key)+2 {
		return -1 // it is written plainly, so a pattern would have matched
	}
	return slices.Index(k.names, borrow(key))
}
