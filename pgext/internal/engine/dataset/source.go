package dataset

import (
	"encoding/json"
	"fmt"

	"equivocal/pgext/internal/engine/shard"
)

// source is where segments are stored.
type source interface {
	// from is what follows FROM to give their rows, with the dataset's name as $1. It ends in a WHERE clause.
	from() string
	// scanStatement selects segment, video, scene and, if $2 or the segment needs them, boxes. It ends likewise.
	scanStatement(boxes bool) string
	// count is how many a whole scan must find, or 0 if that is not known.
	count() int
	// run does a job next to the segments.
	run(job) error
}

// job is one run of an Operation.
type job struct {
	here      func() error
	operation string
	request   any
	merge     func(replies [][]byte) error
}

const segmentsOfDataset = "equivocal.segments where dataset = $1"

// table is segments on this server: a dataset's or, on a shard, a part's.
type table struct {
	rows     string
	segments int
}

func (t table) from() string    { return t.rows }
func (t table) count() int      { return t.segments }
func (t table) run(j job) error { return j.here() }

func (t table) scanStatement(bool) string {
	return "select segment, video, scene, case when $2 or not masked then boxes end from " + t.rows
}

// shards is segments on other servers, which foreign tables show here.
type shards struct {
	table
	placement *shard.Placement
}

func (s shards) scanStatement(boxes bool) string {
	if boxes {
		return s.table.scanStatement(boxes)
	}
	// A shard would send the boxes for a CASE to drop.
	return fmt.Sprintf(`select segment, video, scene, boxes from (
		select segment, video, first_frame, scene, null::bytea as boxes from %[1]s and masked union all
		select segment, video, first_frame, scene, boxes from %[1]s and not masked) s where not $2`, s.rows)
}

func (s shards) run(j job) error {
	request, err := json.Marshal(j.request)
	if err != nil {
		return err
	}
	replies, err := s.placement.Call(j.operation, request)
	if err != nil {
		return err
	}
	return j.merge(replies)
}
