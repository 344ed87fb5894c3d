package functions

import (
	"fmt"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// errVersionDependent reports arguments that OpenTofu 1.11 rejects, but that other releases or Terraform may accept.
var errVersionDependent = fmt.Errorf("the result depends on the Terraform version: %w", ErrUnknown)

// isSignumVersionDependent reports whether args[0] is not an int64, which only newer cty releases accept.
func isSignumVersionDependent(args []cty.Value) bool {
	_, accuracy := args[0].AsBigFloat().Int64()
	return accuracy != big.Exact || !args[0].AsBigFloat().IsInt()
}

// evalContains treats a null search value as version-dependent, since only newer cty releases accept it.
func evalContains(args []cty.Value) (cty.Value, error) {
	if !args[0].IsNull() && args[1].IsNull() {
		return cty.NilVal, errVersionDependent
	}
	return stdlib.Contains(args[0], args[1])
}
