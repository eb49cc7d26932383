package history

import "testing"

func TestWhatACommandMayDoToAFile(t *testing.T) {
	for want, scripts := range map[effect][]string{
		spares: {
			"", "cat src/cart.go | wc -l", "sed -n 1,20p src/cart.go", "grep -n 'a > b' src/cart.go 2>&1 >/dev/null", "cp src/cart.go /tmp/cart.bak",
			"git diff src/cart.go; git add src/cart.go && git commit -m 'rm cart.go'", "git checkout -b fix", "git restore --staged .", "git stash list",
			"git checkout -- README.md", "rm docs/cart.go", "rm -rf build", "echo x > src/cart.go.bak", "sed -i s/a/b/ src/mycart.go",
			"find . -name '*.go' -exec grep x {} +", "ls | xargs cat", "clew restore src/cart.go",
			"sed -i s/a/b/ src/{a,b}.go", `f=src/a.go; echo x > "$f"`, `for f in a.go b.go; do rm $f; done`, `echo x > $TMPDIR/run.log`,
			`t=$(mktemp); date > "$t"`, `awk '$1 > 2 {print "a > b", $1}' src/cart.go`, `awk '{print > "/dev/stderr"}' src/cart.go`,
			"git commit -m \"$(cat <<'EOF'\nrm src/cart.go\nEOF\n)\"", "cat > notes.md <<EOF\nrm src/cart.go\nEOF", "gh pr create --body 'Fix src/cart.go'",
			"cd /tmp/other && git stash", "cd /srv/docs && rm -rf src", "find . -name '*.pyc' -delete", "find /tmp/x -delete", "rm /tmp/run.$$",
		},
		opaque: {"go test ./...", "go run src/cart.go", "make", "python3 fix.py", "gofmt -l .", "gofmt -w main.go", "cargo fmt", "prettier --check .",
			`curl "$URL"`, "tickets close 4 --reason='rewrote src/cart.go'", "mix test src/cart.go", "pnpm exec tsx src/cart.go", "go generate ./cmd/shop",
			"mix format --check-formatted",
			"cd /srv/docs && gofmt -w .", "python3 - <<EOF\np = 'src/mycart.go'\nopen(p, 'w').write('x')\nEOF",
		},
		removes: {
			"rm src/cart.go", "sudo rm -rf src", "rm src/*.go", "git rm -q src/cart.go", "git clean -fd", "mv src/cart.go /tmp/x.go", "find . -name '*.go' -delete",
			"rm -r /work/shop",
		},
		changes: {
			"echo x >> src/cart.go", "cat >'src/cart.go' <<EOF\nx\nEOF", "cd src && date>cart.go", "ls | tee src/cart.go", "echo x > $PWD/src/cart.go",
			"sed -i.bak s/a/b/ ./src/cart.go", "perl -pi -e s/a/b/ src/*.go", "grep -l x -r . | xargs sed -i s/a/b/", `find . -exec sed -i s/a/b/ {} \;`,
			`for f in $(ls); do sed -i s/a/b/ "$f"; done`, "cp /tmp/x src/cart.go", "cp /tmp/cart.go src/", "mv x.go ../shop/src/cart.go",
			"gofmt -w .", "go fmt ./...", "make fmt", "CI=1 timeout 30 npx prettier --write src", "patch -p1 < fix.diff", "bash -c 'gofmt -w src'",
			"git checkout .", "git -C /work/shop checkout main", "git restore src", "git reset --hard", "git stash pop", "git pull", "git apply x.diff",
			"python3 - <<EOF\nopen('src/cart.go', 'w').write('x')\nEOF", `python3 -c "open('src/cart.go','w')"`, "python3 fix.py src/cart.go",
			"curl -o src/cart.go localhost", "clew restore x -o src/cart.go --force", `Set-Content src\cart.go x`,
			"sed -i s/a/b/ src/{cart,b}.go", "tee {src,lib}/ca{r,s}t.go", "echo x > src/car{a..z}.go", `d=src; n=cart; echo x > "$d/${n}.go"`, `date > "$OUT"`,
			`for n in a cart; do date >> src/$n.go; done`, `ls | while read f; do date > "$f"; done`, `tee "$(ls src/*)"`, `date > src/${name%.*}.go`,
			`awk '{print > "src/cart.go"}' x`, `awk '{ printf("%s", $0) >> out }' x`, `awk '{print $1 > "src/" $2 ".go"}' x`, "sed -n 'w src/cart.go' x",
			"python3 - <<EOF\nfor p in glob.glob('**/*'): open(p, 'w').write('x')\nEOF", "bash <<EOF\ndate > src/cart.go\nEOF", `sort -o "$1" x`,
			"cd /work/shop/docs && git stash", "cd /work/shop/docs && date > ../src/cart.go", "dd if=x of=src/cart.go",
		},
	} {
		for _, script := range scripts {
			if got := newTargetFile(file).judge(parseScript(script), true); got != want {
				t.Errorf("%q: effect %d, want %d", script, got, want)
			}
		}
	}
	if got := newTargetFile(project+"/go.mod").judge(parseScript("go mod tidy"), true); got != changes {
		t.Errorf("go mod tidy: effect %d on go.mod", got)
	}
	if got := newTargetFile(file).judge(parseScript("echo x > /work/shop/src/cart.go"), false); got != changes {
		t.Errorf("from another project: effect %d", got)
	}
}
