package watch

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/tracks"
)

// findEvents brings the table of events into line with the videos that the batch has changed, or that have gone quiet.
func (b *batch) findEvents() error {
	var videos []*video
	for _, v := range b.videos {
		if v.unsettled && b.quiet(v) && !empty(v.span()) {
			v.changed.add(only(v.span().Last))
		}
		if len(v.changed) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(v.followers)), func(f *follower) bool { return f.afresh }) {
			videos = append(videos, v)
		}
	}
	var findings []finding
	var adding sync.Mutex
	err := b.each(videos, func(v *video) error {
		found, err := b.examine(v)
		adding.Lock()
		defer adding.Unlock()
		findings = append(findings, found...)
		return err
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(findings, func(x, y finding) int {
		return cmp.Or(strings.Compare(x.video.row.Name, y.video.row.Name), strings.Compare(x.query, y.query))
	})
	if err := b.record(findings, videos); err != nil {
		return err
	}
	maps.DeleteFunc(b.videos, func(_ string, v *video) bool { return v.row.Boxes == 0 })
	return nil
}

// quiet reports whether a video has had no change for so long that its newest events are taken as they are.
func (b *batch) quiet(v *video) bool { return !b.behind && time.Since(v.changedAt) >= b.Settle }

// examine runs each query over what has changed in a video.
func (b *batch) examine(v *video) (findings []finding, err error) {
	maps.DeleteFunc(v.followers, func(name string, _ *follower) bool { return b.queries[name] == nil })
	for name, q := range b.queries {
		if v.followers[name] == nil {
			v.followers[name] = &follower{}
		}
		f, changed := v.followers[name], v.changed
		if f.afresh || b.truncated {
			f.afresh, changed = false, spans{everyFrame}
		}
		if f.failed {
			continue
		}
		found, err := b.ask(q, f, v, changed)
		refusal, refused := errors.AsType[*fault.Error](err)
		switch {
		case refused && refusal.Code == fault.NotReady: // the video lacks something, so find gives no events either
			b.notes.once("query %q cannot be asked of video %q, and has no events there: %s; %s",
				name, v.row.Name, refusal.Message, refusal.Hint)
			*f, found = follower{}, noEvents()
		case refused && refusal.Code != fault.Internal:
			b.notes.seldom("failed "+name, "query %q is not run on video %q: %v", name, v.row.Name, refusal)
			*f = follower{failed: true}
			continue
		case err != nil:
			return nil, err
		}
		for i := range found {
			found[i].video, found[i].query = v, name
		}
		findings = append(findings, found...)
	}
	v.changed, v.tail = nil, tail{}
	return findings, nil
}

// ask finds the events of one query that some changed frames can affect.
func (b *batch) ask(q *standing, f *follower, v *video, changed spans) ([]finding, error) {
	if q.bound == nil {
		return noEvents(), nil
	}
	prepared, err := q.at(v.row.FPS)
	if err != nil {
		return nil, err
	}
	if footage, _ := v.row.Frames(); q.bound.SeesEmptyFootage() && footage.First != f.start {
		*f, changed = follower{start: footage.First}, spans{everyFrame} // an event may have begun with the footage
	}
	return (&pass{b, f, v, prepared, q}).find(changed)
}

// noEvents withdraws all that a query has in a video.
func noEvents() []finding { return []finding{{ending: everyFrame}} }

// event is a row of equivocal.events.
type event struct {
	Event      int64             `json:"event"`
	Query      string            `json:"query"`
	Video      string            `json:"video"`
	First      int32             `json:"first_frame"`
	Last       int32             `json:"last_frame"`
	Objects    map[string]string `json:"objects"`
	Withdrawal int64             `json:"withdrawal,omitzero"`
}

func (e *event) span() tracks.Span { return tracks.Span{First: e.First, Last: e.Last} }

// readEvents returns the events in force that each finding covers, in order of time.
func (b *batch) readEvents(findings []finding) ([][]event, error) {
	var videos, queries []string
	var firsts, lasts []int32
	for _, f := range findings {
		videos, queries = append(videos, f.video.row.Name), append(queries, f.query)
		firsts, lasts = append(firsts, f.ending.First), append(lasts, f.ending.Last)
	}
	stored := make([][]event, len(findings))
	var n int
	var e event
	return stored, b.query(func() error {
		stored[n-1], e = append(stored[n-1], e), event{}
		return nil
	}, []any{&n, &e.Event, &e.First, &e.Last, &e.Objects}, `
		select n, e.* from unnest($2::text[], $3::text[], $4::integer[], $5::integer[]) with ordinality f (video, query, since, until, n), lateral (
			select event, first_frame, last_frame, objects from equivocal.events e
			where dataset = $1 and e.video = f.video and e.query = f.query and last_frame between since and until and withdrawal is null
			order by first_frame, event) e`, b.Dataset, videos, queries, firsts, lasts)
}

// record writes and announces the difference between the findings in some videos and the table.
func (b *batch) record(findings []finding, videos []*video) error {
	if len(videos) == 0 && !b.truncated {
		return nil
	}
	stored, err := b.readEvents(findings)
	if err != nil {
		return err
	}
	announced := b.announced
	r := revision{last: &b.announced}
	unsettled := map[*video]bool{}
	for i, f := range findings {
		reached := int(f.video.span().Last)
		if b.quiet(f.video) {
			reached = math.MaxInt
		}
		if !r.compare(f, b.queries[f.query].variables(), stored[i], reached) {
			unsettled[f.video] = true
		}
	}
	var flipped []string
	for _, v := range videos {
		if now := unsettled[v] || v.unsettled && !b.quiet(v); now != v.unsettled {
			v.unsettled, flipped = now, append(flipped, v.row.Name)
		}
	}
	var statements pgx.Batch
	if len(flipped) > 0 {
		statements.Queue("update equivocal.watched_videos set unsettled = not unsettled where dataset = $1 and video = any ($2)", b.Dataset, flipped)
	}
	for events := range slices.Chunk(r.events, eventsPerWrite) {
		statements.Queue(writeEventsSQL, b.Dataset, events)
	}
	if b.truncated {
		statements.Queue(withdrawLostSQL, b.Dataset, b.announced, slices.Collect(maps.Keys(b.queries))).Exec(func(tag pgconn.CommandTag) error {
			b.announced += tag.RowsAffected()
			return nil
		})
	}
	statements.Queue(notifySQL, b.Dataset, announced, client.Channel, b.NotifyWhole)
	return b.tx.SendBatch(b.ctx, &statements).Close()
}

const eventsPerWrite = 10_000

const writeEventsSQL = `
	insert into equivocal.events (dataset, event, query, video, first_frame, last_frame, objects, withdrawal, withdrawn_at)
	select $1, event, query, video, first_frame, last_frame, objects, withdrawal, case when withdrawal is not null then clock_timestamp() end
	from jsonb_populate_recordset(null::equivocal.events, $2)
	on conflict (dataset, event) do update set (first_frame, last_frame, objects, withdrawal, withdrawn_at) =
		(excluded.first_frame, excluded.last_frame, excluded.objects, excluded.withdrawal, excluded.withdrawn_at)`

// withdrawLostSQL takes back the events of the videos that did not return after a truncation or a copy.
const withdrawLostSQL = `
	update equivocal.events e set withdrawal = $2 + lost.n, withdrawn_at = clock_timestamp()
	from (select event, row_number() over (order by event) from equivocal.events
		where dataset = $1 and withdrawal is null and query = any ($3)
			and video not in (select video from equivocal.watched_videos where dataset = $1)) lost (event, n)
	where e.dataset = $1 and e.event = lost.event`

// A payload must be shorter than 8000 bytes, which very long ids can pass.
const notifySQL = `
	select count(pg_notify($3, case when octet_length(whole) < 8000 and $4 then whole else json_build_object('dataset', dataset, 'number', number)::text end))
	from (select dataset, number, to_json(m)::text from equivocal.event_messages m where dataset = $1 and number > $2 order by number) m (dataset, number, whole)`
