package task

import (
	"slices"

	"equivocal/fault"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

var labelSources = []string{string(synth.Example), string(synth.Asked), string(synth.Result)}

// A revised label keeps its place, its source and, unless others are named, its objects.
// One that follows a skip is new.
const labelStatement = `
	insert into equivocal.labels as l (dataset, task, segment, positive, source, objects)
	values ($1, $2, $3, $4, coalesce(nullif($5, ''), (select 'asked' from equivocal.questions
		where dataset = $1 and task = $2 and segment = $3 limit 1), 'example'), nullif($6, '{}'))
	on conflict (dataset, task, segment) do update set
		positive = excluded.positive,
		objects  = case when excluded.positive then nullif(coalesce($6, l.objects), '{}') end,
		source   = case when l.positive is null then excluded.source else l.source end,
		ordinal  = case when l.positive is null then excluded.ordinal else l.ordinal end`

// Label is label.
func Label(c *pgcall.Call) error {
	var (
		segment  string
		positive *bool
		source   *string
		objects  []string
	)
	d, name, err := taskArgs(c, &segment, &positive, &source, &objects)
	switch {
	case err != nil:
		return err
	case source != nil && !slices.Contains(labelSources, *source):
		return fault.NotFound("source", *source, labelSources)
	case len(objects) > 0 && !pgcall.OrZero(positive):
		return fault.New(fault.BadValue, "only a positive label can name objects")
	case positive == nil:
		return removeLabel(d, name, segment)
	}
	t, err := taskToLabel(d, name, segment)
	if err != nil {
		return err
	}
	if objects, err = checkObjects(d, segment, objects); err != nil {
		return err
	}
	if last, _ := lastQuestionKey.For(t.name).Get(d.Cache); source == nil && last == segment {
		source = new(string(synth.Asked))
	}
	_, err = c.Exec(labelStatement, d.Name, name, segment, *positive, pgcall.OrZero(source), objects)
	return err
}

// Skip is skip. It leaves a label as it is, since a labelled segment is not asked about either.
func Skip(c *pgcall.Call) error {
	var segment string
	d, name, err := taskArgs(c, &segment)
	if err != nil {
		return err
	}
	if _, err := taskToLabel(d, name, segment); err != nil {
		return err
	}
	_, err = c.Exec("insert into equivocal.labels (dataset, task, segment) values ($1, $2, $3) on conflict do nothing",
		d.Name, name, segment)
	return err
}

func removeLabel(d *dataset.Dataset, task, segment string) error {
	if _, exists, err := lockTask(d, task); err != nil {
		return err
	} else if !exists {
		return noTask(d, task)
	}
	removed, err := d.Call.Exec("delete from equivocal.labels where dataset = $1 and task = $2 and segment = $3",
		d.Name, task, segment)
	if err != nil || removed > 0 {
		return err
	}
	return d.CheckSegments([]string{segment})
}

// taskToLabel locks a task, which it makes if need be, and checks that a segment is one that the task learns from.
func taskToLabel(d *dataset.Dataset, name, segment string) (*task, error) {
	t, exists, err := lockTask(d, name)
	if err != nil {
		return nil, err
	}
	if err := t.checkOwn([]string{segment}); err != nil || exists {
		return t, err
	}
	return t, t.store()
}

// checkOwn refuses a segment that does not exist, or that the task's filter leaves out.
func (t *task) checkOwn(segments []string) error {
	if err := t.d.CheckSegments(segments); err != nil {
		return err
	}
	videos, err := t.videos()
	if err != nil || videos == nil {
		return err
	}
	for row := range t.d.Call.Query(
		"select segment, video from equivocal.segments where dataset = $1 and segment = any ($2)", t.d.Name, segments) {
		if err := row.Err(); err != nil {
			return err
		}
		if !passes(videos, string(row.Values[1])) {
			return fault.New(fault.BadValue,
				"segment %q is in a video that the task's filter %.200s leaves out", row.Values[0], t.filter).
				WithHint("choose another segment, or widen the filter")
		}
	}
	return nil
}

// passes tests a video against the result of task.videos.
func passes(videos []string, video string) bool {
	_, found := slices.BinarySearch(videos, video)
	return found || videos == nil
}

// checkObjects refuses an id that a segment does not have, and returns the ids in order, each once.
func checkObjects(d *dataset.Dataset, segment string, ids []string) ([]string, error) {
	if len(ids) == 0 {
		return ids, nil
	}
	opened, err := d.Segments.Fetch([]string{segment}, false, nil)
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return ids, opened[0].CheckIDs(segment, ids)
}

// copyLabels adds another task's labels and skips, in their order, for the segments on which this one has none.
func (t *task) copyLabels(from string) error {
	if _, err := openTask(t.d, from); err != nil {
		return err
	}
	_, err := t.d.Call.Exec(`insert into equivocal.labels (dataset, task, segment, positive, source, objects)
		select dataset, $2, segment, positive, source, objects from equivocal.labels
		where dataset = $1 and task = $3 order by ordinal on conflict do nothing`, t.d.Name, t.name, from)
	return err
}

// labels reads what the task has been told. It leaves out, and says so, the labels that are not on its videos.
func (t *task) labels() (labels synth.Labels, err error) {
	videos, err := t.videos()
	if err != nil {
		return labels, err
	}
	var leftOut []string
	// These go on as a parameter, so that each shard is asked once.
	labelled, err := pgcall.Value[[]string](t.d.Call,
		"select array(select segment from equivocal.labels where dataset = $1 and task = $2)", t.d.Name, t.name)
	if err != nil || len(labelled) == 0 {
		return labels, err
	}
	for row := range t.d.Call.Query(`select segment, positive, source, objects,
			(select jsonb_object_agg(segment, video) from equivocal.segments
				where dataset = $1 and segment = any ($3)) ->> segment
		from equivocal.labels where dataset = $1 and task = $2 order by ordinal`, t.d.Name, t.name, labelled) {
		var l synth.Label
		var positive *bool
		var video *string
		if err := row.Scan(&l.Segment, &positive, &l.Source, &l.Objects, &video); err != nil {
			return labels, err
		}
		switch {
		case positive == nil:
			labels.Skipped = append(labels.Skipped, l.Segment)
		case video == nil || !passes(videos, *video):
			leftOut = append(leftOut, l.Segment)
		default:
			l.Positive = *positive
			labels.Given = append(labels.Given, l)
		}
	}
	if len(leftOut) > 0 {
		err = t.d.Call.Notice("labels are left out whose segments are gone or outside the task's filter: %s",
			fault.List(leftOut))
	}
	return labels, err
}
