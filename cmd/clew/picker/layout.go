package picker

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"clew/format"
	"clew/thread"
)

// fill cuts or pads lines to a number of them.
func fill(lines []string, height int) []string {
	filled := make([]string, max(height, 0))
	copy(filled, lines)
	return filled
}

// cell cuts or pads a line to a width.
func cell(text string, width int) string { return format.Pad(format.Cut(text, width), width) }

// spread puts one text at each end of a line. The left one gives way.
func spread(left, right string, width int) string {
	return cell(left, max(width-format.Width(right)-1, 1)) + " " + right
}

func rule(width int) string { return faint.on(strings.Repeat("─", max(width, 0))) }

// dotted joins the parts that are not empty.
func dotted(parts ...string) string { return thread.JoinNonEmpty(" · ", parts...) }

// hints lays out pairs of a key and what it does. To fit, it drops those before the last.
func hints(width int, pairs ...string) string {
	var text string
	for i := 0; i < len(pairs); i += 2 {
		text += " " + bold.on(pairs[i]) + " " + faint.on(pairs[i+1]) + " "
	}
	if n := len(pairs); n > 2 && format.Width(text) > width {
		return hints(width, append(pairs[:n-4], pairs[n-2:]...)...)
	}
	return text
}

// age says in at most four cells how long ago something was.
func age(then, now time.Time) string {
	const day = 24 * time.Hour
	for _, unit := range []struct {
		name         string
		least, holds time.Duration
	}{
		{"y", 730 * day, 365 * day}, {"mo", 60 * day, 30 * day}, {"d", day, day}, {"h", time.Hour, time.Hour},
		{"m", time.Minute, time.Minute},
	} {
		if since := now.Sub(then); since >= unit.least {
			return fmt.Sprintf("%d%s", since/unit.holds, unit.name)
		}
	}
	return "now"
}

// tail returns the end of a typed line that fits a width.
func tail(text string, width int) string {
	if over := format.Width(text) - width; over > 0 {
		return ansi.TruncateLeft(text, over+1, "…")
	}
	return text
}

// within returns the index nearest to i among n, or 0.
func within(i, n int) int { return max(min(i, n-1), 0) }

// scrolled returns the first of n rows to show so that the cursor's is among them.
func scrolled(top, cursor, n, height int) int {
	return max(min(max(top, cursor-height+1), cursor, n-height), 0)
}
