package engine

import (
	"equivocal/backend"
	"equivocal/store"
)

// A statement's parameters must stay well under PostgreSQL's 1 GB.
const insertBytes = 16 << 20

// transaction lets package store write through a call.
type transaction struct{ call *backend.Call }

func (t transaction) Call(sql string, args []any, into ...any) error {
	return t.call.RunRow(backend.Write, sql, args...).Scan(into...)
}

func (t transaction) AddSegments(dataset string, rows []store.Segment) error {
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
		_, err := t.call.Exec(`insert into equivocal.segments
			(dataset, video, segment, first_frame, last_frame, object_count, box_count, masked, scene, boxes)
			select $1, * from unnest($2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			dataset, videos, names, firsts, lasts, objects, boxCounts, masked, scenes, boxes)
		if err != nil {
			return err
		}
	}
	return nil
}
