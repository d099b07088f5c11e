package client

import (
	"context"
	"iter"
	"runtime"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/store"
	"equivocal/internal/store/pgxtx"
	"equivocal/tracks"
)

// ImportOptions say how videos are cut, and what happens to labels that lose their segments.
type ImportOptions = store.Options

// ImportSummary counts what an import stored.
type ImportSummary = store.Summary

// Kept counts what videos took over from those that they replaced.
type Kept = store.Kept

// Carried counts what became of the attributes and relationships that had been added to them.
type Carried = store.Carried

// Import stores a stream of videos in a dataset, which it creates if need be.
// It is all or nothing: an error from the stream or the server, or the end of
// ctx, leaves the database as it was. A video replaces the tracks of the one of its
// name. It keeps the Info that it lacks, added facts, and the labels of the segments
// that remain. The stream must not change a video that it has yielded.
func (c *Client) Import(ctx context.Context, dataset string, videos iter.Seq2[*tracks.Video, error], options ImportOptions) (summary ImportSummary, err error) {
	err = pgx.BeginTxFunc(ctx, c.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		summary, err = ImportIn(ctx, tx, dataset, videos, options)
		return err
	})
	if err != nil {
		return ImportSummary{}, c.nameLostShard(ctx, dataset, Explain(ctx, err))
	}
	return summary, nil
}

// ImportIn is Import within the caller's transaction, which must be rolled back after an error.
func ImportIn(ctx context.Context, tx pgx.Tx, dataset string, videos iter.Seq2[*tracks.Video, error], options ImportOptions) (ImportSummary, error) {
	return store.Import(ctx, pgxtx.New(ctx, tx, Explain), dataset, videos, options, runtime.GOMAXPROCS(0))
}

// Videos makes a stream of videos that are already in memory.
func Videos(videos ...*tracks.Video) iter.Seq2[*tracks.Video, error] {
	return func(yield func(*tracks.Video, error) bool) {
		for _, video := range videos {
			if !yield(video, nil) {
				return
			}
		}
	}
}
