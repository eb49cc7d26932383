package format

// A Listing is a list that a budget cuts between items.
type Listing[T any] struct {
	Name   string // of the list in JSON
	Fields any    // a struct of the document's other members, or nil
	Items  []T
	// Text returns an item's lines, given the one above it on the page or nil, and JSON its form there.
	// Both are to give less as the printer's Room shrinks.
	Text func(p *Printer, item, above *T) string
	JSON func(p *Printer, item *T) any
	// Next spells the request for the items after the first n.
	Next func(n int) string
}

// PrintPage implements PagedResult.
func (l Listing[T]) PrintPage(p *Printer, tokens int) (next string, err error) {
	if tokens == 0 {
		return "", l.first(len(l.Items))(p)
	}
	f := &fitting{printer: p, budget: tokens}
	n := min(max(f.most(len(l.Items), l.first(0), l.first), 1), len(l.Items))
	return l.next(n), f.finish(l.first(n))
}

func (l Listing[T]) next(n int) string {
	if n == len(l.Items) {
		return ""
	}
	return l.Next(n)
}

func (l Listing[T]) first(n int) output {
	return func(p *Printer) error {
		if p.Format.IsJSON() {
			p.BeginList(l.Fields, l.Name)
			for i := range n {
				p.Item(l.JSON(p, &l.Items[i]))
			}
			p.EndList(nil, l.next(n))
			return nil
		}
		var above *T
		for i := range n {
			p.Print(l.Text(p, &l.Items[i], above))
			above = &l.Items[i]
		}
		if next := l.next(n); next != "" {
			p.Print(continueLine(next))
		}
		return nil
	}
}
