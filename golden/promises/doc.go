// Package promises tests that the public Go API exposes only public types, and that imports follow the layer rules.
// The tests of cmd/tfstate2pulumi cover the compatibility of the command line and of released files.
package promises
