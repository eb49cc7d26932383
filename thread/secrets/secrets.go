// Package secrets masks credentials in texts and events.
package secrets

import (
	"slices"
	"strings"

	"clew/thread"
)

// Redacted stands in place of a credential.
const Redacted = "[redacted]"

// Mask returns text with Redacted in place of each credential that it recognises: vendors' keys
// and tokens, private keys, JWTs, and passwords in URLs, headers and assignments. It must be given
// a whole text, since part of a credential is not recognised. A text without one is returned as it
// is, after one pass.
func Mask(text string) string {
	plain := withoutColours(text) // grep's colours can stand in mid-key
	secrets := findSecrets(plain)
	if len(secrets) == 0 {
		return text
	}
	var out strings.Builder
	at := 0
	for _, secret := range secrets {
		out.WriteString(plain[at:secret.From])
		out.WriteString(Redacted)
		at = secret.To
	}
	return out.String() + plain[at:]
}

func withoutColours(text string) string {
	var out strings.Builder
	for rest := text; ; {
		at := strings.IndexByte(rest, '\x1b')
		if at < 0 && len(rest) == len(text) {
			return text
		} else if at < 0 {
			return out.String() + rest
		}
		length := thread.ControlSequenceLength(rest[at:])
		if length == 0 {
			at++
		}
		out.WriteString(rest[:at])
		rest = rest[at+length:]
	}
}

// findSecrets returns the bytes of each credential. Every kind begins with a word, so it asks at
// each word whether that is one or announces one.
func findSecrets(text string) (secrets []span) {
	for at := 0; at < len(text); {
		if !isWordByte(text[at]) {
			at++
			continue
		}
		end := runEnd(text, at, isWordByte)
		if from, to := secretAt(text, afterEscape(text, at, end), end); to > from {
			secrets, end = append(secrets, span{From: from, To: to}), to
		}
		at = end
	}
	return secrets
}

// afterEscape returns where a word starts if it is glued to an escape such as \n or %3D.
func afterEscape(text string, start, end int) int {
	switch {
	case start == 0 || end-start < 3:
	case text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0:
		return start + 1
	case text[start-1] == '%' && isDigit(text[start]):
		return start + 2
	}
	return start
}

// secretAt returns the credential that the word text[start:end] is or announces, or an empty range.
func secretAt(text string, start, end int) (from, to int) {
	word, rest := text[start:end], text[end:]
	if to := tokenEnd(text, start, end); to > 0 {
		return start, to
	}
	switch {
	case len(word) >= shortestToken && word[0] == '-' && isVendorKey(word[1:]): // a line that a diff removes
		return start + 1, end
	case strings.HasSuffix(word, "-----BEGIN"):
		from, to = privateKey(rest)
	case strings.HasPrefix(rest, "://"):
		from, to = urlSecret(rest)
	case word == "Bearer" || word == "bearer":
		from, to = bearer(rest)
	case word == "-u" || word == "--user":
		from, to = userPassword(text[max(start-commandReach, 0):start], rest)
	default:
		from, to = assigned(word, rest)
	}
	return end + from, end + to
}

const shortestToken = 16

// tokenEnd returns the end of the key or token that begins with a word, or 0.
func tokenEnd(text string, start, end int) int {
	word := text[start:end]
	if strings.HasPrefix(word, "eyJ") && len(word) >= 10 || word == "SG" || word == "ya29" || word == "hvs" {
		// JWTs and the tokens of SendGrid, Google and Vault go on after dots.
		last, longest := end, 0
		for last+1 < len(text) && text[last] == '.' && isWordByte(text[last+1]) && strings.Count(text[end:last], ".") < 4 {
			next := runEnd(text, last+1, isWordByte)
			last, longest = next, max(longest, next-last)
		}
		if longest > 20 || word[0] == 'e' && strings.Count(text[end:last], ".") >= 2 {
			return last
		}
	}
	if len(word) >= shortestToken && isVendorKey(word) {
		return end
	}
	return 0
}

// Prefixes that only keys have, and those that names in code can have too.
var (
	surePrefixes = []string{
		"sk-ant-", "sk-proj-", "sk-svcacct-", "sk-admin-", "sk-or-v1-", "github_pat_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_",
		"glpat-", "glrt-", "gldt-", "xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-1-", "sk_live_", "sk_test_", "rk_live_", "rk_test_",
		"AIza", "GOCSPX-", "pypi-AgE", "dckr_pat_", "AGE-SECRET-KEY-1", "ATATT3", "sb_secret_",
	}
	likelyPrefixes = []string{
		"sk-", "hf_", "npm_", "xai-", "gsk_", "pplx-", "r8_", "whsec_", "shpat_", "shpss_", "dop_v1_", "doo_v1_", "lin_api_", "ntn_",
		"sbp_", "glsa_", "sntrys_", "sntryu_", "nvapi-", "tskey-", "rubygems_", "pul-", "PMAK-",
	}
)

func isVendorKey(word string) bool {
	if len(word) == 20 && (strings.HasPrefix(word, "AKIA") || strings.HasPrefix(word, "ASIA")) {
		return runEnd(word, 0, func(c byte) bool { return isUpper(c) || isDigit(c) }) == len(word)
	}
	begins := func(prefix string) bool {
		return word[0] == prefix[0] && len(word) >= len(prefix)+12 && strings.HasPrefix(word, prefix)
	}
	return slices.ContainsFunc(surePrefixes, begins) || slices.ContainsFunc(likelyPrefixes, begins) && looksRandom(word)
}

// looksRandom reports whether a word is unlike words joined into a name.
func looksRandom(word string) bool {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= 30 || len(part) >= 16 && has(part, isDigit) {
			return true
		}
	}
	return len(word) >= 24 && has(word, isDigit) && has(word, isUpper) && has(word, isLower)
}

// privateKey finds the body of a PEM block in what follows "-----BEGIN". Its lines may be
// numbered, quoted or joined by escapes, and its end may be missing.
func privateKey(rest string) (from, to int) {
	const longestLabel, widestGap, shortestLine = 40, 120, 20
	label, _, closed := strings.Cut(rest[:min(len(rest), longestLabel)], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return 0, 0
	}
	isBase64 := func(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
	from = len(label) + len("-----")
	to = from
	for at := from; at < len(rest) && at-to <= widestGap; {
		if strings.HasPrefix(rest[at:], "-----END") && to > from {
			return from, at
		}
		end := runEnd(rest, at, isBase64)
		if end-at >= shortestLine && has(rest[at:end], isUpper) {
			to = end
		}
		at = max(end, at+1)
	}
	return from, to
}

// urlSecret finds the password, or the key of a webhook, in what follows a URL's scheme.
func urlSecret(rest string) (from, to int) {
	for _, hook := range []string{"://hooks.slack.com/services/", "://discord.com/api/webhooks/"} {
		if strings.HasPrefix(rest, hook) {
			if to = runEnd(rest, len(hook), func(c byte) bool { return isWordByte(c) || c == '/' }); to-len(hook) >= shortestToken {
				return len(hook), to
			}
		}
	}
	authority := rest[:runEnd(rest, len("://"), func(c byte) bool { return c > ' ' && strings.IndexByte("/\"'`<>\\", c) < 0 })]
	to = strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority[1:], ':') + 1
	if colon == 0 || colon+1 >= to || isStandIn(rest[colon+1:to]) || isPortAndQuery(rest[colon+1:to]) {
		return 0, 0
	}
	return colon + 1, to
}

func isPortAndQuery(text string) bool {
	end := runEnd(text, 0, isDigit)
	return end > 0 && end < len(text) && (text[end] == '?' || text[end] == ',')
}

func isTokenByte(c byte) bool { return isWordByte(c) || strings.IndexByte(".~+/=", c) >= 0 }

// bearer finds the token in what follows "Bearer".
func bearer(rest string) (from, to int) {
	if !strings.HasPrefix(rest, " ") {
		return 0, 0
	}
	if to = runEnd(rest, 1, isTokenByte); to <= shortestToken || !has(rest[:to], isDigit) {
		return 0, 0
	}
	return 1, to
}

// commandReach is how far before an option its command is looked for.
const commandReach = 300

// userPassword finds the password in what follows curl's -u.
func userPassword(before, rest string) (from, to int) {
	if !strings.HasPrefix(rest, " ") || !strings.Contains(before, "curl ") {
		return 0, 0
	}
	start := runEnd(rest, 1, isQuote)
	to = runEnd(rest, start, func(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' })
	_, password, _ := strings.Cut(rest[start:to], ":")
	if password == "" || isStandIn(password) || runEnd(password, 0, isDigit) == len(password) {
		return 0, 0
	}
	return to - len(password), to
}

// A span is the bytes of a text from From up to To.
type span struct{ From, To int }
