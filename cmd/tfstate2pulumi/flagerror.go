package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// explainFlagError replaces pflag's parse error, which names a strconv function, by one that describes the valid values.
func explainFlagError(_ *cobra.Command, err error) error {
	invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
	if _, isNumeric := errors.AsType[*strconv.NumError](err); !isInvalid || !isNumeric {
		return err
	}
	validValues := "an integer"
	switch {
	case invalid.GetFlag().Value.Type() == "bool":
		validValues = "true, false or no value"
	case errors.Is(err, strconv.ErrRange):
		validValues = "a smaller number"
	}
	return usageErrorf("--%s takes %s, not %q", invalid.GetFlag().Name, validValues, invalid.GetValue())
}
