//go:build !linux

package fileio

import (
	"errors"
	"os"
)

func openUnnamedFile(string) *os.File { return nil }

func linkUnnamedFile(*os.File, string) error { return errors.ErrUnsupported }
