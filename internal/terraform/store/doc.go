// Package store reads states, locks and listings from servers. It never writes or locks.
//
// To add a client, write a file like http.go, or like gcs.go for an object store.
// Then register it in openers in store.go, and add its URL scheme to location/schemes.go.
package store
