package fileio

import (
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

const fileDescriptorDir = "/proc/self/fd/"

var canLink = sync.OnceValue(func() bool { return unix.Access(fileDescriptorDir, unix.X_OK) == nil })

// openUnnamedFile returns an O_TMPFILE file in dir, which the kernel removes even after SIGKILL, or nil if that is unsupported.
func openUnnamedFile(dir string) *os.File {
	if !canLink() {
		return nil
	}
	f, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, fileMode)
	if err != nil {
		return nil
	}
	return f
}

func linkUnnamedFile(f *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, fileDescriptorDir+strconv.FormatUint(uint64(f.Fd()), 10), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}
