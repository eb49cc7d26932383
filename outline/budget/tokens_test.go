package budget

import (
	"strings"
	"testing"
)

func TestEstimate(t *testing.T) {
	// 28 + 156 + 120 + 21 + 68 + 40 + 93 hundredths.
	if text := strings.Repeat("aA1 .é重", 100); Estimate(text) != 526 || Cost(text) != 658 {
		t.Errorf("estimate %d, cost %d", Estimate(text), Cost(text))
	}
}
