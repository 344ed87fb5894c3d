package eval

// The evaluation limits, which docs/configuration.md lists. A value that exceeds a limit is unknown.
const (
	// maxLength bounds the elements of a list, and the instances of a block.
	maxLength = 100_000
	// maxSize bounds the number of nested values in a value. A string counts as one more for every bytesPerValue bytes.
	maxSize       = 250_000
	bytesPerValue = 64
	maxText       = maxSize * bytesPerValue
	maxValueDepth = 200
	// maxExponent bounds a number's binary exponent, since its decimal form has about one digit for every three bits.
	maxExponent = 4096
	// maxDepth bounds the recursion depth of evaluation, including that of referenced locals and outputs.
	maxDepth         = 10_000
	maxTemplateDepth = 64
	// maxSteps bounds the evaluation steps for one argument.
	maxSteps = 3_000_000
	// After maxExhaustions arguments have exceeded their step limit, the limit drops to reducedSteps.
	maxExhaustions = 3
	reducedSteps   = 20_000
	// maxParts bounds the parts of a Template. A longer one is Derived.
	maxParts = 2_000
	// maxCalls bounds the module calls, which grow exponentially if each module calls the next several times.
	maxCalls = 20_000
	// maxScopes bounds the module instances that are missing from the state.
	maxScopes = 100_000
)

const (
	reasonTooLarge  = "the value exceeds the size limit"
	reasonStepLimit = "the argument exceeds the limit on evaluation steps"
	reasonTooDeep   = "the expression exceeds the limit on evaluation depth"
)

func newSizeLimitValue() *value { return newUnknown(reasonTooLarge) }

var stepLimitValue = newUnknown(reasonStepLimit)

// budget tracks the recursion depth and the remaining steps of the argument under evaluation.
type budget struct {
	depth, steps, exhaustionCount int
}

// resetSteps restores the step limit for the next argument.
func (b *budget) resetSteps() {
	if b.steps < 0 {
		b.exhaustionCount++
	}
	b.steps = maxSteps
	if b.exhaustionCount >= maxExhaustions {
		b.steps = reducedSteps
	}
}

// consumeSteps subtracts steps from the budget, and reports whether enough remained.
func (b *budget) consumeSteps(steps int) bool {
	b.steps = max(b.steps-steps, -1)
	return b.steps >= 0
}

// checkLimits consumes s.size steps. It returns an unknown value if s exceeds the size or step limit, and nil otherwise.
func (b *budget) checkLimits(s summary) *value {
	switch {
	case s.isTooLarge():
		return newSizeLimitValue().addMarks(s.marks)
	case !b.consumeSteps(s.size):
		return stepLimitValue.addMarks(s.marks)
	}
	return nil
}
