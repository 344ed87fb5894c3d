// Package source resolves, discovers and fetches Terraform states, and detects changes to them. It never writes or locks a state.
//
// It combines the packages location, backend, terragrunt and store. Package backend describes how to add a backend.
package source
