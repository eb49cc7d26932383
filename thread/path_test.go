package thread

import "testing"

func TestSpellingsOfOneDirectory(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`C:\Work\Shop`, `c:/work/shop/`, true},
		{`\\?\C:\Work`, `/mnt/c/work`, true},
		{`\\?\UNC\host\share`, `\\Host\Share`, true},
		{`/work/Shop`, `/work/shop`, false},
		{`/mnt/data/A`, `/mnt/data/a`, false},
	} {
		if same := PathKey(c.a) == PathKey(c.b); same != c.same {
			t.Errorf("%s and %s: same is %v", c.a, c.b, same)
		}
	}
}

func TestResolveAndRelative(t *testing.T) {
	for _, c := range []struct{ relative, dir, absolute string }{
		{"src/a.go", "/work", "/work/src/a.go"},
		{"a.go", "/", "/a.go"},
		{`Src\A.cs`, `C:\Work`, `C:\Work\Src\A.cs`},
		{`A.cs`, `\\host\share`, `\\host\share\A.cs`},
		{"/workshop/a.go", "/work", "/workshop/a.go"},
	} {
		if got := Resolve(c.relative, c.dir); got != c.absolute {
			t.Errorf("Resolve(%s, %s) = %s", c.relative, c.dir, got)
		}
		if got := Relative(c.absolute, c.dir); got != c.relative {
			t.Errorf("Relative(%s, %s) = %s", c.absolute, c.dir, got)
		}
	}
}

func TestBase(t *testing.T) {
	for path, want := range map[string]string{"/srv/app/": "app", `C:\src\app`: "app", "app": "app", "/": "", "": ""} {
		if got := Base(path); got != want {
			t.Errorf("Base(%q) = %q, want %q", path, got, want)
		}
	}
}
