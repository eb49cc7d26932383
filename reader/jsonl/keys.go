package jsonl

// Keys is a sieve for the keys of an object, which goes by their last two bytes.
type Keys [256]bool

// KeysOf returns the sieve that lets the given keys through. Each has two or more ASCII letters.
func KeysOf(keys ...string) (sieve Keys) {
	for _, key := range keys {
		sieve[keyEnding(key[len(key)-2], key[len(key)-1])] = true
	}
	return sieve
}

func keyEnding(last2, last byte) byte { return last2*37 + last }

// NextOf is Next, but passes over most members that are not among keys without finding their keys.
func (f *Fields) NextOf(keys *Keys) bool {
	r := f.record
	if r == nil {
		return false
	}
	text := r.text
	for mark := f.mark + 1; ; mark++ {
		at := int(r.marks[mark])
		switch c := text[at]; {
		case c == ':':
			// Either of the two letters may be written as \uXXXX, and space may follow the key.
			if at >= 8 && text[at-1] == '"' && !keys[keyEnding(text[at-3], text[at-2])] && text[at-7] != '\\' && text[at-8] != '\\' {
				continue
			}
			f.Key, _ = keyBefore(text, at)
			f.mark = mark
			return true
		case nesting[c] > 0:
			mark = r.closer(mark)
		case nesting[c] < 0:
			f.record = nil
			return false
		}
	}
}
