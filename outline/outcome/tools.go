package outcome

import (
	"strings"
	"sync"
	"unicode"

	"clew/thread/shell"
)

// A tool is what is known of some programs. All else is judged by general rules: by the words in
// the name of a task or a script, and by the output.
type tool struct {
	names  string // programs, or PROGRAM:SUBCOMMAND
	family string // tools of different families never check the same code
	kind   Kind
	tasks  bool   // its operands name tasks or subcommands, whose words tell their kind
	needs  string // it is a check only with one of these options; without, it runs or rewrites
}

// checking are the options that make a formatter report in place of rewriting.
const checking = "--check --check-only --check-formatted --diff --dry-run --verify-no-changes --list-different -l -d -c"

// onlyListing are the options with which a check's program checks nothing, or never ends.
const onlyListing = "--collect-only --co --markers --fixtures --list -list --listTests --watch --init --showConfig --print-config"

var tools = [...]tool{
	{names: "go", family: "go", tasks: true},
	{names: "gotestsum ginkgo", family: "go", kind: Test},
	{names: "golangci-lint:run staticcheck revive gosec", family: "go", kind: Lint},
	{names: "gofmt gofumpt goimports", family: "go", kind: Lint, needs: "-l -d"},

	{names: "cargo", family: "rust", tasks: true},
	{names: "cargo:check rustc", family: "rust", kind: Build},
	{names: "cargo:fmt rustfmt", family: "rust", kind: Lint, needs: "--check"},

	{names: "npm pnpm yarn bun deno turbo nx lerna ng next vite astro nuxt", family: "js", tasks: true},
	{names: "jest vitest mocha ava karma jasmine playwright:test cypress:run", family: "js", kind: Test},
	{names: "tsc tsgo vue-tsc svelte-check webpack rollup esbuild tsup deno:check astro:check", family: "js", kind: Build},
	{names: "eslint oxlint stylelint knip biome:check biome:lint biome:ci", family: "js", kind: Lint},
	{names: "prettier", family: "js", kind: Lint, needs: checking},
	{names: "node tsx", family: "js", kind: Test, needs: "--test"},
	{names: "node", family: "js", kind: Build, needs: "--check -c"},

	{names: "hatch pdm poe invoke nox manage.py", family: "python", tasks: true},
	{names: "pytest py.test unittest nose2 behave tox", family: "python", kind: Test},
	{names: "mypy pyright basedpyright ty:check pyrefly:check py_compile compileall uv:build", family: "python", kind: Build},
	{names: "ruff:check flake8 pylint pyflakes pycodestyle bandit", family: "python", kind: Lint},
	{names: "ruff:format black isort", family: "python", kind: Lint, needs: checking},

	{names: "mix rebar3", family: "beam", tasks: true},
	{names: "mix:dialyzer", family: "beam", kind: Build},
	{names: "mix:credo", family: "beam", kind: Lint},

	{names: "mvn mvnw gradle gradlew sbt ant lein", family: "jvm", tasks: true},
	{names: "mvn:verify mvnw:verify", family: "jvm", kind: Test},
	{names: "javac kotlinc mvn:package mvn:install mvnw:package mvnw:install", family: "jvm", kind: Build},
	{names: "ktlint detekt", family: "jvm", kind: Lint},

	{names: "rake rails", family: "ruby", tasks: true},
	{names: "rspec cucumber", family: "ruby", kind: Test},
	{names: "rubocop standardrb", family: "ruby", kind: Lint},

	{names: "composer artisan", family: "php", tasks: true},
	{names: "phpunit pest", family: "php", kind: Test},
	{names: "phpstan psalm", family: "php", kind: Build},
	{names: "phpcs", family: "php", kind: Lint},

	{names: "ctest", family: "c", kind: Test},
	{names: "gcc g++ cc c++ clang clang++ ninja", family: "c", kind: Build},
	{names: "cmake", family: "c", kind: Build, needs: "--build"},
	{names: "clang-tidy cppcheck", family: "c", kind: Lint},

	{names: "swift xcodebuild", family: "swift", tasks: true},
	{names: "swiftc", family: "swift", kind: Build},
	{names: "dotnet", family: "dotnet", tasks: true},
	{names: "dart flutter", family: "dart", tasks: true},

	{names: "bats", family: "shell", kind: Test},
	{names: "bash sh zsh", family: "shell", kind: Build, needs: "-n"},
	{names: "php", family: "php", kind: Build, needs: "-l"},
	{names: "ruby", family: "ruby", kind: Build, needs: "-c"},
	{names: "shellcheck", family: "shell", kind: Lint},
	{names: "docker:build docker-compose:build podman:build", family: "container", kind: Build},
	{names: "terraform:validate tofu:validate", family: "terraform", kind: Build},
	{names: "pre-commit:run prek:run", kind: Lint},
	{names: "make gmake just task mise bazel zig stack cabal meson dune mage", tasks: true},
}

// Programs by their part in a script.
const (
	// setup prepares or comments, and is not what a script is run for.
	setup = "cd pushd popd echo printf export set unset source . sleep true : disown wait local declare trap exit mkdir"
	// probes look something up, and a miss is only their answer.
	probes = "grep egrep fgrep rg ag ack ls ll tree find fd cat bat head tail nl wc stat file du df which whereis type command " +
		"test [ diff cmp pgrep pidof ps lsof ss netstat pkill killall kill printenv readlink realpath pwd date whoami uname " +
		"sed awk sort uniq cut tr tee less more jq yq column strings xxd od basename dirname " +
		"dir findstr Get-Content Get-ChildItem Get-Command Select-String Select-Object Test-Path"
	// gitProbes are the subcommands of git that only look.
	gitProbes = "status diff log show grep blame rev-parse ls-files ls-tree ls-remote check-ignore merge-base config " +
		"show-ref cat-file describe reflog rev-list"
	// lookups are the probes among the subcommands of other programs.
	lookups = "npm:ls npm:list npm:view npm:outdated pnpm:ls pnpm:list pnpm:why pip:show pip:list pip3:show brew:list docker:ps"
	// viewers print text that they fetch.
	viewers = "gh curl journalctl clew"
	// interpreters run the script that is their first operand.
	interpreters = "python node tsx ts-node ruby php perl bash sh zsh pwsh"
)

var toolsByName = sync.OnceValue(func() map[string][]*tool {
	byName := map[string][]*tool{}
	for i := range tools {
		for name := range strings.FieldsSeq(tools[i].names) {
			byName[name] = append(byName[name], &tools[i])
		}
	}
	return byName
})

// familyOf returns the family of a program, with any subcommand, or "".
func familyOf(program string) string {
	for i := range tools {
		if shell.Among(tools[i].names, program) || strings.Contains(" "+tools[i].names, " "+program+":") {
			return tools[i].family
		}
	}
	return ""
}

func isKnownProgram(program string) bool {
	return program != "" && (familyOf(program) != "" || shell.Among("npx uv python", program))
}

// kindOfName tells from its words what a task, a script or a step of a job checks. A name such as
// "ci" says that it checks, and not what.
func kindOfName(name string) (kind Kind, checks bool) {
	words := nameWords(name)
	has := func(list string) bool {
		for _, word := range words {
			if shell.Among(list, word) {
				return true
			}
		}
		return false
	}
	switch {
	case has("watch dev serve start install setup clean generate gen seed create update deps upload post"):
		return "", false
	case has("typecheck typechecking tsc mypy pyright") || has("type types") && has("check checking checks test"):
		return Build, true
	case has("test tests unittest nextest spec specs e2e pytest vitest jest rspec coverage") && !has("compile classes"):
		return Test, true
	case has("lint linting linter eslint clippy vet analyze checkstyle ruff"),
		has("format formatting fmt prettier spotless style") && has("check"):
		return Lint, true
	case has("build compile assemble classes"):
		return Build, true
	}
	return "", has("check checks ci verify validate precommit preflight qa")
}

// nameWords splits a name such as "test:unit" or "assembleDebug" into its words, in lower case.
func nameWords(name string) (words []string) {
	start, lower := 0, false
	for i, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !inWord || lower && unicode.IsUpper(r) {
			if start < i {
				words = append(words, strings.ToLower(name[start:i]))
			}
			start = i
			if !inWord {
				start += len(string(r))
			}
		}
		lower = unicode.IsLower(r)
	}
	return words
}
