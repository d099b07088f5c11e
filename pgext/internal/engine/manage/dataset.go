// Package manage has the SQL functions that change a dataset: its videos, facts, zones, predicates and saved queries.
package manage

import (
	"cmp"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/store"
	"equivocal/pgext/internal/engine/argument"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// SetDataset is set_dataset.
func SetDataset(c *pgcall.Call) error {
	var (
		name    string
		footage argument.Footage
		length  *string
		videos  []string
		options store.Options
	)
	err := c.Args(&name, &footage.Width, &footage.Height, &footage.FPS, &length, &videos, &options.DropLabels)
	if err != nil {
		return err
	}
	info, err := footage.Info()
	if err != nil {
		return err
	}
	options.Segment = pgcall.OrZero(length)
	if info.Width == 0 && info.FPS == 0 && options.Segment == "" {
		return fault.New(fault.BadValue, "nothing to set").WithHint("give a size, a frame rate or a segment length")
	}
	d, err := dataset.OpenLocked(c, name)
	if err != nil {
		return err
	}
	if size := (calibration.FrameSize{Width: info.Width, Height: info.Height}); size.Known() {
		if err := correctFrameSizes(d, videos, size); err != nil {
			return err
		}
	}
	summary, err := rewrite(d, videos, options, func(v *tracks.Video) error {
		if v.Map == nil {
			v.Width, v.Height = cmp.Or(info.Width, v.Width), cmp.Or(info.Height, v.Height)
		}
		v.FPS = cmp.Or(info.FPS, v.FPS)
		return nil
	})
	if err != nil {
		return err
	}
	return c.Return(summary.Videos, summary.Segments, summary.LabelsDropped)
}

// DropDataset is drop_dataset.
func DropDataset(c *pgcall.Call) error {
	var name string
	var dropLabels bool
	if err := c.Args(&name, &dropLabels); err != nil {
		return err
	}
	if err := dataset.LockToDrop(c, name); err != nil {
		return err
	}
	// Once these rows are locked too, no label can arrive between the count and the deletion.
	if _, err := c.Exec("select from equivocal.tasks where dataset = $1 for update", name); err != nil {
		return err
	}
	tasks, err := pgcall.Value[[]string](c, `select array(select distinct task from equivocal.labels
		where dataset = $1 and positive is not null order by 1)`, name)
	if err != nil {
		return err
	}
	if len(tasks) > 0 && !dropLabels {
		return fault.New(fault.InUse, "dataset %q has labels, for %s", name, fault.List(tasks)).
			WithHint("to delete them too, add %s", hint.DropLabels())
	}
	verdicts, err := pgcall.Value[int](c, "select count(*) from equivocal.verdicts where dataset = $1", name)
	if err != nil {
		return err
	}
	if verdicts > 0 && !dropLabels {
		return fault.New(fault.InUse, "dataset %q has verdicts or notes, on %d of its events", name, verdicts).
			WithHint("to delete them too, add %s", hint.DropLabels())
	}
	_, err = c.Exec(`select equivocal_internal.retire_parts(dataset) from equivocal.datasets
		where dataset = $1 and sharded_as is not null`, name)
	if err != nil {
		return err
	}
	for _, table := range []string{"datasets", "segments"} {
		if _, err := c.Exec("delete from equivocal."+table+" where dataset = $1", name); err != nil {
			return err
		}
	}
	cache.Forget(name)
	cache.Trim(c)
	return nil
}
