package doctor

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A key can be data: a file's name, an id, a question, a variable of the user's. No test of its
// form tells those from a client's own keys, so one is shown only if it is made of known words.

// withheld stands for a key or a kind that is not shown.
const withheld = "*"

// kindKeys are the keys whose values name a kind.
var kindKeys = []string{"type", "subtype", "role", "kind", "status", "variant"}

// holdsData names the values whose insides a tool or a user decides, and which are not looked into.
func holdsData(key string) bool {
	return slices.Contains([]string{
		"input", "args", "arguments", "parameters", "params", "rawInput", "answers", "annotations", "env", "headers", "variables",
		"output", "structuredContent", "structured_content", "structuredOutput", "properties", "schema", "changes", "trackedFileBackups",
	}, key)
}

// shownKey returns a key if it is safe to show. One that is known to be the client's need only
// look like a name.
func shownKey(key string, isClients bool) string {
	if isClients && looksLikeName(key) || isFormatName(key) {
		return strings.Clone(key)
	}
	return withheld
}

func looksLikeName(key string) bool {
	const longest, mostDigits = 48, 2
	digits := 0
	for _, r := range key {
		if '0' <= r && r <= '9' {
			digits++
		} else if r > unicode.MaxASCII || !unicode.IsLetter(r) && !strings.ContainsRune("_-$", r) {
			return false
		}
	}
	return key != "" && len(key) <= longest && digits <= mostDigits
}

// isFormatName reports whether each word of a name, in any style of joining them, is a known one.
func isFormatName(name string) bool {
	if !looksLikeName(name) {
		return false
	}
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || !unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		previous = r
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	words, known := strings.Fields(spaced.String()), formatWords()
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !known[word] && !known[strings.TrimSuffix(word, "s")] })
}

var formatWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		aborted access action active added addition after agent ai all allowed annotation answer api approval approved archived arg argument
		assistant async at attachment author auto background backup base before blob block body boundary branch bubble budget by byte cache
		cached call caller cancelled change char chat checkpoint child chunk cli client code collaboration column command commit compact
		compaction complete completed completion composer config confirmed content context conversation cost count created creation current
		custom cwd data date default deletion delta denied depth description detail diff dir directory disk display done duration edit
		editor effort enabled encrypted end ended entry env ephemeral error event execution exit expected extension failed fetch
		field file finish finished first for format from function generated geo git goal group h has hash header hidden history hook
		human i id image in index inference info initial input instruction interaction interrupted invocation is item iteration json k key
		kind kv label language last latency leaf ledger length level limit line list local location log logical m max mcp media message meta
		metadata method mime mode model modified ms name namespace network new next notification num number of offset old operation option
		ordinal origin original output param parameter parent part patch path payload pending permission phase plan policy position post pre
		preserved preview previous primary process progress project prompt property provider query question queue queued range rate raw read
		reason reasoning record redacted ref reference remaining reminder removed replace replacement reply request requested reset resolved
		response result retry revert role root run running sandbox schema scope search sec secondary segment selected sender seq sequence
		server service session set setting shell sidechain signature size skill slug snapshot source span speed start started state status
		stderr stdout step stop stream string structured subagent subject subtype success summary synthetic system table tag target task
		text thinking thought thread tier time timeout timestamp timing title to todo token tool total trace tracked transcript trigger
		truncated turn type update updated uri url usage use used user uuid v value variable variant version visible warning web window
		workflow working workspace write`) {
		words[word] = true
	}
	return words
})
