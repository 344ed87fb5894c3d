package process

import "golang.org/x/sys/unix"

func listProcesses() (pids []int) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range processes {
		pids = append(pids, int(processes[i].Proc.P_pid))
	}
	return pids
}

// readEnvironment returns a process's arguments and environment, with a NUL before each entry. It is empty for an exited or inaccessible process.
func readEnvironment(pid int) []byte {
	environment, _ := unix.SysctlRaw("kern.procargs2", pid)
	return environment
}
