package secrets

import (
	"path"
	"strings"
	"unicode/utf8"
)

// A certainty is how sure the syntax is that a value is data given to the name, and not code or prose.
type certainty uint8

const (
	doubtful certainty = iota // NAME value: it must look random
	likely                    // name = value: it must not look like a word
	certain                   // name = "value", NAME=value
)

// longestJudged bounds how much of a value is read before it is known to be a credential.
const longestJudged = 512

// longestEnclosed bounds a value that is known only by what follows it, as in a URL or an element.
const longestEnclosed = 8 << 10

// holds reports whether a value given to the name is a credential.
func (n name) holds(value string, sure certainty) bool {
	const shortest, shortestToken, shortestKey = 4, 8, 16
	value = upTo(value, 0, longestJudged)
	if len(value) < shortest || isStandIn(value) {
		return false
	}
	random := looksRandom(value)
	if n.vague && sure > doubtful {
		sure--
	}
	spaced := has(value, isBlank)
	switch {
	case n.secrecy <= anyKey:
		mixedCase := has(value, isUpper) && has(value, isLower)
		return random && len(value) >= shortestKey && isEncoded(value) && (mixedCase || n.secrecy == anyKey && !n.vague)
	case spaced && n.secrecy == password:
		return sure == certain && n.isPhrase(value)
	case spaced:
		return sure == certain && looksRandom(value[:strings.IndexAny(value, " \t")])
	case random:
		return true
	case sure == doubtful, n.isNamedBy(value):
		return false
	case n.secrecy == password:
		return sure == certain || looksChosen(value)
	case n.vague, len(value) < shortestToken, !has(value, isLetter):
		return false
	}
	return looksChosen(value) && has(value, isDigit) ||
		sure == certain && (n.isVariable() || n.isFlag() || has(value, isDigit) || len(value) >= 20)
}

// isNamedBy reports whether a value is the name of a field or a variable, or the label of one.
func (n name) isNamedBy(value string) bool {
	if has(value, isDigit) {
		return false
	}
	if isUpper(value[0]) && only(value[1:], isLower) && strings.Contains(strings.ToLower(n.text), strings.ToLower(value)) {
		return true
	}
	label := strings.TrimRight(value, ":：")
	other := nameOf(label)
	isCompound := strings.ContainsAny(label, "_.") || has(label[min(1, len(label)):], isUpper) && only(label, isLetter)
	isTranslation := other.secrecy != public && (isUpper(value[0]) && len(other.text) == len(label) || value[0] >= utf8.RuneSelf)
	return other.secrecy > bareKey && isCompound && only(strings.ReplaceAll(label, ":", "."), isNameByte) ||
		isTranslation && only(label, isLetterOrRune) ||
		hasSuffixFold(n.text, label)
}

func isLetterOrRune(c byte) bool { return isLetter(c) || c >= utf8.RuneSelf }

// proseWords show that some words are a sentence about a password.
const proseWords wordList = " a an the is are was be been to of for in on at by or and not no if it this that with from as must " +
	"should can cannot can't your you enter required invalid incorrect wrong too optional please characters "

// isPhrase reports whether several words are a password, and not a label or a message.
func (n name) isPhrase(value string) bool {
	words := strings.Fields(value)
	if len(words) == 0 {
		return false
	}
	isProse := false
	for _, word := range words {
		if looksRandom(word) {
			return true
		}
		isProse = isProse || proseWords.has(word) || nameOf(word).secrecy == password
	}
	switch {
	case n.isVariable(), n.isFlag(), endsWithAny(n.text, "phrase", "mnemonic"):
		return !isProse || isLower(value[0]) && !strings.Contains(value, "your ")
	case isProse:
		return false
	}
	return len(words) >= 3 && isLower(value[0]) || has(value, isDigit) && has(value, isLetter)
}

// looksChosen reports whether a value is like a password that a person made up, and unlike a word or a type.
func looksChosen(value string) bool {
	const shortest = 6
	if len(value) < shortest || typeNames.has(strings.TrimRight(value, "0123456789_t")) || endsWithAny(value, "Array", "String") {
		return false
	}
	inner := strings.TrimRight(value, ".?!*")
	return has(value, isDigit) || has(value, isLetter) && strings.ContainsAny(inner, "!@#$%^&*+~")
}

const typeNames wordList = " uin in floa u i f byte bytes char char_ wchar varchar nvarchar base sha utf utf- argon oauth "

// isEncoded reports whether a value has only the bytes of hex, base64 and their kin.
func isEncoded(value string) bool {
	return only(value, func(c byte) bool { return isBase64(c) || oneOf(c, `-_.%:~\`) })
}

// looksRandom reports whether some part of a value is unlike words joined into a name.
func looksRandom(value string) bool {
	for at := 0; at < len(value); at++ {
		end := runEnd(value, at, isAlphanumeric)
		if isRandomRun(value[at:end]) {
			return true
		}
		at = end
	}
	return isUUID(value)
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && only(value, func(c byte) bool { return isHex(c) || c == '-' })
}

// usualNumbers are those that end words in code, as in utf8 and sha256.
const usualNumbers wordList = " 1 2 3 4 8 16 32 64 128 256 384 512 "

func isRandomRun(run string) bool {
	const shortest, longestWord = 8, 24
	if len(run) < shortest || only(run, isDigit) {
		return false
	}
	if len(run) >= 16 && only(run, isHex) && has(run, isDigit) {
		return true
	}
	all, short, numbers, previous := 0, 0, 0, ""
	for piece := range pieces(run) {
		switch {
		case len(piece) >= longestWord && strings.Trim(piece, piece[:1]) != "":
			return true
		case isDigit(piece[0]) && (len(previous) < 3 || !usualNumbers.has(piece)):
			numbers++
			short++
		case isLetter(piece[0]) && len(piece) <= 2 && !joiningWords.has(piece):
			short++
		}
		all, previous = all+1, piece
	}
	return numbers >= 2 && len(run) >= 12 || short >= 4 && 2*short >= all
}

const joiningWords wordList = " to by id is of in on or at as db "

const notSecrets wordList = " none null nil true false undefined string required optional include same-origin omit enabled disabled " +
	"redacted hidden masked empty unset missing todo boolean number bool text bytes object unknown prompt "

// isStandIn reports whether a value only points to a credential, or shows where one would go.
func isStandIn(value string) bool {
	if prefixAmong(value, Redacted, "your_", "your-", "http://", "https://", "op://", "vault:", "arn:", "env:", "file:") != "" {
		return true
	}
	if prefixAmong(value, "${", "$(", "{", "<", "%s", "%(", "#{", "[", `\$`, `\(`) != "" {
		closing := strings.LastIndexAny(value, "})>]")
		return !looksRandom(value[closing+1:])
	}
	if value[0] == '$' || value[0] == '%' && value[len(value)-1] == '%' {
		variable := strings.TrimPrefix(strings.Trim(value, "$%"), "env:")
		isName := only(variable, isNameByte) && (!looksRandom(variable) || !has(variable, isLower))
		return isName || strings.Contains(variable, "->")
	}
	return isPath(value) || isVersion(value) || strings.Trim(value, "*xX.…•-_") == "" || notSecrets.has(value) ||
		endsWithAny(value, "_here", "-here") || strings.HasSuffix(value, "...") && !looksRandom(value)
}

// isVersion reports whether a value is a version or a range of them, as a package named "next-auth" has.
func isVersion(value string) bool {
	number, _, _ := strings.Cut(strings.TrimLeft(value, "^~>=v"), "-")
	isNumber := only(number, func(c byte) bool { return isDigit(c) || c == '.' || c == 'x' })
	return isNumber && strings.Count(number, ".") == 2 && !looksRandom(value)
}

const fileTypes wordList = " .pem .key .json .txt .crt .p12 .pfx .jks .yaml .yml .env .toml .md .go .py .ts .tsx .js .ex .exs .rs .rb .html "

func isPath(value string) bool {
	if prefixAmong(value, "./", "../", "~/", `C:\`) != "" {
		return true
	}
	if !only(value, func(c byte) bool { return isNameByte(c) || c == '/' || c == ':' }) {
		return false
	}
	file, _, _ := strings.Cut(value, ":")
	if fileTypes.has(path.Ext(file)) {
		return true
	}
	top, _, _ := strings.Cut(value[1:], "/")
	return value[0] == '/' && (!looksRandom(value) || len(top) >= 3 && only(top, isLetter) && only(top[1:], isLower))
}

// isCode reports whether a value without quotes is an expression. next is the byte after it.
func isCode(value string, next byte) bool {
	bare := strings.TrimLeft(value, "&*!@:")
	head := bare[:runEnd(bare, 0, func(c byte) bool { return isIdentifier(c) || c == '.' })]
	rest := bare[len(head):]
	switch {
	case oneOf(value[0], "([{"):
		return !looksRandom(value) || has(value, isQuote) || isQuote(next)
	case head == "" || isDigit(head[0]) || looksRandom(value) && !has(value, isQuote):
		return false
	case prefixAmong(rest, "(", "[", "<", "{", "::", "->", "?.", "!(", "!.") != "":
		return true
	case rest != "":
		return false
	}
	isNumbered := nameOf(head).secrecy > bareKey && len(head)-len(strings.TrimRight(head, "0123456789")) <= 1
	return isNumbered || strings.Contains(strings.TrimRight(head, "."), ".") && !isDigit(head[strings.LastIndexByte(strings.TrimRight(head, "."), '.')+1]) ||
		oneOf(next, ",);}")
}
