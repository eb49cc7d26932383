package cli

import "clew/cmd/clew/app"

func readCommand() command {
	return command{
		name: "read", args: "[SESSION|ADDRESS]",
		summary: "Print a session's events in full, or one of them",
		details: `An ADDRESS, HEX#N or HEX@SUBAGENT#N, names one event, as --entry does. A single call is printed with its
input and its whole result. Under --tokens a thread keeps its newest events and an oversized entry
keeps its head and tail; the output then names the command that continues.

` + sessionHelp,
		examples: []string{
			"clew read --entry 131 --tokens 2000", "clew read e27c2609f5be6d#131 --context 2",
			"clew read --role user --no-compactions",
		},
		secrets: redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Read)
			f.ref(&r.Entry, "entry", "only the event with this `REF`")
			f.StringVar(&r.Section, "section", "", "only the part under this `HEADING`, of the entry or of the newest event that has it")
			f.value(&r.Offset, "offset", "", "of one entry, only the characters from `N` on, or those in N-M")
			f.BoolVar(&r.Results, "results", false, "print each call's input and result")
			f.deleted()
			f.view(&r.View)
			return r
		},
	}
}
