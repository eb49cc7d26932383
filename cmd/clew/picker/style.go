package picker

import "github.com/charmbracelet/x/ansi"

// A style is the parameters of an SGR sequence. Only the terminal's own palette is used, so that
// light and dark themes both work. Styles do not nest.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
	user    style = "1;36"
	agent   style = "1;35"
	matched style = "1;4;33"
)

func (s style) on(text string) string {
	if s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + ansi.ResetStyle
}

// pointer marks the line that the keys act on.
func pointer(here bool) string {
	if here {
		return cyan.on("▌") + " "
	}
	return "  "
}
