package mcpserver

// ReadOnlyTools returns the names of the tools that change nothing, which a plugin may grant.
func ReadOnlyTools() (names []string) {
	for i := range tools {
		if !tools[i].writes {
			names = append(names, tools[i].name)
		}
	}
	return names
}
