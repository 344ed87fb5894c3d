// Package backend resolves the backend of a Terraform directory to state locations.
//
// A Backend is built from the record that `init` wrote, or from the backend block, and has one location.Location for each workspace.
//
// To add a backend, write a file like gcs.go, and register it in kinds.go. If no client in package store can read it, add one there too.
package backend
