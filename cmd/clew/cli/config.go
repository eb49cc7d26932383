package cli

import "clew/cmd/clew/app"

func configCommand() command {
	return command{
		name: "config", args: "[KEY [VALUE...]]",
		summary: "Show or change clew's settings",
		details: `With no KEY it shows them all, and the file that holds them. --config and CLEW_CONFIG move that file.

  roots            stores or copied homes to read beside the default ones
  disabledSources  agents not to read unless --source names them
  cache            true: every command uses the cache
  redact           true: every command masks credentials
  path             the file's own path (read only)`,
		examples: []string{"clew config cache true", "clew config roots /mnt/laptop/home/dev", "clew config roots --unset"},
		define: func(f *flagSet) app.Request {
			r := new(app.Config)
			f.optionalArgument(&r.Key)
			f.rest = &r.Values
			f.BoolVar(&r.Unset, "unset", false, "give KEY its default again")
			return r
		},
	}
}
