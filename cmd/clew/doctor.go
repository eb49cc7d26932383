package main

import (
	"context"
	"runtime"

	"clew/reader/doctor"
)

func doctorCommand() command {
	return command{
		name:     "doctor",
		summary:  "Show where clew looked, what it found and what it could not read",
		details:  "For each source: its folders, sessions, bytes, client versions and problems. The exit status is 0 whatever is found.",
		examples: []string{"clew doctor", "clew doctor --deep --source codex"},
		define: func(f *flagSet) action {
			var flags doctorFlags
			f.BoolVar(&flags.deep, "deep", false, "read everything, and count damaged lines and unknown record types")
			return flags.run
		},
	}
}

type doctorFlags struct {
	deep bool
}

func (d *doctorFlags) run(ctx context.Context, a *app, _ []string) error {
	bar := a.progress("Reading")
	reports := doctor.Examine(ctx, a.catalog, doctor.Options{Deep: d.deep, Progress: bar.Update})
	if bar.Clear(); ctx.Err() != nil {
		return ctx.Err()
	}
	a.warnOfExpiry(ctx)
	a.out.Reports(build(), reports)
	return nil
}

func build() string { return version() + " on " + runtime.GOOS + "/" + runtime.GOARCH }
