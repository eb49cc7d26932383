package reader

import "testing"

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	err := guard(func() error {
		InParallel(100, func(int) { panic("odd shape") })
		return nil
	})
	if err == nil {
		t.Error("the panic was lost")
	}
}
