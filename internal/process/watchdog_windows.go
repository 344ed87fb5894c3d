package process

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// startWatchdog puts this process, and so all its later descendants, into a job that kills them when its one handle is closed.
// The kernel closes that handle when this process ends.
func startWatchdog() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// runWatchdog returns false, since the job needs no process of its own.
func runWatchdog([]string) bool { return false }

// killMarked does nothing: the job object kills the processes when this process exits.
func killMarked(string) {}
