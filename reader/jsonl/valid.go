package jsonl

// IsValid is Valid for an object or an array, and quicker on an object of strings, such as most calls' input.
func (v Value) IsValid() bool {
	text := v.Written()
	// A record with signs has no control character.
	return v.IsObject() && v.record.signs != nil && isObjectOfStrings(text) || Valid(Borrow(text))
}

// isObjectOfStrings takes an object without control characters. It is true only if that is valid.
func isObjectOfStrings(object []byte) bool {
	for rest := object[1:]; ; rest = rest[1:] {
		rest = afterString(rest)
		if len(rest) == 0 || rest[0] != ':' {
			return false
		}
		rest = afterString(rest[1:])
		if len(rest) == 0 || rest[0] != ',' {
			return string(rest) == "}"
		}
	}
}

// afterString returns what follows the string that text begins with, or nil unless its escapes are all of two bytes.
func afterString(text []byte) []byte {
	if len(text) == 0 || text[0] != '"' {
		return nil
	}
	for text = text[1:]; ; {
		i := indexQuoteOrBackslash(text)
		switch {
		case i >= 0 && text[i] == '"':
			return text[i+1:]
		case i < 0 || i+1 == len(text) || unescaped[text[i+1]] == 0:
			return nil
		}
		text = text[i+2:]
	}
}
