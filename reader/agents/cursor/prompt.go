package cursor

import (
	"cmp"
	"strings"
	"time"

	"clew/reader/kit"
	"clew/thread"
)

const summaryMark = "[Previous conversation summary]"

// userEvent returns what the text of a message in the user's role is.
func userEvent(text string, summary bool) thread.Event {
	text = strings.TrimSpace(text)
	if summary || strings.HasPrefix(text, summaryMark) {
		return thread.Event{Kind: thread.Compaction, Text: strings.TrimLeft(strings.TrimPrefix(text, summaryMark), ": \r\n")}
	}
	event := promptEvent(text)
	before, _, hasQuery := strings.Cut(text, "<user_query>")
	if strings.Contains(before, notificationTag) && (hasQuery || strings.HasPrefix(event.Text, notificationTag)) {
		return notification(before, event.Time)
	}
	return event
}

const notificationTag = "<system_notification>"

// notification returns the notice that background work has ended. The query after it is a stock sentence.
func notification(text string, at time.Time) thread.Event {
	event := thread.Event{Kind: thread.Notice, Name: thread.NoticeNotification, Time: at}
	tasks, found := kit.Tagged(text, "task")
	if !found {
		event.Text, _ = kit.Tagged(text, "system_notification")
		return event
	}
	event.Text = strings.NewReplacer("<task>", "", "</task>", "").Replace(tasks)
	for line := range strings.Lines(tasks) {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "task_id":
			event.Task = cmp.Or(event.Task, strings.TrimSpace(value))
		case "status":
			event.Status = cmp.Or(event.Status, strings.TrimSpace(value))
		}
	}
	return event
}

// promptEvent returns what the person typed in a message of the user's role, or an extra if the
// client wrote all of it.
func promptEvent(text string) thread.Event {
	event := thread.Event{Kind: thread.Message, Role: thread.User, Text: text}
	before, _, _ := strings.Cut(text, "<user_query>")
	if query, found := kit.Tagged(text, "user_query"); found {
		if image := thread.Placeholder("image"); !strings.Contains(query, image) {
			query += strings.Repeat(" "+image, strings.Count(text, image))
		}
		event.Text = strings.TrimSpace(query)
	} else if strings.HasPrefix(text, "<user_info>") {
		return thread.Event{Name: "user_info", Text: text}
	} else if _, rest, closed := strings.Cut(text, "</timestamp>"); closed && strings.HasPrefix(text, "<timestamp>") {
		event.Text = strings.TrimSpace(rest)
	}
	if start := strings.LastIndex(before, "<timestamp>"); start >= 0 {
		stamp, _ := kit.Tagged(before[start:], "timestamp")
		event.Time = parseStamp(stamp)
	}
	return event
}

// parseStamp reads a time such as "Monday, Jan 5, 2026, 3:04 PM (UTC+5:30)".
func parseStamp(stamp string) time.Time {
	clock, zone, _ := strings.Cut(strings.Join(strings.Fields(stamp), " "), " (UTC")
	hours, minutes, _ := strings.Cut(strings.TrimSuffix(zone, ")"), ":")
	offset, err := time.ParseDuration(cmp.Or(hours, "0") + "h" + cmp.Or(minutes, "0") + "m")
	for _, layout := range []string{"Monday, Jan 2, 2006, 3:04 PM", "Monday, January 2, 2006, 3:04 PM"} {
		if local, wrong := time.Parse(layout, clock); wrong == nil && err == nil {
			return kit.FromMillis(local.Add(-offset).UnixMilli())
		}
	}
	return time.Time{}
}
