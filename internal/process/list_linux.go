package process

import (
	"os"
	"strconv"
)

func listProcesses() (pids []int) {
	// After an error, entries contains the partial result.
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// readEnvironment returns a process's environment, with a NUL before each entry. It has no entries for an exited or inaccessible process.
func readEnvironment(pid int) []byte {
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return append([]byte{0}, environment...)
}
