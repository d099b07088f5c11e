package manage

import (
	"encoding/json"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/ingest/manifest"
	"equivocal/internal/query"
	"equivocal/internal/store"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// ChooseVideos is choose_videos.
func ChooseVideos(c *pgcall.Call) error {
	var filter []byte
	d, err := dataset.FromArgs(c, &filter)
	if err != nil {
		return err
	}
	videos, err := d.ChooseVideos(nil, filter)
	if err != nil {
		return err
	}
	if videos == nil {
		const all = "select array(select video from equivocal.videos where dataset = $1 order by 1)"
		if videos, err = pgcall.Value[[]string](c, all, d.Name); err != nil {
			return err
		}
	}
	return c.Return(videos)
}

// SetVideos is set_videos. It changes only the table videos, since none of this is packed in the segments.
func SetVideos(c *pgcall.Call) error {
	var name string
	var document []byte
	var records []map[string]json.RawMessage
	if err := c.Args(&name, &document); err != nil {
		return err
	}
	if json.Unmarshal(document, &records) != nil {
		return fault.New(fault.Malformed, "cannot read the manifest").
			WithHint(`give an array of objects such as ` +
				`{"video": "v1", "camera": "north", "start": "2026-03-29 14:30", "timezone": "Europe/Berlin"}`)
	}
	d, err := dataset.OpenUnchecked(c, name)
	if err != nil {
		return err
	}
	changes, names := make([]manifest.Fields, len(records)), make([]string, len(records))
	for i, record := range records {
		if changes[i], err = manifest.FromJSON(record); err != nil {
			return err
		}
		names[i] = changes[i][manifest.Video]
	}
	rows, err := describedRows(d, names)
	if err != nil {
		return err
	}
	for i, fields := range changes {
		row := rows[names[i]]
		info := row.Info()
		if err := (&manifest.Manifest{Common: fields}).Describe(row.Name, &info); err != nil {
			return err
		}
		if info.FPS != row.FPS || info.Moving != row.Moving {
			return fault.New(fault.Unsupported,
				"a manifest cannot change the frame rate or the moving camera of video %q", row.Name).
				WithHint("use %s, or import it again", hint.Set(d.Name, hint.FPS()+hint.Video(row.Name)))
		}
		row.Describe(info)
	}
	if err := d.RecordFrameSizes(); err != nil {
		return err
	}
	changed, err := c.Exec(`update equivocal.videos v
		set (camera, start_time, time_zone, start_frame, duration, metadata) =
			(n.camera, n.start_time, n.time_zone, n.start_frame, n.duration, n.metadata)
		from jsonb_each($2) e, jsonb_populate_record(null::equivocal.videos, e.value) n
		where v.dataset = $1 and v.video = n.video`, name, rows)
	if err != nil {
		return err
	}
	return c.Return(changed)
}

// describedRows returns rows, with their metadata, that the caller may change.
func describedRows(d *dataset.Dataset, names []string) (map[string]*store.Video, error) {
	rows := map[string]*store.Video{}
	if err := d.CheckVideos(names); err != nil {
		return nil, err
	}
	for row := range d.Call.Query(
		"select to_jsonb(v) - 'facts' from equivocal.videos v where dataset = $1 and video = any ($2)", d.Name, names) {
		var video store.Video
		if err := row.Scan(&video); err != nil {
			return nil, err
		}
		rows[video.Name] = &video
	}
	return rows, nil
}

// SetObjectSizes is set_object_sizes.
func SetObjectSizes(c *pgcall.Call) error {
	var (
		name     string
		document []byte
		videos   []string
		sizes    calibration.Sizes
	)
	if err := c.Args(&name, &document, &videos); err != nil {
		return err
	}
	if json.Unmarshal(document, &sizes) != nil || len(sizes) == 0 {
		return fault.New(fault.Malformed, "cannot read the sizes").
			WithHint(`give each class its length and breadth in metres: {"car": [4.4, 1.8]}`)
	}
	if err := sizes.Check(); err != nil {
		return err
	}
	d, err := dataset.OpenLocked(c, name)
	if err != nil {
		return err
	}
	if err := checkUnwatched(d, videos, "give the table the columns length and breadth"); err != nil {
		return err
	}
	catalog, err := d.Catalog(nil)
	if err != nil {
		return err
	}
	for class := range sizes {
		isClass := query.Call("Attribute", []string{"a"}, query.Value{Text: tracks.Class}, query.Value{Text: class})
		if _, err := catalog.Resolve(isClass); err != nil {
			return err
		}
	}
	summary, err := rewrite(d, videos, store.Options{}, func(v *tracks.Video) error {
		sizes.Apply(v)
		return nil
	})
	if err != nil {
		return err
	}
	return c.Return(summary.Videos)
}
