package format

import (
	"cmp"
	"slices"
	"strings"
)

const columnGap = "  "

// A Column describes one column of a table.
type Column struct {
	Header string
	// LeastWidth is the narrowest output in which the column appears.
	LeastWidth int
	// Shrinks is the order, from 1, in which columns give up width. Those with 0 do so last.
	Shrinks int
	Hidden  bool
}

// Table prints rows of untrusted cells under their headers, fitted to the width. An empty cell is
// shown as "-", and one that is a space as nothing.
func (p *Printer) Table(columns []Column, rows [][]string) {
	var shown []int
	for i, column := range columns {
		if !column.Hidden && column.LeastWidth <= p.Width {
			shown = append(shown, i)
		}
	}
	widths, headers := make([]int, len(columns)), make([]string, len(columns))
	for _, i := range shown {
		headers[i], widths[i] = columns[i].Header, Width(columns[i].Header)
		for _, row := range rows {
			row[i] = Line(cmp.Or(row[i], missing))
			widths[i] = max(widths[i], Width(row[i]))
		}
	}
	shrink(columns, shown, widths, p.Width)
	rules := make([]string, len(columns))
	for _, i := range shown {
		rules[i] = strings.Repeat("-", widths[i])
	}
	for _, row := range append([][]string{headers, rules}, rows...) {
		var line strings.Builder
		for _, i := range shown {
			line.WriteString(Pad(Cut(row[i], widths[i]), widths[i]) + columnGap)
		}
		p.Print(strings.TrimRight(line.String(), " ") + "\n")
	}
}

// readableWidth is what a flexible column keeps until all the others have given up their excess.
const readableWidth = 24

func shrink(columns []Column, shown, widths []int, total int) {
	excess := len(columnGap)*(len(shown)-1) - total
	var flexible []int
	for _, i := range shown {
		excess += widths[i]
		if columns[i].Shrinks > 0 {
			flexible = append(flexible, i)
		}
	}
	slices.SortFunc(flexible, func(a, b int) int { return columns[a].Shrinks - columns[b].Shrinks })
	for _, least := range []int{2 * readableWidth, readableWidth, 0} {
		for _, i := range flexible {
			given := max(min(excess, widths[i]-max(least, Width(columns[i].Header))), 0)
			widths[i], excess = widths[i]-given, excess-given
		}
	}
	// The first column names the row, and is no use cut.
	for ; excess > 0 && len(shown) > 1; excess-- {
		widest := slices.MaxFunc(shown[1:], func(a, b int) int { return widths[a] - widths[b] })
		widths[widest] = max(widths[widest]-1, 1)
	}
}
