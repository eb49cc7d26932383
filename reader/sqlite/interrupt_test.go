package sqlite

import "testing"

func TestADriverOfAnotherShapeHasNoHandle(t *testing.T) {
	for _, other := range []any{nil, 7, &struct{}{}, &struct{ db string }{"x"}, (*struct{ db uintptr })(nil)} {
		if handle := handleOf(other); handle != 0 {
			t.Errorf("%T has the handle %d", other, handle)
		}
	}
	c, err := newConn(":memory:", private, files{})
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	if c.handle == 0 {
		t.Error("the driver's handle was not found, so a long query cannot be interrupted")
	}
}
