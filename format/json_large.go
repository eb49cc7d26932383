package format

import (
	"crypto/rand"
	"strings"
)

// eventItem is Item for a value that holds an event, whose text may be too long to copy.
func (p *Printer) eventItem(item any, event *EventJSON) {
	p.beginItem()
	p.printWithEvent(item, event, 2)
	p.endItem()
}

// printWithEvent prints a value at a depth. A long text of the event in it is encoded in chunks, straight to the output.
func (p *Printer) printWithEvent(item any, event *EventJSON, depth int) {
	place := event.Text
	if event.CallJSON != nil && event.Result != nil {
		place = &event.Result.Text
	}
	if place == nil || len(*place) <= chunkSize {
		p.Print(p.encodeAt(item, depth))
		return
	}
	text, standIn := *place, rand.Text()
	*place = standIn
	before, after, found := strings.Cut(p.encodeAt(item, depth), standIn)
	*place = text
	p.Print(before)
	if !found { // an error was printed in the item's place
		return
	}
	for chunk := range chunks(text) {
		quoted := Compact(chunk)
		p.Print(quoted[1 : len(quoted)-1])
	}
	p.Print(after)
}
