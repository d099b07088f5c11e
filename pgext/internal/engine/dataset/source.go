package dataset

import (
	"encoding/json"
	"fmt"

	"equivocal/fault"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/engine/shard"
	"equivocal/pgext/internal/pgcall"
)

// source is where segments are stored.
type source interface {
	// from is what follows FROM to give their rows, with the dataset's name as $1. It ends in a WHERE clause.
	from() string
	// scanStatement selects segment, video, scene and, if $2 or the segment needs them, boxes. It ends likewise.
	scanStatement(boxes bool) string
	// check refuses unless a scan of some videos, or of all, has found every segment that they should have.
	check(s *Segments, want Selection, found int) error
	// runs lists those of the shared copy, in order. There are none if it does not have these segments.
	runs(*Segments) ([]run, error)
	// movedOn reports whether the call now reads another version than it opened, as it may after any write.
	movedOn(*Segments) (bool, error)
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

// table is segments on this server, with nothing to check them against.
type table struct{ rows string }

func (t table) from() string                          { return t.rows }
func (t table) check(*Segments, Selection, int) error { return nil }
func (t table) runs(*Segments) ([]run, error)         { return nil, nil }
func (t table) movedOn(*Segments) (bool, error)       { return false, nil }
func (t table) run(j job) error                       { return j.here() }

func (t table) scanStatement(bool) string {
	return "select segment, video, scene, case when $2 or not masked then boxes end from " + t.rows
}

// local is a dataset's segments on this server, which its videos count.
type local struct{ table }

const runsKey cache.Key[[]run] = "runs"

func (local) runs(s *Segments) ([]run, error) {
	const bytesEach = 160
	return runsKey.Load(s.cache, func() ([]run, int64, error) {
		var starts, versions []string
		var videos, segments []int
		err := s.cache.QueryAsOwner(`select array_agg(first_video), array_agg(version::text), array_agg(videos),
				array_agg(segments)
			from (select * from equivocal_internal.runs where dataset = $1 order by first_video) r`, s.name).
			Scan(&starts, &versions, &videos, &segments)
		runs := make([]run, len(segments))
		starts = append(starts, "")
		for i := range runs {
			runs[i] = run{videoRange{starts[i], starts[i+1]}, versions[i], videos[i], segments[i]}
		}
		return runs, bytesEach * int64(len(runs)), err
	})
}

func (local) movedOn(s *Segments) (bool, error) {
	return pgcall.Value[bool](s.Call,
		"select not exists (select from equivocal.datasets where dataset = $1 and version = $2)",
		s.name, s.cache.RowVersion)
}

func (local) check(s *Segments, want Selection, found int) error {
	sql, args := want.Narrow(`select coalesce(sum(segment_count), 0) from equivocal.videos
		where dataset = $1 and (select equivocal_internal.sees_whole_videos())`, s.name)
	due, err := pgcall.Value[int](s.Call, sql, args...)
	if err != nil || found >= due {
		return err
	}
	return missingSegments(s.Call, s.name, want.Videos)
}

// counted is a part's segments on a shard, or those of all the parts, whose number is kept with them.
type counted struct {
	table
	segments int
}

func (c counted) check(s *Segments, want Selection, found int) error {
	if want.Videos != nil || found == c.segments {
		return nil
	}
	return fault.New(fault.Incomplete, "%q has %d segments where there should be %d", s.name, found, c.segments)
}

// part is a part's segments on its shard, which are one run.
type part struct {
	counted
	version string
}

func (p part) runs(*Segments) ([]run, error) {
	return []run{{version: p.version, videos: p.segments, segments: p.segments}}, nil
}

// shards is segments on other servers, which foreign tables show here.
type shards struct {
	counted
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

func missingSegments(c *pgcall.Call, dataset string, videos []string) error {
	lacking, err := pgcall.Value[[]string](c, `select array(select video from equivocal.videos v
		where dataset = $1 and ($2 is null or video = any ($2)) and segment_count > (
			select count(*) from equivocal.segments s where s.dataset = $1 and s.video = v.video) order by 1)`,
		dataset, videos)
	if err != nil {
		return err
	}
	return fault.New(fault.Incomplete, "dataset %q lacks segments of the videos %s", dataset, fault.List(lacking)).
		WithHint("import those again, or restore a dump that has the schema equivocal_parts too")
}
