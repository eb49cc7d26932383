package secrets

import (
	"slices"
	"strings"
)

// A secrecy is what a name says of the value that it is given.
type secrecy uint8

const (
	public   secrecy = iota
	anyKey           // SOME_KEY, which holds a credential only if that looks random
	token            // made by a machine, so not short
	password         // chosen by a person, so anything
	header           // a scheme and a token
)

var secretNames = []struct {
	ending string
	secrecy
}{
	{"password", password}, {"passwd", password}, {"passphrase", password}, {"_pass", password}, {"_pwd", password},
	{"secret", password}, {"token", token}, {"authorization", header}, {"_auth", token}, {"credentials", token}, {"key_base", token},
}

var secretKeys = []string{"api", "access", "secret", "private", "signing", "encryption", "master", "license", "account", "auth", "subscription"}

func endsFold(text, ending string) bool {
	return len(text) >= len(ending) && text[len(text)-1]|0x20 == ending[len(ending)-1] && strings.EqualFold(text[len(text)-len(ending):], ending)
}

func secrecyOf(name string) secrecy {
	if endsFold(name, "key") {
		kind := strings.TrimRight(name[:len(name)-len("key")], "_-")
		if slices.ContainsFunc(secretKeys, func(known string) bool { return endsFold(kind, known) }) {
			return token
		} else if strings.HasSuffix(name, "_KEY") && !strings.Contains(name, "PUBLIC") {
			return anyKey
		}
	}
	for _, known := range secretNames {
		if endsFold(name, known.ending) {
			return known.secrecy
		}
	}
	return public
}

// An assignment is a name and a value, with how they are written, which tells data from code.
type assignment struct {
	name, value string
	quoted      bool
	// literal says that even a bare word is data here, as in NAME=value and --name=value.
	literal bool
}

// longestJudged bounds how much of a value is read before it is known to be a credential.
const longestJudged = 512

// assigned finds the credential that a name is given in what follows it.
func assigned(name, rest string) (from, to int) {
	if len(name) < len("token") || len(rest) < 2 {
		return 0, 0
	}
	separator, from := separatorAfter(name, rest)
	if from == 0 {
		return 0, 0
	}
	kind := secrecyOf(name)
	if kind == public || separator == "is" && !endsFold(name, "password") {
		return 0, 0
	}
	a, inValue := assignment{name: name}, isBareByte
	if opening := from + len(quoteAt(rest[from:])); opening > from {
		quote, escaped := rest[opening-1], opening-from > 1
		from, a.quoted = opening, true
		inValue = func(c byte) bool { return c != quote && c != '\n' && (c != '\\' || !escaped) }
	}
	hasScheme := false
	if kind == header {
		if scheme := runEnd(rest, from, isLetter); strings.HasPrefix(rest[scheme:], " ") {
			a.literal = slices.Contains([]string{"basic", "bearer", "token"}, strings.ToLower(rest[from:scheme]))
			from, hasScheme = scheme+1, true
		}
		inValue = isTokenByte
	}
	to = a.end(rest[:min(len(rest), from+longestJudged)], from, inValue)
	a.value = rest[from:to]
	if !a.quoted && !hasScheme && !a.readBare(separator, from == 1, rest[to:]) || !a.isSecret(kind) {
		return 0, 0
	}
	return from, a.end(rest, to, inValue)
}

// end returns where the value ends, past any escaped quotation marks.
func (a *assignment) end(text string, from int, inValue func(byte) bool) int {
	to := runEnd(text, from, inValue)
	for a.quoted && to < len(text) && text[to-1] == '\\' && isQuote(text[to]) {
		to = runEnd(text, to+1, inValue)
	}
	return to
}

// separatorAfter returns what joins a name to a value and where that begins, or 0.
func separatorAfter(name, rest string) (separator string, value int) {
	at := len(quoteAt(rest))
	if at > 0 && strings.HasPrefix(rest[at:], "]") {
		at++
	}
	if at = runEnd(rest, at, isBlank); at == len(rest) {
		return "", 0
	}
	switch after := rest[at:]; {
	case strings.HasPrefix(after, "==") || strings.HasPrefix(after, "::"):
		return "", 0
	case strings.HasPrefix(after, ":=") || strings.HasPrefix(after, "=>"):
		separator = after[:2]
	case after[0] == ':' || after[0] == '=':
		separator = after[:1]
	case rest[0] == ' ' && strings.HasPrefix(after, "is "):
		separator = "is"
	case rest[0] != ' ' || !strings.HasPrefix(name, "--"):
		return "", 0
	}
	if value = at + len(separator); value == 1 && separator == "=" {
		return separator, value // after "NAME= " comes a command
	}
	return separator, runEnd(rest, value, isBlank)
}

// quoteAt returns the quotation mark that text begins with, and its backslash if it has one.
func quoteAt(text string) string {
	for length := 1; length <= min(len(text), 2); length++ {
		if isQuote(text[length-1]) {
			return text[:length]
		} else if text[0] != '\\' {
			break
		}
	}
	return ""
}

func isBareByte(c byte) bool { return c > ' ' && strings.IndexByte("\"'`\\,;&|<>()[]{}", c) < 0 }

// readBare reports whether a value without quotes can be data, and notes whether it must be.
func (a *assignment) readBare(separator string, tight bool, after string) bool {
	next := byte('\n')
	if after != "" {
		next = after[0]
	}
	name := strings.Trim(a.value, ".*!?")
	isName := runEnd(name, 0, func(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '.' }) == len(name) && name != "" && !isDigit(name[0])
	isVariable := !has(a.name, isLower)
	switch {
	case strings.IndexByte("([{<", next) >= 0 && isName:
		return false // a call, an index or a generic type
	case tight && separator == "=" && (isVariable || a.name[0] == '-'):
		a.literal = true
	case isName && len(name) < 32 && (next == ',' || next == ')' || next == ';' && !tight):
		return false // an argument, a field or a statement
	case isName && strings.Contains(name, "."), strings.HasSuffix(name, "Array"), strings.HasSuffix(name, "String"):
		return false
	default:
		a.literal = tight && separator == "=" || isVariable && separator == ":" && (next == '\n' || next == '\r')
	}
	return true
}

func (a *assignment) isSecret(kind secrecy) bool {
	value := a.value
	if len(value) < 4 || isStandIn(value) || value[0] == '-' && !a.quoted {
		return false
	}
	digits, isVariable := has(value, isDigit), !has(a.name, isLower)
	mixed := digits && has(value, isLetter)
	switch {
	case !digits && secrecyOf(value) != public && (strings.ContainsAny(value, "_.") || endsFold(a.name, value)):
		return false // the name of a field or a variable
	case strings.Contains(value, " "):
		return kind == password && (isVariable || endsFold(a.name, "passphrase"))
	case kind == anyKey:
		return len(value) >= 20 && mixed && has(value, isUpper) && has(value, isLower)
	case kind == password:
		return a.quoted || a.literal || mixed && len(value) >= 6
	case kind == header && a.literal:
		return len(value) >= 8 && (digits || has(value[1:], isUpper) || len(value) >= 20)
	}
	return len(value) >= 8 && (mixed || a.literal && has(value, isLetter) || a.quoted && len(value) >= 20)
}

var notSecrets = []string{"none", "null", "true", "false", "undefined", "string", "required", "optional", "include", "same-origin"}

// isStandIn reports whether a value only points to a credential, or shows where one would go.
func isStandIn(value string) bool {
	for _, start := range []string{"${", "$(", "{", "<", "%s", "%(", "#{", "/", "./", "~/", "http://", "https://", Redacted, "your_", "your-", "YOUR_"} {
		if strings.HasPrefix(value, start) && (start != "/" || !looksRandom(value)) {
			return true
		}
	}
	isVariable := value[0] == '$' && runEnd(value, 1, isWordByte) == len(value)
	return isVariable || strings.Trim(value, "*xX.…") == "" || slices.Contains(notSecrets, strings.ToLower(value))
}
