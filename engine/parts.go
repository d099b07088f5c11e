package engine

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"equivocal/backend"
	"equivocal/fault"
	"equivocal/sqlgen"
)

// Shards commit just before their coordinator does, so a reader that finds them ahead looks again a few times.
const (
	partLooks     = 4
	betweenLooks  = 40 * time.Millisecond
	repairCommand = "equivocal shard repair "
)

// part is one shard's share of a dataset.
type part struct {
	name, shard string
	version     *[16]byte // nil while this transaction is changing it
	held        *tally    // nil if the shard does not have it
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

// openParts finishes opening a dataset that is on shards. It refuses unless they hold just what the table videos says.
func (d *dataset) openParts() (*dataset, error) {
	for look := 1; ; look++ {
		if err := d.listParts(); err != nil {
			return nil, err
		}
		wrong, err := d.checkParts()
		if err != nil || wrong == nil {
			return d, err
		}
		if look == partLooks || wrong.held == nil {
			return nil, d.incomplete(wrong)
		}
		time.Sleep(betweenLooks)
		if _, err := d.call.Exec("select"); err != nil { // renews the snapshot, where the call may
			return nil, err
		}
		var sharded bool
		if d, sharded, err = lookUpDataset(d.call, d.name); err != nil || !sharded {
			return d, err
		}
	}
}

func (d *dataset) listParts() error {
	// Naming segments checks the right to read it, and keeps its partitions as they are until the transaction ends.
	for row, err := range d.call.Query(`select part, shard, equivocal.dataset_partition($1) is null,
			row_security_active('equivocal.segments'::regclass) or row_security_active('equivocal.videos'::regclass)
		from equivocal.placements where dataset = $1 and not exists (select scene, boxes from equivocal.segments where false)
		order by remainder`, d.name) {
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

// checkParts asks each shard what it holds, makes their versions part of the dataset's, and returns a part that is wrong, if any.
func (d *dataset) checkParts() (*part, error) {
	for row, err := range d.call.Query(d.onEachPart("array_agg(version), min(segments), min(checksum)::text")) {
		var i int
		var versions []*[16]byte
		var segments *int
		var checksum *string
		if err == nil {
			err = row.Scan(&i, &versions, &segments, &checksum)
		}
		if err != nil {
			return nil, err
		}
		if segments != nil {
			d.parts[i].version, d.parts[i].held = versions[0], &tally{*segments, *checksum}
		}
	}
	for _, p := range d.parts {
		d.shared = d.shared && p.version != nil
		sum := sha256.Sum256(fmt.Append(nil, d.version, orZero(p.version)))
		d.version = [16]byte(sum[:])
	}
	due, err := remembered(d, "tallies", d.talliesDue)
	for i := 0; i < len(d.parts) && err == nil; i++ {
		p := &d.parts[i]
		if p.held == nil || *p.held != due[p.shard] {
			return p, nil
		}
		d.segmentCount += p.held.Segments
	}
	return nil, err
}

// talliesDue is what each shard should hold, by the table videos.
func (d *dataset) talliesDue() (map[string]tally, error) {
	due := map[string]tally{}
	for _, p := range d.parts {
		due[p.shard] = tally{0, "0"}
	}
	for row, err := range d.call.Query(`select shard, sum(segments), sum(segments * equivocal.segment_checksum(video, imported_at))::text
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
	for i := range d.parts {
		if d.parts[i].held == nil {
			return d.lostPart(&d.parts[i])
		}
	}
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
		WithHint("if an import has just ended, try again; if one was interrupted, run it again; otherwise run: %s", repairCommand+d.name)
	failure.Detail = strings.Join(details, "\n")
	return failure
}

// The faults that equivocal.shard_faults names.
const (
	videoLost    = "lost"
	videoNewer   = "newer"
	videoUnknown = "unknown"
)

// shardFaults lists videos by what is wrong with them.
func shardFaults(c *backend.Call, name string) (faults map[string][]string, err error) {
	err = c.QueryRow(`select jsonb_object_agg(fault, videos)
		from (select fault, array_agg(video order by video collate "C") as videos from equivocal.shard_faults($1) group by fault) kinds`, name).Scan(&faults)
	return faults, err
}
