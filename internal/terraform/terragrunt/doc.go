// Package terragrunt finds a Terragrunt unit's backend, workspace, module and inputs.
//
// A unit is a directory with a terragrunt.hcl. Its render is the evaluated
// configuration that `terragrunt render` prints. A stack copies templates to
// create units. A unit's working directory is the directory in Terragrunt's
// cache where it combines the module, the unit's files and the generated files.
package terragrunt
