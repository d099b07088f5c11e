package engine

import (
	"fmt"

	"equivocal/fault"
	"equivocal/internal/store"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
	"equivocal/tracks"
)

func init() { pgcall.Register("repair_shards", repairShards) }

func repairShards(c *pgcall.Call) error {
	var name string
	var takeOver bool
	if err := c.Args(&name, &takeOver); err != nil {
		return err
	}
	if err := awaitTurn(c, name, toChange); err != nil {
		return err
	}
	d, sharded, err := lookUpDataset(c, name)
	if err != nil {
		return err
	}
	if !sharded {
		return fault.New(fault.NotReady, "dataset %q is not on shards", name)
	}
	if err := d.claimParts(takeOver); err != nil {
		return err
	}
	faults, err := shardFaults(c, name)
	if err != nil {
		return err
	}
	// A shard commits all of a video or none, so what it has of a later import is whole.
	if newer := faults[videoNewer]; newer != nil {
		if _, err := rewriteAs(lockDataset, c, name, newer, store.Options{}, func(*tracks.Video) error { return nil }); err != nil {
			return err
		}
	}
	if unknown := faults[videoUnknown]; unknown != nil {
		if _, err := c.Exec("delete from equivocal.segments where dataset = $1 and video = any ($2)", name, unknown); err != nil {
			return err
		}
	}
	for _, kind := range []struct{ fault, outcome string }{{videoUnknown, "deleted"}, {videoNewer, "adopted"}, {videoLost, "lost"}} {
		for i := 0; i < len(faults[kind.fault]) && err == nil; i++ {
			err = c.Return(faults[kind.fault][i], kind.outcome)
		}
	}
	return err
}

// claimParts makes an empty part for each that a shard has lost, and refuses another coordinator's unless it is to take them over.
func (d *dataset) claimParts(takeOver bool) error {
	var here string
	err := d.call.QueryRow("select equivocal_internal.this_database()").Scan(&here)
	if err == nil {
		err = d.listParts()
	}
	for i := 0; i < len(d.parts) && err == nil; i++ {
		p := d.parts[i]
		table := "equivocal_parts." + sqlgen.Identifier("shard_"+p.shard)
		_, err = d.call.Exec(fmt.Sprintf("insert into %s values ($1, $2, $3) on conflict do nothing", table), p.name, d.name, here)
		if err == nil && takeOver {
			_, err = d.call.Exec(fmt.Sprintf("update %s set coordinator = $2 where part = $1", table), p.name, here)
		}
	}
	if err == nil {
		_, err = d.call.Exec("select equivocal_internal.check_shard_writer($1)", d.name)
	}
	return err
}
