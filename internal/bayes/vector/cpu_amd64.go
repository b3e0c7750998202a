//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// accelerated is read on entry to each assembly kernel, which jumps to its version in Go if it is false.
var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA
