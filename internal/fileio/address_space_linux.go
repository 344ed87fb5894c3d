package fileio

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// getFreeAddressSpace returns how many more bytes RLIMIT_AS lets the process map. Exceeding that limit is fatal in Go.
func getFreeAddressSpace() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	var pages int64
	// Without /proc, the usage is assumed to be 0.
	usage, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(usage), &pages)
	return int64(limit.Cur) - pages*int64(os.Getpagesize())
}
