package catalog

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALinkAndItsTargetAreOneProject(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := os.MkdirAll(filepath.Join(target, "below"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	c := &Catalog{}
	if !c.SameProject(link, target) {
		t.Error("the link and its target are two projects")
	}
	if c.SameProject(link, dir) {
		t.Error("the link and its parent are one project")
	}
	if !c.within(filepath.Join(target, "below"), link) {
		t.Error("a folder below the target is not within the link")
	}
}
