package thread

import (
	"strconv"
	"strings"
)

// An Address names a thread, or with a Ref one event of it: SESSION[@SUBAGENT][#REF].
type Address struct {
	Session  string
	Subagent string
	Ref      int
}

func (a Address) String() string {
	text := a.Session
	if a.Subagent != "" {
		text += "@" + a.Subagent
	}
	if a.Ref > 0 {
		text += "#" + strconv.Itoa(a.Ref)
	}
	return text
}

// ParseAddress splits text at its "@" and its final "#N". What has neither is all Session.
func ParseAddress(text string) Address {
	var address Address
	if i := strings.LastIndexByte(text, '#'); i >= 0 {
		if ref, err := strconv.ParseUint(text[i+1:], 10, 31); err == nil && ref > 0 {
			text, address.Ref = text[:i], int(ref)
		}
	}
	address.Session, address.Subagent, _ = strings.Cut(text, "@")
	return address
}

// IsHexID reports whether text has the form of a Hex ID.
func IsHexID(text string) bool {
	return len(text) == hexIDLength && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}
