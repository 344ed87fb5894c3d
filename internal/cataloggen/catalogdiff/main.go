// Command catalogdiff shows what changed between two catalogs, or lists one as text for `git diff`.
//
// Usage:
//
//	catalogdiff OLD.zip NEW.zip
//	catalogdiff CATALOG.zip
package main

import (
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, paths []string) error {
	if len(paths) != 1 && len(paths) != 2 {
		return errors.New("usage: catalogdiff OLD.zip NEW.zip, or catalogdiff CATALOG.zip")
	}
	outlines := make([]outline, len(paths))
	for i, path := range paths {
		var err error
		outlines[i], err = buildOutline(schema.OpenCatalog(os.DirFS(filepath.Dir(path)), filepath.Base(path)))
		if err != nil {
			return err
		}
	}
	var text strings.Builder
	if len(outlines) == 1 {
		writeListing(&text, outlines[0])
	} else {
		writeDifference(&text, outlines[0], outlines[1])
	}
	_, err := io.WriteString(out, text.String())
	return err
}
