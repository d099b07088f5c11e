package dataset

import (
	"equivocal/fault"
	"equivocal/pgext/internal/engine/shard"
	"equivocal/pgext/internal/pgcall"
)

// Lock waits for a dataset's other writers. Whatever changes its data calls this before it writes any row,
// since the trigger that renews the version would take the same lock too late to avoid a deadlock.
func Lock(c *pgcall.Call, name string) error { return lock(c, name, "for no key update") }

// LockToDrop also makes new tasks and saved queries wait.
func LockToDrop(c *pgcall.Call, name string) error { return lock(c, name, "for update") }

func lock(c *pgcall.Call, name, strength string) error {
	const tries = 100
	for range tries {
		locked, err := c.Exec("select from equivocal.datasets where dataset = $1 "+strength, name)
		if err != nil || locked > 0 {
			return err
		}
		// It may have been dropped and made again meanwhile.
		if _, _, err := lookUp(c, name); err != nil {
			return err
		}
	}
	return fault.New(fault.Denied, "row security does not let this role change dataset %q", name)
}

// OpenLocked is Lock and then Open.
func OpenLocked(c *pgcall.Call, name string) (*Dataset, error) {
	if err := Lock(c, name); err != nil {
		return nil, err
	}
	return Open(c, name)
}

// OpenUnchecked is OpenLocked for a change that may be made while shards disagree with their coordinator, as in
// the middle of an import. It reads any shards through their foreign tables, and caches nothing.
func OpenUnchecked(c *pgcall.Call, name string) (*Dataset, error) {
	if err := Lock(c, name); err != nil {
		return nil, err
	}
	d, sharded, err := lookUp(c, name)
	if err != nil {
		return nil, err
	}
	d.Cache.Enabled = false
	if sharded {
		d.Segments.source = table{segmentsOfDataset}
		return d, shard.CheckWriter(c, name)
	}
	return d, nil
}
