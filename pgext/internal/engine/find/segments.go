package find

import (
	"strings"

	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// Segments is find_segments.
func Segments(c *pgcall.Call) error {
	d, r, err := requestFromArgs(c)
	if err != nil {
		return err
	}
	return d.Cache.ReturnRows(r.ResultKey("find_segments", ""), func() error {
		return MatchSegments.Run(d.Segments, r, func(found videoAndSegment) error {
			return c.Return(found[1]) // Cells would take three times the room in the cache
		})
	})
}

// videoAndSegment is an array because that is short in JSON.
type videoAndSegment [2]string

// MatchSegments yields the segments that hold the event. A video is on one shard, so its name orders them.
var MatchSegments = dataset.Operation[request, videoAndSegment]{
	Name:    "find_segments",
	Produce: matchSegments,
	Compare: func(a, b videoAndSegment) int { return strings.Compare(a[0], b[0]) },
}

func matchSegments(segments *dataset.Segments, r request, yield func(videoAndSegment) error) error {
	workers := NewWorkers(segments.Call, r.Bound)
	defer workers.forget()
	want := r.selection()
	want.Forget = workers.forget
	return segments.Scan(want, func(batch dataset.Batch) error {
		holds, err := workers.Holds(batch)
		if err != nil {
			return err
		}
		for i := range batch {
			if !holds[i] {
				continue
			}
			if err := yield(videoAndSegment{batch[i].Video, batch[i].Name}); err != nil {
				return err
			}
		}
		return nil
	})
}
