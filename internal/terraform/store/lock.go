package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

func readLocalLock(p location.Location) (holder string, locked bool, err error) {
	dir, file := filepath.Split(p.Path)
	info, err := fileio.ReadFile(filepath.Join(dir, "."+strings.TrimPrefix(file, ".")+".lock.info"))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	if err != nil {
		return "", false, err
	}
	return formatLockHolder(info), true, nil
}

const unknownHolder = "an unknown holder"

// formatLockHolder formats the lock information data, which has the same JSON format in every backend.
func formatLockHolder(data []byte) string {
	var info struct {
		ID, Operation, Who string
		Created            time.Time
	}
	if json.Unmarshal(data, &info) != nil {
		return unknownHolder
	}
	var details []string
	if info.Operation != "" {
		details = append(details, strings.ToLower(strings.TrimPrefix(info.Operation, "OperationType")))
	}
	if !info.Created.IsZero() {
		details = append(details, "since "+info.Created.UTC().Format(time.RFC3339))
	}
	if info.ID != "" {
		details = append(details, "lock "+info.ID)
	}
	holder := cmp.Or(info.Who, unknownHolder)
	if details != nil {
		holder += " (" + strings.Join(details, ", ") + ")"
	}
	return holder
}
