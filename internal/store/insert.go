package store

import (
	"encoding/json"
	"time"
)

// putVideos inserts rows into equivocal.videos, in place of those of the same names and their segments.
func putVideos(
	tx Transaction, dataset string, importedAt time.Time, videos []*Video, dropLabels bool,
) (replaced, labelsDropped int, err error) {
	rows, err := json.Marshal(videos)
	if err != nil {
		return 0, 0, err
	}
	err = tx.Call("select * from equivocal_internal.put_videos($1, $2, $3, $4)",
		[]any{dataset, importedAt, json.RawMessage(rows), dropLabels}, &replaced, &labelsDropped)
	return replaced, labelsDropped, err
}

// A statement's parameters must stay well under PostgreSQL's 1 GB.
const insertBytes = 16 << 20

// InsertSegments adds rows to equivocal.segments with INSERT. Those for shards need the time of their videos' import.
func InsertSegments(tx Transaction, dataset string, rows []Segment, importedAt *time.Time) error {
	for len(rows) > 0 {
		var videos, names []string
		var firsts, lasts []int32
		var objects, boxCounts []int
		var masked []bool
		var scenes, boxes [][]byte
		for size := 0; len(rows) > 0 && size < insertBytes; rows = rows[1:] {
			r := &rows[0]
			videos, names, firsts, lasts = append(videos, r.Video), append(names, r.Name), append(firsts, r.First), append(lasts, r.Last)
			objects, boxCounts, masked = append(objects, r.Objects), append(boxCounts, r.BoxCount), append(masked, r.Masked)
			scenes, boxes = append(scenes, r.Scene), append(boxes, r.Boxes)
			size += len(r.Scene) + len(r.Boxes)
		}
		err := tx.Call(`with added as (insert into equivocal.segments
			(dataset, imported_at, video, segment, first_frame, last_frame, object_count, box_count, masked, scene, boxes)
			select $1::text, $2::timestamptz, * from unnest($3::text[], $4::text[], $5::integer[], $6::integer[],
				$7::bigint[], $8::bigint[], $9::boolean[], $10::bytea[], $11::bytea[])) select true`,
			[]any{dataset, importedAt, videos, names, firsts, lasts, objects, boxCounts, masked, scenes, boxes}, nil)
		if err != nil {
			return err
		}
	}
	return nil
}
