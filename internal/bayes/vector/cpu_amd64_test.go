//go:build !purego

package vector

import "testing"

func TestKernelsJumpToTheirTwinsOnOlderCPUs(t *testing.T) {
	defer func(was bool) { accelerated = was }(accelerated)
	accelerated = false
	t.Run("linear", TestLinearKernelsAreExactOnWholeNumbers)
	t.Run("unary", TestUnaryKernelsAgreeWithTheirTwins)
}
