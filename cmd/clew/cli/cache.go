package cli

import "clew/cmd/clew/app"

func cacheCommand() command {
	return command{
		name: "cache", args: "[build|status|clear]",
		summary: "Build, check or delete the optional file that speeds up repeated commands",
		details: `With --cache, CLEW_CACHE=1 or "clew config cache true", commands use the cache, and the first search
builds it. It changes only the time that they take, holds no transcript text, and is safe to delete.

  build   read the sessions that are new or have changed, and drop those that are gone or hidden
  status  check the file and compare it with the stores (the default)
  clear   delete it`,
		examples: []string{"clew cache build", `clew search "retry budget" --all --cache`, "clew cache status"},
		define: func(f *flagSet) app.Request {
			r := new(app.Cache)
			f.argument(&r.Action)
			return r
		},
	}
}
