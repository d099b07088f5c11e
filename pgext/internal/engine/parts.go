package engine

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
)

const (
	holdCommits   = "select equivocal_internal.share_lock('equivocal.placements'::regclass::oid::integer, hashtext($1), $2)" // see equivocal_internal.commit_with_shards
	repairCommand = "equivocal shard repair "
)

// part is one shard's share of a dataset.
type part struct {
	name, shard string
	version     *[16]byte // nil while this transaction is changing it
	held        tally
}

// tally sums up the segments of a part.
type tally struct {
	Segments int
	Checksum string
}

// shardTable is the foreign table over a shard's equivocal.parts.
func (p part) shardTable() string { return "equivocal." + sqlgen.Identifier("shard_"+p.shard) }

// onEachPart is a statement that selects a part's number and some aggregates of its row, on all of the shards at once.
func (d *dataset) onEachPart(aggregates string) string {
	branches := make([]string, len(d.parts))
	for i, p := range d.parts {
		branches[i] = fmt.Sprintf("select %d, %s from %s where part = %s", i, aggregates, p.shardTable(), sqlgen.Literal(p.name))
	}
	return strings.Join(branches, " union all ")
}

// openOnShards opens a dataset that was seen to be on shards. It refuses unless they hold just what the table videos says.
func openOnShards(c *pgcall.Call, name string) (*dataset, error) {
	// Naming segments checks the right to read it, and keeps its partitions as they are until the transaction ends.
	err := c.RunRow(pgcall.Renew, holdCommits+" where not exists (select scene, boxes from equivocal.segments where false)", name, true).Scan(nil)
	if err != nil {
		return nil, err
	}
	d, sharded, err := lookUpDataset(c, name)
	if err == nil && sharded {
		err = d.listParts()
	}
	if err == nil && sharded {
		err = d.readParts()
	}
	if err == nil {
		err = c.QueryRow(holdCommits, name, false).Scan(nil)
	}
	if err == nil && sharded {
		err = d.checkParts()
	}
	return d, err
}

func (d *dataset) listParts() error {
	for row, err := range d.call.Query(`select part, shard, equivocal_internal.dataset_partition($1) is null,
			row_security_active('equivocal.segments'::regclass) or row_security_active('equivocal.videos'::regclass)
		from equivocal.placements where dataset = $1 order by remainder`, d.name) {
		var p part
		var moved, secured bool
		if err == nil {
			err = row.Scan(&p.name, &p.shard, &moved, &secured)
		}
		switch {
		case err != nil:
			return err
		case moved:
			return fault.New(fault.Moved, "dataset %q was moved while this transaction ran", d.name).WithHint("try again")
		case secured:
			return fault.New(fault.Unsupported, "dataset %q is on shards, which cannot apply row security", d.name)
		}
		d.parts = append(d.parts, p)
	}
	if d.parts == nil {
		return fault.New(fault.Incomplete, "dataset %q is on shards, but equivocal.placements names none", d.name)
	}
	return nil
}

// readParts asks each shard what it holds, and makes their versions part of the dataset's.
func (d *dataset) readParts() error {
	for row, err := range d.call.Query(d.onEachPart("array_agg(version), min(segments), min(checksum)::text")) {
		var i int
		var versions []*[16]byte
		var segments *int
		var checksum *string
		if err == nil {
			err = row.Scan(&i, &versions, &segments, &checksum)
		}
		if err == nil && segments == nil {
			err = d.lostPart(&d.parts[i])
		}
		if err != nil {
			return err
		}
		d.parts[i].version, d.parts[i].held = versions[0], tally{*segments, *checksum}
	}
	for _, p := range d.parts {
		sum := sha256.Sum256(fmt.Append(nil, d.version, orZero(p.version)))
		d.version, d.shared = [16]byte(sum[:]), d.shared && p.version != nil
		d.segmentCount += p.held.Segments
	}
	return nil
}

func (d *dataset) checkParts() error {
	due, err := remembered(d, "tallies", d.talliesDue)
	for i := 0; i < len(d.parts) && err == nil; i++ {
		if p := &d.parts[i]; p.held != due[p.shard] {
			err = d.incomplete(p)
		}
	}
	return err
}

// talliesDue is what each shard should hold, by the table videos.
func (d *dataset) talliesDue() (map[string]tally, error) {
	due := map[string]tally{}
	for _, p := range d.parts {
		due[p.shard] = tally{0, "0"}
	}
	for row, err := range d.call.Query(`select shard, sum(segments), sum(segments * equivocal_internal.segment_checksum(video, imported_at))::text
		from equivocal.video_shards($1) group by shard`, d.name) {
		var shard string
		var t tally
		if err == nil {
			err = row.Scan(&shard, &t.Segments, &t.Checksum)
		}
		if err != nil {
			return nil, err
		}
		due[shard] = t
	}
	return due, nil
}

func (d *dataset) lostPart(p *part) error {
	return fault.New(fault.Incomplete, "shard %q has lost its part of dataset %q", p.shard, d.name).
		WithHint("restore the shard, or run: %s", repairCommand+d.name)
}

func (d *dataset) incomplete(wrong *part) error {
	faults, err := shardFaults(d.call, d.name)
	if err != nil {
		return err
	}
	var details []string
	for _, kind := range []struct{ fault, says string }{
		{videoLost, "missing in whole or part"}, {videoNewer, "from a later import"}, {videoUnknown, "unknown to this server"},
	} {
		if videos := faults[kind.fault]; videos != nil {
			details = append(details, fmt.Sprintf("videos %s: %s", kind.says, fault.List(videos)))
		}
	}
	failure := fault.New(fault.Incomplete, "shard %q does not hold what dataset %q should have there", wrong.shard, d.name).
		WithHint("if an import ended during this transaction, try again; if one was interrupted, run it again; otherwise run: %s", repairCommand+d.name)
	failure.Detail = strings.Join(details, "\n")
	return failure
}

// The faults that equivocal_internal.shard_faults names.
const (
	videoLost    = "lost"
	videoNewer   = "newer"
	videoUnknown = "unknown"
)

// shardFaults lists videos by what is wrong with them.
func shardFaults(c *pgcall.Call, name string) (faults map[string][]string, err error) {
	err = c.QueryRow(`select jsonb_object_agg(fault, videos)
		from (select fault, array_agg(video order by video collate "C") as videos from equivocal_internal.shard_faults($1) group by fault) kinds`, name).Scan(&faults)
	return faults, err
}
