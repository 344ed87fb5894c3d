package fileio

import "io"

// AtomicGroup writes several files, and publishes none of them before Commit.
type AtomicGroup struct {
	// SkipSync omits fsync, for files whose loss in a power failure is detected and repaired.
	SkipSync bool
	files    []*atomicFile
}

// Add writes one file of the group.
func (g *AtomicGroup) Add(path string, write func(io.Writer) error) error {
	f, err := createAtomicFile(path)
	if err != nil {
		return err
	}
	if err = write(f); err == nil && !g.SkipSync {
		err = f.Sync()
	}
	if err != nil {
		f.Discard()
		return err
	}
	g.files = append(g.files, f)
	return nil
}

// NewBytesWriter returns a function that writes data to its argument.
func NewBytesWriter(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Commit publishes the files in the order in which they were added.
func (g *AtomicGroup) Commit() error {
	defer g.Discard()
	for _, f := range g.files {
		if err := f.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// Discard removes all uncommitted files.
func (g *AtomicGroup) Discard() {
	for _, f := range g.files {
		f.Discard()
	}
	g.files = nil
}

// WriteAtomic writes data to path atomically.
func WriteAtomic(path string, data []byte) error {
	var g AtomicGroup
	if err := g.Add(path, NewBytesWriter(data)); err != nil {
		return err
	}
	return g.Commit()
}
