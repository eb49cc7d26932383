package format

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Command returns an argument list as a line for a POSIX shell.
func Command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = Quote(arg)
	}
	return strings.Join(quoted, " ")
}

// Quote returns arg as one word for a POSIX shell. The word holds no control character.
func Quote(arg string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+./:,@#=%", r)
	}
	if arg != "" && !strings.ContainsFunc(arg, special) && !strings.ContainsAny(arg[:1], "#=%") {
		return arg
	}
	if !strings.ContainsFunc(arg, isControl) && utf8.ValidString(arg) {
		return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	var out strings.Builder
	for _, c := range []byte(arg) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&out, `\%03o`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return "$'" + out.String() + "'"
}
