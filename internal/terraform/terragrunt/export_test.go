package terragrunt

const (
	StackMarker      = stackMarker
	WorkingDirMarker = workingDirMarker
)
