package cli

import "clew/cmd/clew/app"

func doctorCommand() command {
	return command{
		name:    "doctor",
		summary: "Show where clew looked, what it found and what it could not read",
		details: `For each source: its folders, sessions, bytes, client versions and problems. The exit status is 0
whatever is found, or 1 if --emit-manifest has nothing to draft.

--schema reads each source's 50 newest sessions, or with --deep all. --sniff looks in the home's
application folders, or in --root DIR. A draft is read once it is in the folder "sources" beside
clew's config.json.`,
		examples: []string{
			"clew doctor", "clew doctor --deep --source codex", "clew doctor --schema --source codex",
			"clew doctor --sniff --emit-manifest draft.json",
		},
		define: func(f *flagSet) app.Request {
			r := new(app.Doctor)
			f.BoolVar(&r.Deep, "deep", false, "read everything, and count damaged lines and unknown record types")
			f.BoolVar(&r.Schema, "schema", false, "print the shapes of records without their text, for a bug report")
			f.BoolVar(&r.Sniff, "sniff", false, "look for stores of agents that clew does not read")
			f.value(&r.EmitManifest, "emit-manifest", "", "sniff, and draft a manifest for the fullest store in a new `FILE`")
			return r
		},
	}
}
