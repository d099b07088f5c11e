package engine

import (
	"cmp"

	"equivocal/fault"
	"equivocal/internal/store"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

func init() {
	pgcall.Register("set_dataset", setDataset)
	pgcall.Register("drop_dataset", dropDataset)
}

func setDataset(c *pgcall.Call) error {
	var (
		name    string
		footage footageArgs
		length  *string
		videos  []string
		options store.Options
	)
	if err := c.Args(&name, &footage.width, &footage.height, &footage.fps, &length, &videos, &options.DropLabels); err != nil {
		return err
	}
	info, err := footage.info()
	if err != nil {
		return err
	}
	if options.Segment = orZero(length); info.Width == 0 && info.FPS == 0 && options.Segment == "" {
		return fault.New(fault.BadValue, "nothing to set").WithHint("give a size, a frame rate or a segment length")
	}
	summary, err := rewrite(c, name, videos, options, func(v *tracks.Video) error {
		v.Width, v.Height, v.FPS = cmp.Or(info.Width, v.Width), cmp.Or(info.Height, v.Height), cmp.Or(info.FPS, v.FPS)
		return nil
	})
	if err != nil {
		return err
	}
	return c.Return(summary.Videos, summary.Segments, summary.LabelsDropped)
}

func dropDataset(c *pgcall.Call) error {
	var name string
	var dropLabels bool
	if err := c.Args(&name, &dropLabels); err != nil {
		return err
	}
	if err := awaitTurn(c, name, toDrop); err != nil {
		return err
	}
	// Once these rows are locked too, no label can arrive between the count and the deletion.
	if _, err := c.Exec("select from equivocal.tasks where dataset = $1 for update", name); err != nil {
		return err
	}
	var tasks []string
	err := c.QueryRow("select array(select distinct task from equivocal.labels where dataset = $1 and positive is not null order by 1)", name).Scan(&tasks)
	if err != nil {
		return err
	}
	if len(tasks) > 0 && !dropLabels {
		return fault.New(fault.InUse, "dataset %q has labels, for %s", name, fault.List(tasks)).
			WithHint("to delete them too, add --drop-labels (in SQL, drop_labels => true)")
	}
	if _, err := c.Exec("select equivocal_internal.retire_parts(dataset) from equivocal.datasets where dataset = $1 and sharded_as is not null", name); err != nil {
		return err
	}
	for _, table := range []string{"datasets", "segments"} {
		if _, err := c.Exec("delete from equivocal."+table+" where dataset = $1", name); err != nil {
			return err
		}
	}
	memory.forget(name)
	trimCache(c)
	return nil
}
