package manage

import (
	"equivocal/fault"
	"equivocal/internal/store"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/engine/shard"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// RepairShards is repair_shards.
func RepairShards(c *pgcall.Call) error {
	var name string
	var takeOver bool
	if err := c.Args(&name, &takeOver); err != nil {
		return err
	}
	faults, err := claimParts(c, name, takeOver)
	if err != nil {
		return err
	}
	// A shard commits all of a video or none, so what it has of a later import is whole.
	if faults.Newer != nil {
		d, err := dataset.OpenUnchecked(c, name)
		if err != nil {
			return err
		}
		if _, err := rewrite(d, faults.Newer, store.Options{}, func(*tracks.Video) error { return nil }); err != nil {
			return err
		}
	}
	if faults.Unknown != nil {
		_, err := c.Exec("delete from equivocal.segments where dataset = $1 and video = any ($2)", name, faults.Unknown)
		if err != nil {
			return err
		}
	}
	for _, kind := range []struct {
		videos  []string
		outcome string
	}{{faults.Unknown, "deleted"}, {faults.Newer, "adopted"}, {faults.Lost, "lost"}} {
		for _, video := range kind.videos {
			if err := c.Return(video, kind.outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

// claimParts locks a dataset, makes its parts this database's to change, and finds what is wrong with them.
func claimParts(c *pgcall.Call, name string, takeOver bool) (shard.Faults, error) {
	if err := dataset.Lock(c, name); err != nil {
		return shard.Faults{}, err
	}
	sharded, err := pgcall.Value[bool](c,
		"select sharded_as is not null from equivocal.datasets where dataset = $1", name)
	if err != nil {
		return shard.Faults{}, err
	}
	if !sharded {
		return shard.Faults{}, fault.New(fault.NotReady, "dataset %q is not on shards", name)
	}
	placement, err := shard.Locate(c, name)
	if err != nil {
		return shard.Faults{}, err
	}
	if err := placement.Claim(takeOver); err != nil {
		return shard.Faults{}, err
	}
	return placement.Faults()
}
