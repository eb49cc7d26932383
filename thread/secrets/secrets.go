// Package secrets masks credentials in texts and events.
//
// One pass over a text looks for cues (scan.go): a vendor's prefix (vendors.go), a URL (urls.go), a command that takes
// a password (commands.go) or a telling word (names.go). The syntax after a name says where its value begins
// (assigned.go, nested.go, sentences.go, headers.go) and ends (values.go), and how much like a credential that must look
// (judge.go). A value is masked whole or not at all.
package secrets

import (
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
	secrets := findSecrets(withoutColours(text)) // grep's colours can stand in mid-key
	if len(secrets) == 0 {
		return text
	}
	return thread.Concat(func(add func(string)) { redact(text, secrets, add) })
}

// redact gives the parts of a text without its colours, and Redacted for each span of that.
func redact(text string, secrets []span, add func(string)) {
	at := 0
	eachPlainPart(text, func(part string) {
		start, end := at, at+len(part)
		for len(secrets) > 0 && secrets[0].from < end {
			secret := secrets[0]
			if at <= secret.from {
				add(part[at-start : secret.from-start])
				add(Redacted)
			}
			at = min(secret.to, end)
			if secret.to > end {
				break
			}
			secrets = secrets[1:]
		}
		add(part[at-start:])
		at = end
	})
}

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b[") {
		return text
	}
	return thread.Concat(func(add func(string)) { eachPlainPart(text, add) })
}

// eachPlainPart visits the stretches of a text between its control sequences.
func eachPlainPart(text string, visit func(string)) {
	for {
		at := strings.IndexByte(text, '\x1b')
		if at < 0 {
			visit(text)
			return
		}
		length := thread.ControlSequenceLength(text[at:])
		if length == 0 {
			at++
		}
		visit(text[:at])
		text = text[at+length:]
	}
}
