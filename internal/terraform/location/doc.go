// Package location parses and formats the location of a state.
//
// A location string is a path or a URL. A Location is its parsed form: a file, an object in a bucket,
// an HTTP address or an HCP workspace. schemes.go lists the URL schemes and their parameters.
package location
