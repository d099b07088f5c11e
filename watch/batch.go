package watch

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5"

	"equivocal/internal/ingest"
	"equivocal/internal/parallel"
	"equivocal/internal/store"
)

// editsPerRound is how many rows' changes are held in memory. A larger commit takes several rounds of one batch.
const editsPerRound = 1 << 17

// batch is one transaction, which takes the dataset from one commit of the table to a later one.
type batch struct {
	*session
	ctx   context.Context
	tx    pgx.Tx
	using sync.Mutex // the transaction

	reached pglogrepl.LSN
	edited  []*video // by the last round
	waiting map[string]map[int32]*chunkEdits
	edits   int // that wait
	cells   []string
	writes  writes

	segmentsAdded map[string]int // by video, less those deleted
	segmentsGone  bool
	wrote         bool
	truncated     bool
	rebind        bool
	behind        bool // more commits wait than it could take
}

// inBatch commits what fill adds, with its events, and delivers their messages.
func (s *session) inBatch(ctx context.Context, fill func(*batch) error) error {
	b := &batch{session: s, ctx: ctx, reached: s.position, waiting: map[string]map[int32]*chunkEdits{}, segmentsAdded: map[string]int{}}
	err := pgx.BeginFunc(ctx, s.conn, func(tx pgx.Tx) error {
		b.tx = tx
		for _, step := range []func() error{b.lock, func() error { return fill(b) }, b.applyRound, b.finishDataset, b.bindQueries, b.findEvents, b.savePosition} {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.position = b.reached
	return s.deliver(ctx)
}

// lock makes other writers of the dataset wait, and takes in what they have done since the last batch.
func (b *batch) lock() (err error) {
	if b.rebind, err = b.othersChanged(b.ctx, "for no key update"); err != nil || !b.rebind || b.position == 0 {
		return err
	}
	var name string
	var row *store.Video
	return b.query(func() error {
		if row == nil {
			return copyAgain("another command has changed video " + strconv.Quote(name))
		}
		if v := b.videos[name]; v != nil {
			v.row = *row
		}
		row = nil
		return nil
	}, []any{&name, &row}, `select w.video, to_jsonb(v) from equivocal.watched_videos w
		left join equivocal.videos v on (v.dataset, v.video, v.imported_at) = (w.dataset, w.video, $2)
		where w.dataset = $1 and (v.video is null or w.video = any ($3))`, b.Dataset, b.copiedAt, slices.Collect(maps.Keys(b.videos)))
}

// take adds a delivery and those that were queued behind it, up to the end of a commit.
func (b *batch) take(d delivery) (err error) {
	for queued, taken := len(b.stream.deliveries), 0; err == nil; queued-- {
		for i := 0; i < len(d.edits) && err == nil; i++ {
			err = b.add(d.edits[i])
		}
		if d.truncates && err == nil {
			err = b.truncate()
		}
		taken += len(d.edits)
		if b.behind = taken >= editsPerRound/2; d.reached != 0 && (queued <= 0 || b.behind) {
			b.reached = max(b.reached, d.reached)
			return err
		}
		if err == nil {
			d, _, err = b.stream.next(nil)
		}
	}
	return err
}

// add files an edit under its video and chunk.
func (b *batch) add(e edit) error {
	b.cells = e.row.trimmedCells(b.cells)
	name, frame, err := b.table.reader.Place(b.cells)
	if err != nil {
		if e.identity == nil {
			b.notes.seldom(ingest.Unreadable, "left out: %s (such as: %v)", ingest.Unreadable, err)
		}
		return nil
	}
	chunks := b.waiting[name]
	if chunks == nil {
		chunks = map[int32]*chunkEdits{}
		b.waiting[strings.Clone(name)] = chunks
	}
	edits := chunks[frame/chunkFrames]
	if edits == nil {
		edits = &chunkEdits{}
		chunks[frame/chunkFrames] = edits
	}
	edits.add(e, frame)
	if b.edits++; b.edits < editsPerRound {
		return nil
	}
	return b.applyRound()
}

// applyRound stores the waiting edits, and the segments that they change.
func (b *batch) applyRound() error {
	if b.edits == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(b.waiting))
	if err := b.loadVideos(names); err != nil {
		return err
	}
	for _, v := range b.edited {
		if b.waiting[v.row.Name] == nil {
			v.release()
		}
	}
	b.edited, b.round, b.wrote = nil, b.round+1, true
	for _, name := range names {
		v := b.videos[name]
		v.edits, b.edited = b.waiting[name], append(b.edited, v)
	}
	clear(b.waiting)
	b.edits = 0
	if err := b.each(b.edited, b.applyEdits); err != nil {
		return err
	}
	if err := b.writeRows(); err != nil {
		return err
	}
	err := b.each(b.edited, func(v *video) error {
		err := b.describe(v)
		if err == nil {
			err = b.cutStale(v)
		}
		v.edits = nil
		v.releaseUnused(b.round)
		return err
	})
	if err == nil {
		err = b.writeSegments()
	}
	if err != nil {
		return err
	}
	return b.writeVideos(b.edited)
}

// each shares work on videos among the processors.
func (b *batch) each(videos []*video, work func(*video) error) error {
	return parallel.Each(b.ctx, runtime.GOMAXPROCS(0), len(videos), func(_, i int) error { return work(videos[i]) })
}

// truncate empties every video of the watch. What is known of their footage stays, in case rows come back in this batch.
func (b *batch) truncate() error {
	clear(b.waiting)
	clear(b.videos)
	b.edits, b.edited, b.truncated, b.segmentsGone, b.wrote = 0, nil, true, true, true
	_, err := b.tx.Exec(b.ctx, `
		with emptied as (update equivocal.videos set box_count = 0 where dataset = $1 and growing)
		select equivocal_internal.forget_watched_rows($1)`, b.Dataset)
	return err
}

// finishDataset does what an import does at its end: videos without boxes go, and so may labels.
func (b *batch) finishDataset() error {
	if !b.wrote {
		return nil
	}
	emptied := b.truncated
	for _, v := range b.videos {
		if err := b.checkLimits(v); err != nil {
			return err
		}
		if len(v.changed) > 0 { // however long the batch takes, its videos are not quiet
			v.changedAt = time.Now()
		}
		emptied = emptied || v.row.Boxes == 0
	}
	if emptied {
		_, err := b.tx.Exec(b.ctx, `with gone as (delete from equivocal.videos where dataset = $1 and growing and box_count = 0 returning video)
			delete from equivocal.watched_videos where dataset = $1 and video in (table gone)`, b.Dataset)
		if err != nil {
			return err
		}
	}
	var dropped int
	err := b.tx.QueryRow(b.ctx, "select case when $2 then equivocal_internal.release_labels($1, $3) else 0 end from equivocal_internal.end_import($1)",
		b.Dataset, b.segmentsGone, b.DropLabels).Scan(&dropped)
	if dropped > 0 {
		b.notes.say("dropped the labels of deleted segments: %d", dropped)
	}
	return err
}

func (b *batch) savePosition() error {
	return b.tx.QueryRow(b.ctx, `update equivocal.watches set position = $2::text::pg_lsn, announced = $3 where dataset = $1
		returning (select version from equivocal.datasets where dataset = $1)`, b.Dataset, b.reached.String(), b.announced).Scan(&b.version)
}
