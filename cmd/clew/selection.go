package main

import (
	"strconv"

	"clew/thread"
)

// defineSelection adds the flags that select events, alike on outline, read and search.
func defineSelection(f *flagSet, s *thread.Selection) {
	f.oneOf("role", "r", "only what this `ROLE` said or did", []string{"user", "assistant", "both"}, func(word string) {
		s.Role = map[string]thread.Role{"user": thread.User, "assistant": thread.Assistant}[word]
	})
	f.someOf("kind", "", "only these `KIND`s", []string{"message", "tool", "compaction", "notice", "thinking", "extra"}, func(word string) {
		kind, _ := thread.ParseKind(word)
		s.Kinds = append(s.Kinds, kind)
	})
	f.StringSliceVar(&s.Tools, "tool", nil, "only calls of the tool `NAME`, or of a sort: read, edit, write, shell, search, spawn")
	f.BoolVar(&s.Errors, "errors", false, "only failed calls and API errors")
	f.BoolVar(&s.Abandoned, "abandoned", false, "include turns that were rewound")
}

// defineHiddenKinds adds the flags that show or hide whole kinds of event.
func defineHiddenKinds(f *flagSet, s *thread.Selection) {
	f.BoolFunc("no-tools", "leave out tool calls", func(string) error { s.NoTools = true; return nil })
	f.BoolFunc("tools", "include tool calls (the default)", func(value string) error {
		shown, err := strconv.ParseBool(value)
		s.NoTools = !shown
		return err
	})
	f.BoolVar(&s.Thinking, "thinking", false, "include the model's reasoning")
	f.BoolVarP(&s.Extra, "extra", "x", false, "include attachments, injected context and system records")
}
