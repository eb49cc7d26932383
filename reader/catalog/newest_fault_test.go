package catalog

import (
	"testing"

	"clew/reader/parallel"
)

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	err := guard(func() error {
		parallel.Each(100, func(int) { panic("odd shape") })
		return nil
	})
	if err == nil {
		t.Error("the panic was lost")
	}
}
