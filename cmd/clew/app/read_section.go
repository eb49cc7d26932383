package app

import (
	"slices"
	"strings"

	"clew/format"
	"clew/outline"
	"clew/reader/catalog"
	"clew/thread"
)

// findSection returns the newest of some events that has a section with the heading, cut down to
// that section. A heading that only holds the words counts where none is equal to them.
func findSection(t *catalog.Thread, refs []int, heading string) (thread.Event, error) {
	// A recap cuts a long heading short.
	wanted := strings.ToLower(strings.Trim(heading, "#*:… "))
	var partial *thread.Event
	var headings []string
	for _, ref := range slices.Backward(refs) {
		event, err := t.Event(ref, thread.Spilled)
		if err != nil {
			return event, err
		}
		for _, section := range outline.SectionsOf(&event) {
			title := strings.ToLower(strings.Trim(section.Heading, "*: "))
			switch {
			case title == wanted:
				return section.Of(event), nil
			case partial == nil && strings.Contains(title, wanted):
				partial = new(section.Of(event))
			case len(refs) == 1 && !slices.Contains(headings, section.Heading):
				headings = append(headings, section.Heading)
			}
		}
	}
	switch {
	case partial != nil:
		return *partial, nil
	case len(refs) != 1:
		return thread.Event{}, catalog.NotFound("No event has a section %q.", heading)
	case len(headings) == 0:
		return thread.Event{}, catalog.NotFound("Entry #%d has no headings.", refs[0])
	}
	const mostListed = 40
	var list strings.Builder
	for _, other := range atMost(headings, mostListed) {
		list.WriteString("\n  " + format.Squeeze(other, format.DefaultWidth))
	}
	return thread.Event{}, catalog.NotFound("Entry #%d has no section %q. Its headings:%s", refs[0], heading, &list)
}
