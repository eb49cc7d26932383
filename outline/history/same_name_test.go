package history

import (
	"bytes"
	"testing"
)

type nameInAnyCase string

func (n nameInAnyCase) Index(raw []byte) int { return bytes.Index(bytes.ToLower(raw), []byte(n)) }

func TestOnlyPlainSameNameFilesAreRuledOut(t *testing.T) {
	filter := withoutSameNames(nameInAnyCase("cart.go"), []string{"/work/my shop/src/cart.go"})
	for line, accepted := range map[string]bool{
		`"/work/my shop/src/cart.go"`:                true,
		`"cart.go"`:                                  true,
		`"src/cart.go"`:                              true,
		`"lib/cart.go"`:                              true, // the start of an element is not known
		`"/work/my shop/src/lib/../cart.go"`:         true,
		`"/work/my shop/src/./cart.go"`:              true,
		`"/work/my shop//src//cart.go"`:              true,
		`"file:///work/my%20shop/src/cart.go"`:       true,
		`"\/work\/my shop\/src\/cart.go"`:            true,
		`"/work/blog/src/cart.go","SRC/CART.GO"`:     true,
		`"CART.GO","/work/blog/src/cart.go"`:         true,
		`"/work/blog/src/cart.go"`:                   false,
		`"/work/my shop/lib/cart.go" "/a/b/cart.go"`: false,
		`"/work/blog/src/cart.go","c\u0061rt.go"`:    true,
		`"other.go"`:                                 false,
	} {
		raw := []byte("/x/y/cart.go\n" + line + "\n/x/y/cart.go")
		if got := filter.Index(raw) >= 0; got != accepted {
			t.Errorf("%s: accepted is %v", line, got)
		}
	}
}
