package location

// Stdin is the location of standard input.
const Stdin = "-"

// Spec specifies one state.
type Spec struct {
	// Location is Stdin, a file, a Terraform directory, or a URL whose scheme is s3, gs, azblob, http, https or tfe.
	Location string
	// Workspace selects a state of a directory or of a bucket key. For a file, it specifies the workspace that the file belongs to.
	Workspace string
	// Profile and Role override those of an S3 location. Other schemes ignore them.
	Profile, Role string
}

// PullAdvice is the command that converts a state which only OpenTofu can fetch.
const PullAdvice = "`tofu state pull | tfstate2pulumi convert -`"
