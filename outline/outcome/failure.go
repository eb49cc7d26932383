package outcome

import (
	"errors"
	"slices"
	"strings"

	"clew/thread"
	"clew/thread/shell"
)

// A Failure is an error message, reduced to what stays the same when it happens again: its words
// in their order, without paths, colours and the values of numbers.
type Failure struct {
	Line string // the line of the text that it was taken from

	terms []string
	// A stock message, such as "assert 3 == 4", says too little. It is the same failure only in the
	// same test, or with the same numbers.
	stock bool
	test  string
	loose bool // see Loosened
}

// ErrNoMessage says that a text has no words to look for.
var ErrNoMessage = errors.New("holds no error message")

const (
	leastLetters = 3
	// A loose match has so many terms in common, around a name of at most so many.
	leastCommon, longestName = 6, 4
	// openings are what runners, shells and logs put before a message.
	openings = "e error err fatal npm bash sh zsh line uncaught"
	// stockWords are those that test frameworks use for every failed comparison.
	stockWords = "assert assertion assertionerror expect expected received to be equal equals tobe toequal object is equality " +
		"failed left right got want deeply strictly not true false with error"
)

// NewFailure picks from a text, which may be a whole log, the line that tells why something failed.
func NewFailure(text string) (*Failure, error) {
	lines := readLines(strings.TrimPrefix(text, "\uFEFF"))
	if len(lines) == 0 {
		return nil, ErrNoMessage
	}
	message, test := explain(lines)
	at := max(0, slices.IndexFunc(lines, func(l line) bool { return strings.HasPrefix(message, opening(l)) }))
	if at+1 < len(lines) && strings.Contains(lines[at].text, " panicked at ") {
		at++
	}
	f := &Failure{Line: firstWords(opening(lines[at]), CauseLength), test: test}
	f.terms = termsOf(f.Line)
	for len(wordsAmong(f.terms)) > 2 && (shell.Among(openings, f.terms[0]) || isValue(f.terms[0])) {
		f.terms = f.terms[1:]
	}
	words := wordsAmong(f.terms)
	if len(strings.Join(words, "")) < leastLetters {
		return nil, ErrNoMessage
	}
	f.stock = !slices.ContainsFunc(words, func(word string) bool { return !shell.Among(stockWords, word) })
	for !f.stock && isValue(f.terms[len(f.terms)-1]) {
		f.terms = f.terms[:len(f.terms)-1]
	}
	return f, nil
}

// Masked returns the failure as it reads in a text that mask has rewritten.
func (f *Failure) Masked(mask func(string) string) (*Failure, error) {
	if masked := mask(f.Line); masked != f.Line {
		return NewFailure(masked)
	}
	return f, nil
}

// firstWords returns as many whole words of a line as a length holds.
func firstWords(text string, length int) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= length {
		return text
	}
	end := strings.LastIndexByte(text[:length], ' ')
	if end < 0 {
		end = length
	}
	return strings.ToValidUTF8(text[:end], "")
}

// Loosened returns the failure as it matches when one name in it may differ, such as a branch's. It
// returns nil for a message too short to be known without it.
func (f *Failure) Loosened() *Failure {
	if f.stock || len(wordsAmong(f.terms)) <= leastCommon {
		return nil
	}
	loose := *f
	loose.loose = true
	return &loose
}

// Phrases returns lists of words in lower case. A line that is this failure holds one list in its order.
func (f *Failure) Phrases() [][]string {
	if !f.loose {
		return [][]string{wordsAmong(f.terms)}
	}
	words := wordsAmong(f.terms)
	return [][]string{words[:leastCommon/2], words[len(words)-leastCommon/2:]}
}

// In returns the first line of a text that is this failure, or "".
func (f *Failure) In(text string) string {
	var keys []string
	for _, words := range f.Phrases() {
		keys = append(keys, slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }))
	}
	exact := f.stock && (f.test == "" || !strings.Contains(text, f.test))
	for whole := range strings.Lines(text) {
		if !contains(strings.ToLower(whole), keys...) {
			continue
		}
		for _, l := range readLines(whole) {
			if terms := termsOf(opening(l)); f.isAmong(terms, exact) || f.loose && f.isLike(terms) {
				return thread.OneLine(opening(l), CauseLength)
			}
		}
	}
	return ""
}

func (f *Failure) isAmong(terms []string, exact bool) bool {
	same := func(a, b string) bool { return a == b || !exact && isValue(a) && isValue(b) }
	for start := 0; start+len(f.terms) <= len(terms); start++ {
		if slices.EqualFunc(terms[start:start+len(f.terms)], f.terms, same) {
			return true
		}
	}
	return false
}

// isLike reports whether a line has the words of the failure but for one short run of them.
func (f *Failure) isLike(terms []string) bool {
	own, other := wordsAmong(f.terms), wordsAmong(terms)
	for len(other) > 0 && other[0] != own[0] && shell.Among(openings, other[0]) {
		other = other[1:]
	}
	common := 0
	for len(own) > 0 && len(other) > 0 && own[0] == other[0] {
		own, other, common = own[1:], other[1:], common+1
	}
	for len(own) > 0 && len(other) > 0 && own[len(own)-1] == other[len(other)-1] {
		own, other, common = own[:len(own)-1], other[:len(other)-1], common+1
	}
	return common >= leastCommon && len(own) <= longestName && len(other) <= longestName
}

// termsOf returns the words and values of a line, in lower case and without its paths.
func termsOf(text string) (terms []string) {
	for field := range strings.FieldsSeq(text) {
		if isPath(field) {
			continue
		}
		for term := range strings.FieldsFuncSeq(field, partsWords) {
			term = strings.ToLower(term)
			if term == "redacted" {
				term = "0" // a secret is a value
			}
			// One value may have many parts, as a version, a time or a UUID has.
			if last := len(terms) - 1; last >= 0 && isValue(term) && isValue(terms[last]) {
				terms[last] += " " + term
			} else {
				terms = append(terms, term)
			}
		}
	}
	return terms
}

// isValue reports whether a term is a number, a measure or a hash, and not a word or a code such as "ts2322".
func isValue(term string) bool {
	isHex := strings.Trim(term, "0123456789abcdef") == "" && strings.ContainsAny(term, "0123456789")
	return isDigit(term[0]) || strings.Contains(term, " ") || isHex && len(term) >= 7
}

func wordsAmong(terms []string) []string { return slices.DeleteFunc(slices.Clone(terms), isValue) }

// isPath reports whether a field is a file's path or name. A package's name, which has a scope or a domain, is not.
func isPath(field string) bool {
	field = strings.Trim(field, "\"'`‘’“”()[]<>,:;")
	if first, _, nested := strings.Cut(strings.ReplaceAll(field, `\`, "/"), "/"); nested {
		return !strings.HasPrefix(first, "@") && !hasSuffix(first, ".com", ".org", ".io", ".dev", ".net")
	}
	name := field[:strings.IndexAny(field+":", ":(")]
	extension := name[strings.LastIndexByte(name, '.')+1:]
	const longest = 5
	return extension != name && extension != "" && len(extension) <= longest && strings.Trim(extension, lowerCase) == ""
}
