package secrets

func isDigit(c byte) bool { return c-'0' < 10 }

func isUpper(c byte) bool { return c-'A' < 26 }

func isLower(c byte) bool { return c-'a' < 26 }

func isLetter(c byte) bool { return isLower(c | 0x20) }

func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

func isWordByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// runEnd returns the end of the run of bytes from start that are in a class.
func runEnd(text string, start int, in func(byte) bool) int {
	for start < len(text) && in(text[start]) {
		start++
	}
	return start
}

func has(text string, in func(byte) bool) bool {
	return runEnd(text, 0, func(c byte) bool { return !in(c) }) < len(text)
}
