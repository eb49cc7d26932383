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
	plain := withoutColours(text) // grep's colours can stand in mid-key
	secrets := findSecrets(plain)
	if len(secrets) == 0 {
		return text
	}
	var out strings.Builder
	at := 0
	for _, secret := range secrets {
		out.WriteString(plain[at:secret.from])
		out.WriteString(Redacted)
		at = secret.to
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
