package config

import "io/fs"

// Source contains a root module's files, workspace and variables.
type Source struct {
	// Files contains every file that the configuration may read. Its paths are absolute and slash-separated, without the leading slash.
	Files fs.FS
	// Dir is the root module's directory in Files, without symbolic links. DataDir is the directory that `init` writes.
	Dir, DataDir string
	// Workspace is the value of terraform.workspace, which is unknown if this is empty.
	Workspace string
	// Generated maps a path relative to Dir to the file's content. These files override those in Files.
	Generated map[string]string
	// Variables are the sources of the root module's variables, in ascending precedence. Terraform reads the directory's
	// terraform.tfvars and *.auto.tfvars after the sets that are marked Early, and before the others.
	Variables []Variables
	// Terragrunt is set for a Terragrunt unit, whose modules `terragrunt init` installs.
	Terragrunt bool
	// SeekVarFile enables loading a variable file that is named after the workspace or the stack, if its values match the state.
	SeekVarFile bool
	// GetFileStatus returns the status of a path in Files that the module in moduleDir reads. With it, values from outside the
	// repository are secrets in a generated program, as docs/secrets.md specifies. If it is nil, a value's source does not make it secret.
	GetFileStatus func(file, moduleDir string) FileStatus
	// TerragruntFiles are the paths in Files of the committed files that a Terragrunt unit's inputs may come from.
	TerragruntFiles []string
}

// FileStatus is a file's relation to the Terraform repository.
type FileStatus uint8

// The statuses.
const (
	// FileExternal is a file that is missing, ignored by git, or outside the repository.
	FileExternal FileStatus = iota
	// FileUncommitted is a file that git does not ignore, and whose content is not in git's index.
	FileUncommitted
	// FileCommitted is a file whose content is in the repository.
	FileCommitted
)

// Variables is one source of the root module's variables. Exactly one of File, Values and Opaque is set.
type Variables struct {
	// Name identifies the source in messages.
	Name  string
	Early bool
	// File is a path in Source.Files.
	File   string
	Values map[string]Variable
	// Opaque is set for a source that may set any variable, and cannot be read.
	Opaque bool
}

// Variable is one variable's value.
type Variable struct {
	Text   string
	Syntax Syntax
}

// Syntax specifies how Variable.Text is parsed.
type Syntax uint8

// The syntaxes.
const (
	// SyntaxEnvironment is the syntax of TF_VAR_NAME: a string, or HCL if the variable's type is a collection.
	SyntaxEnvironment Syntax = iota
	// SyntaxHCL is an HCL expression without references.
	SyntaxHCL
	// SyntaxString is a string, regardless of the variable's type.
	SyntaxString
	// SyntaxHidden marks a variable that is set to a value which cannot be read.
	SyntaxHidden
)
