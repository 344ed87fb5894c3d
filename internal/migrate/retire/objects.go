package retire

import (
	"context"
	"fmt"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/digest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// checkObjects compares the migrated objects with the current state, and returns that state's serial.
// If current is nil, it reads the state from the conversion's source.
func (r *Retirer) checkObjects(ctx context.Context, w *waves, current *source.LiveState) (serial uint64, err error) {
	converted := w.last.Source
	if current == nil {
		if current, err = r.Checker.ReadCurrentState(ctx, converted); err != nil {
			// checkSource has already reported this error, unless SkipSourceCheck is set.
			return converted.Serial, nil
		}
	}
	if current.Lineage != converted.Lineage {
		return converted.Serial, nil
	}
	objects, err := current.ParseObjects()
	if err != nil {
		return 0, fmt.Errorf("the Terraform state %s cannot be compared with the migrated objects: %w", current.Location, err)
	}
	known := make(map[object]bool, len(w.managed))
	for _, o := range w.managed {
		known[o] = true
	}
	var changedAddresses []string
	for i := range objects {
		o := object{objects[i].Addr.String(), objects[i].Deposed}
		migrated, isMigrated := w.migrated[o]
		switch {
		case objects[i].Addr.Data:
		case isMigrated && !migrated.matchesObject(digest.HashStateObject(&objects[i]).String(), current.Serial):
			changedAddresses = append(changedAddresses, o.address)
		case !known[o]:
			// A removed block would forget a new instance too.
			w.managed = append(w.managed, o)
		}
	}
	return current.Serial, newChangedObjectsError(changedAddresses)
}

// compareWithLastWave rejects an address whose object in the last wave's report differs from the one that an earlier wave migrated.
func (w *waves) compareWithLastWave() error {
	var changedAddresses []string
	for _, entry := range w.last.Resources {
		migrated, isMigrated := w.migrated[object{entry.Address, entry.Deposed}]
		// A guard removes nothing from the state, so a missing digest does not block it.
		isKnown := migrated.storedDigest != "" && entry.Digests.Stored != ""
		if isMigrated && (isKnown || !w.isFullyMigrated()) && !migrated.matchesObject(entry.Digests.Stored, w.last.Source.Serial) {
			changedAddresses = append(changedAddresses, entry.Address)
		}
	}
	return newChangedObjectsError(changedAddresses)
}

// matchesObject reports whether the object with storedDigest is the migrated one. If either digest is missing, the serials must be equal.
func (m migratedObject) matchesObject(storedDigest string, serial uint64) bool {
	if m.storedDigest == "" || storedDigest == "" {
		return m.serial == serial
	}
	return m.storedDigest == storedDigest
}

func newChangedObjectsError(addresses []string) error {
	if addresses == nil {
		return nil
	}
	return fmt.Errorf("%s may now refer to a different object from the migrated one: its state has changed since the conversion. "+
		"Terraform would forget that object, leaving it unmanaged. Convert the resource again, and repeat its import", phrase.FormatShortList(addresses))
}
