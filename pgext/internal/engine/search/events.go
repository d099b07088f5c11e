package search

import (
	"cmp"
	"slices"

	"equivocal/internal/describe"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/engine/find"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// event is one that a reading's query finds, with its objects by the phrases that they stand for.
type event struct {
	video string
	tracks.Span
	phrases, objects []string
}

func eventsOf(d *dataset.Dataset, reading *describe.Reading, videos []string) (events []event, err error) {
	r, err := find.NewEventsRequest(d, reading.Query.String(), videos, nil)
	if err != nil {
		return nil, err
	}
	var phrases []string
	for _, variable := range r.Variables() {
		phrases = append(phrases, cmp.Or(reading.Phrases[variable], variable))
	}
	err = find.EachVideo(d, r, func(found find.VideoEvents) error {
		for _, e := range found.Events {
			events = append(events, event{found.Video, e.Span, phrases, slices.Clone(e.Objects)})
		}
		return nil
	})
	return events, err
}

// placedAtOnce is how many events one statement finds the segments of.
const placedAtOnce = 200

// returnEvents gives the rows of search for a query: for each event, the longest first, the segment with most of it.
func returnEvents(d *dataset.Dataset, reading *describe.Reading, videos []string, top int) error {
	notes := describe.Plan{Reading: reading}.Notes()
	if err := d.Tell(notes...); err != nil {
		return err
	}
	events, err := eventsOf(d, reading, videos)
	if err != nil {
		return err
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(b.Last-b.First, a.Last-a.First) })
	listed := map[string]bool{"": true}
	for some := range slices.Chunk(events, placedAtOnce) {
		segments, err := segmentsOf(d, some)
		if err != nil {
			return err
		}
		for i, e := range some {
			if listed[segments[i]] {
				continue
			}
			listed[segments[i]] = true
			objects := map[string][]string{}
			for j, phrase := range e.phrases {
				objects[phrase] = append(objects[phrase], e.objects[j])
			}
			rank := len(listed) - 1
			if err := d.Call.Return(rank, segments[i], reading.Share, objects, notes); err != nil || rank == top {
				return err
			}
		}
	}
	return nil
}

// segmentsOf names the segment of each event, or "" for one in a stretch that has none.
func segmentsOf(d *dataset.Dataset, events []event) ([]string, error) {
	var videos []string
	var firsts, lasts []int32
	for _, e := range events {
		videos, firsts, lasts = append(videos, e.video), append(firsts, e.First), append(lasts, e.Last)
	}
	return pgcall.Value[[]string](d.Call, `select array(
		select coalesce((
			select segment from equivocal.segments s
			where dataset = $1 and s.video = e.video collate "C" and first_frame <= e.last and last_frame >= e.first
			order by least(last_frame, e.last) - greatest(first_frame, e.first) desc, first_frame limit 1), '')
		from unnest($2::text[], $3::int[], $4::int[]) with ordinality e(video, first, last, n) order by n)`,
		d.Name, videos, firsts, lasts)
}

// returnObjects gives the rows of locate for a query: the objects of the events that touch a segment.
func returnObjects(d *dataset.Dataset, plan describe.Plan, segment *dataset.Segment) error {
	events, err := eventsOf(d, plan.Reading, []string{segment.Video})
	if err != nil {
		return err
	}
	listed := map[[2]string]bool{}
	for _, e := range events {
		if int(e.Last) < segment.Scene.Origin || int(e.First) >= segment.Scene.Origin+segment.Scene.Frames {
			continue
		}
		for i, phrase := range e.phrases {
			if pair := [2]string{phrase, e.objects[i]}; !listed[pair] {
				listed[pair] = true
				if err := d.Call.Return(phrase, e.objects[i], plan.Reading.Share, plan.Notes()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
