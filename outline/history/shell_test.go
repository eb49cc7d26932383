package history

import "testing"

func TestWhatACommandMayDoToAFile(t *testing.T) {
	for want, scripts := range map[effect][]string{
		spares: {
			"", "cat src/cart.go | wc -l", "sed -n 1,20p src/cart.go", "grep -n 'a > b' src/cart.go 2>&1 >/dev/null", "cp src/cart.go /tmp/cart.bak",
			"git diff src/cart.go; git add src/cart.go && git commit -m 'rm cart.go'", "git checkout -b fix", "git restore --staged .", "git stash list",
			"git checkout -- README.md", "rm docs/cart.go", "rm -rf build", "echo x > src/cart.go.bak", "sed -i s/a/b/ src/mycart.go",
			"find . -name '*.go' -exec grep x {} +", "ls | xargs cat", "clew restore src/cart.go",
		},
		opaque: {"go test ./...", "go run src/cart.go", "make", "python3 fix.py", "gofmt -l .", "gofmt -w main.go", "cargo fmt", "prettier --check ."},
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
		},
	} {
		for _, script := range scripts {
			if got := newTargetFile(file).judge(script, true); got != want {
				t.Errorf("%q: effect %d, want %d", script, got, want)
			}
		}
	}
	if got := newTargetFile(project+"/go.mod").judge("go mod tidy", true); got != changes {
		t.Errorf("go mod tidy: effect %d on go.mod", got)
	}
	if got := newTargetFile(file).judge("echo x > /work/shop/src/cart.go", false); got != changes {
		t.Errorf("from another project: effect %d", got)
	}
}
