package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker in a release build.
var release string

// version names the release, and the commit if the build recorded it.
func version() string {
	name, revision := release, ""
	if info, ok := debug.ReadBuildInfo(); ok {
		if info.Main.Version != "(devel)" {
			name = cmp.Or(name, info.Main.Version)
		}
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				revision = setting.Value
			}
		}
	}
	return cmp.Or(name, "devel") + " (commit " + cmp.Or(revision[:min(len(revision), 12)], "unknown") + ")"
}
