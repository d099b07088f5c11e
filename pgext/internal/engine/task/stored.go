package task

import (
	"reflect"

	"equivocal/internal/frameset"
	"equivocal/internal/label"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/synth"
)

const selectLabels = `select ordinal, segment, positive, source, objects, coalesce(video, ''), multirange(span), frames
	from equivocal_internal.placed_labels($1, $2) `

const videoColumns = `v.video, multirange(int4range(v.first_frame, v.last_frame, '[]')),
	v.segment_frames, coalesce(v.fps, 0), v.start_frame`

func verdictOf(positive *bool) synth.Verdict {
	switch {
	case positive == nil:
		return synth.Unknown
	case *positive:
		return synth.Yes
	}
	return synth.No
}

func positiveOf(verdict synth.Verdict) *bool {
	if verdict == synth.Unknown {
		return nil
	}
	return new(verdict == synth.Yes)
}

// readLabels runs selectLabels with some clauses. Of each label's video it knows only the name.
func (t *task) readLabels(clauses string, args ...any) (labels []label.Label, err error) {
	for row := range t.d.Call.Query(selectLabels+clauses, append([]any{t.d.Name, t.name}, args...)...) {
		l := label.Label{Video: &label.Video{}}
		var positive *bool
		var span, frames frameset.Multirange
		err := row.Scan(&l.Ordinal, &l.Segment, &positive, &l.Source, &l.Objects, &l.Video.Name, &span, &frames)
		if err != nil {
			return nil, err
		}
		l.Verdict = verdictOf(positive)
		l.Span, l.Frames = frameset.FromMultirange(span), frameset.FromMultirange(frames)
		labels = append(labels, l)
	}
	return labels, nil
}

// readVideos gives a video without frames for a name that the dataset lacks.
func readVideos(d *dataset.Dataset, names []string) (map[string]*label.Video, error) {
	videos := make(map[string]*label.Video, len(names))
	for _, name := range names {
		videos[name] = &label.Video{Name: name}
	}
	for row := range d.Call.Query("select "+videoColumns+` from equivocal.videos v
		where dataset = $1 and video = any ($2) and segment_count > 0`, d.Name, names) {
		var v label.Video
		var frames frameset.Multirange
		if err := row.Scan(&v.Name, &frames, &v.SegmentFrames, &v.FPS, &v.StartFrame); err != nil {
			return nil, err
		}
		v.Frames = frameset.FromMultirange(frames)
		videos[v.Name] = &v
	}
	return videos, nil
}

// revise stores a label, in place of what it contradicts or repeats.
func (t *task) revise(given label.Label) error {
	return t.changeLabels(given.Video, given.Span.Union(given.Frames), func(stored []label.Label) []label.Label {
		return label.Revise(stored, given)
	})
}

// changeLabels stores what a change makes of the labels that touch some frames of a video. The task is locked.
func (t *task) changeLabels(v *label.Video, frames frameset.Set, change func([]label.Label) []label.Label) error {
	stored, err := t.readLabels("where video = $3 and (span && $4 or frames && $4) order by ordinal",
		v.Name, frames.Multirange())
	if err != nil {
		return err
	}
	before := make(map[int64]label.Label, len(stored))
	for i := range stored {
		stored[i].Video = v
		before[stored[i].Ordinal] = stored[i]
	}
	for _, l := range change(stored) {
		if !reflect.DeepEqual(l, before[l.Ordinal]) {
			if err := t.putLabel(l); err != nil {
				return err
			}
		}
		delete(before, l.Ordinal)
	}
	for ordinal := range before {
		_, err := t.d.Call.Exec("delete from equivocal.labels where dataset = $1 and task = $2 and ordinal = $3",
			t.d.Name, t.name, ordinal)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *task) putLabel(l label.Label) error {
	const insert = `insert into equivocal.labels
			(dataset, task, segment, positive, objects, video, span, frames, source)
		values ($1, $2, $3, $4, $5, $6, range_merge($7), $8, coalesce(nullif($9, ''), (
			select 'asked' from equivocal.questions where dataset = $1 and task = $2 and segment = $3 limit 1
		), 'example'))`
	const update = `update equivocal.labels
		set (segment, positive, objects, video, span, frames) = ($3, $4, $5, $6, range_merge($7), $8)
		where dataset = $1 and task = $2 and ordinal = $9`
	statement, last := insert, any(string(l.Source))
	if l.Ordinal != 0 {
		statement, last = update, l.Ordinal
	}
	_, err := t.d.Call.Exec(statement, t.d.Name, t.name, l.Segment, positiveOf(l.Verdict), l.Objects,
		l.Video.Name, l.Span.Multirange(), l.Frames.Multirange(), last)
	return err
}

// copyLabels adds another task's labels and skips, in their order, for the segments on which this one has none.
func (t *task) copyLabels(from string) error {
	if _, err := openTask(t.d, from); err != nil {
		return err
	}
	_, err := t.d.Call.Exec(`insert into equivocal.labels
			(dataset, task, segment, positive, source, objects, video, span, frames)
		select dataset, $2, segment, positive, source, objects, video, span, frames from equivocal.labels
		where dataset = $1 and task = $3
			and segment not in (select segment from equivocal.labels where dataset = $1 and task = $2)
		order by ordinal`, t.d.Name, t.name, from)
	return err
}
