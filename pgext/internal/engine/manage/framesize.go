package manage

import (
	"encoding/json"
	"strconv"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/zone"
	"equivocal/pgext/internal/engine/dataset"
)

// drawnPoints is an argument of points: an array, or an object that also says on what frames they were drawn.
type drawnPoints struct {
	Size   calibration.FrameSize `json:"frame_size"`
	Points json.RawMessage       `json:"points"`
}

func readDrawnPoints(document json.RawMessage) (drawn drawnPoints, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(document, &fields) != nil || fields["points"] == nil {
		return drawnPoints{Points: document}, nil
	}
	if json.Unmarshal(document, &drawn) != nil {
		return drawn, fault.New(fault.BadValue, "cannot read the frame size %.40s", fields["frame_size"]).
			WithHint(`write it as "1280x720"`)
	}
	return drawn, nil
}

// drawnSize settles on what frames some pixels were drawn: those given, or else those of the scope's videos.
// It refuses points that cannot be pixels of them. Without a name of a zone they are a calibration's.
func drawnSize(
	d *dataset.Dataset, scope zone.Scope, name string, pixels []calibration.Point, size calibration.FrameSize,
) (calibration.FrameSize, error) {
	what := "the calibration"
	if name != "" {
		what = "zone " + strconv.Quote(name)
	}
	if size.Known() {
		return size, zone.CheckInFrame(what, pixels, size.Width, size.Height)
	}
	var sizes []string
	var unsized bool
	err := d.Call.QueryRow(`select coalesce(usual_width, 0), coalesce(usual_height, 0), sizes, unsized
		from equivocal_internal.frame_sizes($1, nullif($2, ''), nullif($3, ''), $4)`,
		d.Name, scope.Camera, scope.Video, name == "").Scan(&size.Width, &size.Height, &sizes, &unsized)
	switch {
	case err != nil:
		return size, err
	case !size.Known() && len(sizes) > 1:
		return size, fault.New(fault.BadValue,
			"the videos of %s have different frame sizes: %s", scope, fault.List(sizes)).
			WithHint("say on which %s was drawn, as with %s", what, hint.Either(
				`{"frame_size": "`+sizes[0]+`", "points": [...]}, or that property in GeoJSON`, "--size "+sizes[0]))
	case !size.Known() || unsized:
		return size, nil
	}
	return size, zone.CheckInFrame(what, pixels, size.Width, size.Height)
}

// correctFrameSizes goes before a change of some videos' size, or of all if videos is nil. That moves no box, so what
// was drawn on those videos stays where it is too, unless it also serves another video of the old size.
func correctFrameSizes(d *dataset.Dataset, videos []string, size calibration.FrameSize) error {
	if err := d.RecordFrameSizes(); err != nil {
		return err
	}
	for _, table := range []string{"zones", "calibrations"} {
		_, err := d.Call.Exec(`update equivocal.`+table+` t set (width, height) = ($3, $4) where dataset = $1 and (
			select bool_and($2::text[] is null or v.name = any ($2))
			from equivocal_internal.served_videos(t.dataset, t.camera, t.video, $5) v
			where (v.width, v.height) = (t.width, t.height))`,
			d.Name, videos, size.Width, size.Height, table == "calibrations")
		if err != nil {
			return err
		}
	}
	return nil
}
