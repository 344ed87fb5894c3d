//go:build !linux

package fileio

import "math"

func getFreeAddressSpace() int64 { return math.MaxInt64 }
