package main

import (
	"context"
	"runtime"

	"clew/reader/doctor"
)

func doctorCommand() command {
	return command{
		name:    "doctor",
		summary: "Show where clew looked, what it found and what it could not read",
		details: `For each source: its folders, sessions, bytes, client versions and problems. The exit status is 0
whatever is found, or 1 if --emit-manifest has nothing to draft.

--schema reads each source's 50 newest sessions, or with --deep all. --sniff looks in the home's
application folders, or in --root DIR. A draft is read once it is in the folder "sources" beside
clew's config.json.`,
		examples: []string{"clew doctor", "clew doctor --deep --source codex", "clew doctor --schema --source codex", "clew doctor --sniff --emit-manifest draft.json"},
		define: func(f *flagSet) action {
			var flags doctorFlags
			f.BoolVar(&flags.deep, "deep", false, "read everything, and count damaged lines and unknown record types")
			f.BoolVar(&flags.schema, "schema", false, "print the shapes of records without their text, for a bug report")
			f.BoolVar(&flags.sniff, "sniff", false, "look for stores of agents that clew does not read")
			f.StringVar(&flags.emit, "emit-manifest", "", "sniff, and draft a manifest for the fullest store in a new `FILE`")
			return flags.run
		},
	}
}

type doctorFlags struct {
	deep, schema, sniff bool
	emit                string
}

func (d *doctorFlags) run(ctx context.Context, a *app, _ []string) error {
	switch sniffs := d.sniff || a.flags.Changed("emit-manifest"); {
	case sniffs && (d.deep || d.schema):
		return usagef("--sniff and --emit-manifest look for other stores, and do not go with --deep or --schema.")
	case a.flags.Changed("emit-manifest") && d.emit == "":
		return usagef("--emit-manifest needs the name of a file.")
	case sniffs:
		return d.runSniff(ctx, a)
	case d.schema:
		return d.runSchema(ctx, a)
	}
	bar := a.progress("Reading")
	reports := doctor.Examine(ctx, a.catalog, doctor.Options{Deep: d.deep, Progress: bar.Update})
	if bar.Clear(); ctx.Err() != nil {
		return ctx.Err()
	}
	a.warnOfExpiry(ctx)
	a.out.Reports(build(), reports)
	return nil
}

func (d *doctorFlags) runSchema(ctx context.Context, a *app) error {
	bar := a.progress("Reading")
	schemas := doctor.Schemas(ctx, a.catalog, doctor.Options{Deep: d.deep, Progress: bar.Update})
	if bar.Clear(); ctx.Err() != nil {
		return ctx.Err()
	}
	if a.out.Schemas(build(), schemas); len(schemas) == 0 {
		a.note("No sessions found. `clew doctor` shows where clew looked.")
	}
	return nil
}

func build() string { return version() + " on " + runtime.GOOS + "/" + runtime.GOARCH }
