package engine

import (
	"slices"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

func init() {
	pgcall.Register("label", label)
	pgcall.Register("skip", skip)
}

var labelSources = []string{string(synth.Example), string(synth.Asked), string(synth.Result)}

// A revised label keeps its place, its source and, unless others are named, its objects. One that follows a skip is new.
const labelStatement = `
	insert into equivocal.labels as l (dataset, task, segment, positive, source, objects)
	values ($1, $2, $3, $4, coalesce(nullif($5, ''), (select 'asked' from equivocal.questions
		where dataset = $1 and task = $2 and segment = $3 limit 1), 'example'), nullif($6, '{}'))
	on conflict (dataset, task, segment) do update set
		positive = excluded.positive,
		objects  = case when excluded.positive then nullif(coalesce($6, l.objects), '{}') end,
		source   = case when l.positive is null then excluded.source else l.source end,
		ordinal  = case when l.positive is null then excluded.ordinal else l.ordinal end`

func label(c *pgcall.Call) error {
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
	case len(objects) > 0 && !orZero(positive):
		return fault.New(fault.BadValue, "only a positive label can name objects")
	case positive == nil:
		return d.removeLabel(name, segment)
	}
	t, err := d.taskToLabel(name, segment)
	if err != nil {
		return err
	}
	if objects, err = d.checkObjects(segment, objects); err != nil {
		return err
	}
	if last, _ := kept[string](d, t.lastQuestion()); source == nil && last == segment {
		source = new(string(synth.Asked))
	}
	_, err = c.Exec(labelStatement, d.name, name, segment, *positive, orZero(source), objects)
	return err
}

// skip leaves a label as it is, since a labelled segment is not asked about either.
func skip(c *pgcall.Call) error {
	var segment string
	d, name, err := taskArgs(c, &segment)
	if err == nil {
		_, err = d.taskToLabel(name, segment)
	}
	if err == nil {
		_, err = c.Exec("insert into equivocal.labels (dataset, task, segment) values ($1, $2, $3) on conflict do nothing", d.name, name, segment)
	}
	return err
}

func (d *dataset) removeLabel(task, segment string) error {
	if _, exists, err := d.lockTask(task); err != nil {
		return err
	} else if !exists {
		return d.noTask(task)
	}
	removed, err := d.call.Exec("delete from equivocal.labels where dataset = $1 and task = $2 and segment = $3", d.name, task, segment)
	if err != nil || removed > 0 {
		return err
	}
	return d.checkSegments([]string{segment})
}

// taskToLabel locks a task, which it makes if need be, and checks that a segment is one that the task learns from.
func (d *dataset) taskToLabel(name, segment string) (*task, error) {
	t, exists, err := d.lockTask(name)
	if err == nil {
		err = t.checkOwn([]string{segment})
	}
	if err == nil && !exists {
		err = t.store()
	}
	return t, err
}

// checkOwn refuses a segment that does not exist, or that the task's filter leaves out.
func (t *task) checkOwn(segments []string) error {
	if err := t.checkSegments(segments); err != nil {
		return err
	}
	videos, err := t.videos()
	if err != nil || videos == nil {
		return err
	}
	for row, err := range t.call.Query("select segment, video from equivocal.segments where dataset = $1 and segment = any ($2)", t.dataset.name, segments) {
		if err != nil {
			return err
		}
		if !passes(videos, string(row.Values[1])) {
			return fault.New(fault.BadValue, "segment %q is in a video that the task's filter %.200s leaves out", row.Values[0], t.filter).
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
func (d *dataset) checkObjects(segment string, ids []string) ([]string, error) {
	if len(ids) == 0 {
		return ids, nil
	}
	opened, err := d.fetch([]string{segment}, false)
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return ids, opened[0].CheckIDs(segment, ids)
}

// copyLabels adds another task's labels and skips, in their order, for the segments on which this one has none.
func (t *task) copyLabels(from string) error {
	if _, err := t.openTask(from); err != nil {
		return err
	}
	_, err := t.call.Exec(`insert into equivocal.labels (dataset, task, segment, positive, source, objects)
		select dataset, $2, segment, positive, source, objects from equivocal.labels where dataset = $1 and task = $3 order by ordinal
		on conflict do nothing`, t.dataset.name, t.name, from)
	return err
}

// labels reads what the task has been told. It leaves out, and says so, the labels that are not on its videos.
func (t *task) labels() (labels synth.Labels, err error) {
	videos, err := t.videos()
	if err != nil {
		return labels, err
	}
	var leftOut []string
	var labelled []string // as a parameter, so that each shard is asked once
	err = t.call.QueryRow("select array(select segment from equivocal.labels where dataset = $1 and task = $2)", t.dataset.name, t.name).Scan(&labelled)
	if err != nil || len(labelled) == 0 {
		return labels, err
	}
	for row, err := range t.call.Query(`select segment, positive, source, objects,
			(select jsonb_object_agg(segment, video) from equivocal.segments where dataset = $1 and segment = any ($3)) ->> segment
		from equivocal.labels where dataset = $1 and task = $2 order by ordinal`, t.dataset.name, t.name, labelled) {
		var l synth.Label
		var positive *bool
		var video *string
		if err == nil {
			err = row.Scan(&l.Segment, &positive, &l.Source, &l.Objects, &video)
		}
		switch {
		case err != nil:
			return labels, err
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
		err = t.call.Notice("labels are left out whose segments are gone or outside the task's filter: %s", fault.List(leftOut))
	}
	return labels, err
}
