package catalog

import (
	"slices"

	"clew/reader"
)

// A Caller is a client that may have started clew, with what it tells of its session.
type Caller struct {
	Source string
	reader.Identity
	Budget int // see reader.Calling
}

// Callers returns the client that made a call, or none for a person's. There are several only
// where nothing shows which is meant: clients that share their signs, or are nested in an order
// that the system hides. It reads no store.
func Callers(sources []reader.Source, call reader.Call) (callers []Caller) {
	for _, source := range callingSources(sources, call) {
		calling := source.Client().Calling
		callers = append(callers, Caller{source.Name(), identify(calling, call), calling.Budget})
	}
	return callers
}

// callingSources prefers what came with this very call to what the process inherited.
func callingSources(sources []reader.Source, call reader.Call) []reader.Source {
	where := func(sources []reader.Source, holds func(reader.Calling) bool) []reader.Source {
		return slices.DeleteFunc(slices.Clone(sources), func(s reader.Source) bool { return !holds(s.Client().Calling) })
	}
	if call.MCP != nil {
		named := where(sources, func(c reader.Calling) bool { return c.MCPName != "" && c.MCPName == call.MCP.Client })
		if len(named) == 0 {
			named = where(sources, func(c reader.Calling) bool { return identify(c, reader.Call{MCP: call.MCP}).Session != "" })
		}
		if len(named) > 0 {
			return named
		}
	}
	marked := where(sources, func(c reader.Calling) bool { return signs(c, call.Env) != "" })
	if len(marked) < 2 || call.Parents == nil {
		return marked
	}
	// The innermost client set its variables last, so going up they are the first to be missing.
	for parent := range call.Parents {
		innermost := where(marked, func(c reader.Calling) bool { return signs(c, parent.Env) != signs(c, call.Env) })
		if len(innermost) > 0 {
			return innermost
		}
	}
	return marked
}

// signs returns what a client has put in an environment.
func signs(calling reader.Calling, env reader.Env) (all string) {
	for _, name := range calling.Variables() {
		if value := env.Var(name); value != "" {
			all += name + "=" + value + "\n"
		}
	}
	return all
}

func identify(calling reader.Calling, call reader.Call) reader.Identity {
	switch {
	case calling.Identify != nil:
		return calling.Identify(call)
	case calling.SessionVar != "":
		return reader.Identity{Session: call.Env.Var(calling.SessionVar)}
	}
	return reader.Identity{}
}
