package client

import (
	"context"
	"encoding/json"
	"io"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/scene"
	"equivocal/internal/store"
)

// Export writes a dataset as JSON Lines, from one snapshot and a video at a time: its tracks, and its labels,
// verdicts, tasks, zones, calibrations, saved queries, words, weights and user-defined predicates.
// Restore reads it back.
func (c *Client) Export(ctx context.Context, dataset string, destination io.Writer) error {
	out := json.NewEncoder(destination)
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return Explain(ctx, pgx.BeginTxFunc(ctx, c.pool, snapshot, func(tx pgx.Tx) error {
		head := entry{Version: exportVersion}
		if _, err := tx.Exec(ctx, "select equivocal.check_dataset($1), set_config('extra_float_digits', '1', true)", dataset); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, "select segment_length from equivocal.datasets where dataset = $1", dataset).Scan(&head.SegmentLength); err != nil {
			return err
		}
		if err := out.Encode(head); err != nil {
			return err
		}
		if err := exportVideos(ctx, tx, dataset, out); err != nil {
			return err
		}
		if err := exportTables(ctx, tx, dataset, out); err != nil {
			return err
		}
		return out.Encode(entry{End: true})
	}))
}

func exportVideos(ctx context.Context, tx pgx.Tx, dataset string, out *json.Encoder) error {
	rows, _ := tx.Query(ctx, "select to_jsonb(v) - 'facts' from equivocal.videos v where dataset = $1 order by video", dataset)
	videos, err := pgx.CollectRows(rows, pgx.RowTo[Video])
	if err != nil {
		return err
	}
	rows, _ = tx.Query(ctx, "select video, scene, boxes from equivocal.segments where dataset = $1 order by video", dataset)
	defer rows.Close()
	var name string
	more := rows.Next()
	for i := range videos {
		var segments []*scene.Segment
		for ; more; more = rows.Next() {
			var packed, boxes []byte
			if err := rows.Scan(&name, &packed, &boxes); err != nil {
				return err
			}
			if name != videos[i].Name {
				break
			}
			segment, err := scene.Open(packed, boxes)
			if err != nil {
				return err
			}
			segments = append(segments, segment)
		}
		video, err := videos[i].row().Unpack(segments)
		if err != nil {
			return err
		}
		if err := out.Encode(videoEntry(&videos[i], video)); err != nil {
			return err
		}
	}
	if more { // its rows held up those of every later video
		return store.Unlisted(name)
	}
	rows.Close()
	return rows.Err()
}

func exportTables(ctx context.Context, tx pgx.Tx, dataset string, out *json.Encoder) error {
	for _, table := range exportedTables {
		e := entry{Table: table}
		err := tx.QueryRow(ctx, `select jsonb_agg(r - 'dataset' - 'ordinal' order by r -> 'ordinal', r)
			from (select to_jsonb(t) from equivocal.`+table+` t where dataset = $1) rows (r)`, dataset).Scan(&e.Rows)
		if err == nil && e.Rows != nil {
			err = out.Encode(e)
		}
		if err != nil {
			return err
		}
	}
	rows, _ := tx.Query(ctx, "select name, expression from equivocal.defined_predicates where dataset = $1 order by defined_at", dataset)
	predicates, err := pgx.CollectRows(rows, pgx.RowToStructByPos[exportedPredicate])
	if err != nil || len(predicates) == 0 {
		return err
	}
	return out.Encode(entry{Predicates: predicates})
}
