package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
)

// timeoutFlag is a positive duration. It stays 0 unless the flag is given.
type timeoutFlag time.Duration

func (a *app) addTimeoutFlag(command *cobra.Command) {
	command.Flags().Var((*timeoutFlag)(&a.timeout), "timeout",
		"maximum `TIME` to wait on a plugin without progress (default 1m to 10m, by step)")
}

func (f *timeoutFlag) String() string {
	if *f == 0 {
		return ""
	}
	return time.Duration(*f).String()
}

func (f *timeoutFlag) Type() string { return "duration" }

func (f *timeoutFlag) Set(text string) error {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return errors.New("the value must be a duration greater than 0, such as 90s")
	}
	*f = timeoutFlag(timeout)
	return nil
}
