package manage

import (
	"encoding/json"
	"strconv"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/zone"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// drawnPoints is an argument of points: an array, or an object that also says on what frames they were drawn.
type drawnPoints struct {
	Size   calibration.FrameSize `json:"frame_size"`
	Points json.RawMessage       `json:"points"`
	// Scale stands for a calibration's points.
	Scale string `json:"scale"`
}

func readDrawnPoints(document json.RawMessage) (drawn drawnPoints, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(document, &fields) != nil || fields["points"] == nil && fields["scale"] == nil {
		return drawnPoints{Points: document}, nil
	}
	if scale := fields["scale"]; scale != nil && (scale[0] != '"' || fields["points"] != nil) {
		return drawn, fault.New(fault.BadValue, "a scale is text, and takes the place of points").
			WithHint(`write {"scale": "12px/cm"}`)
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
	maps, err := mapsOf(d, scope)
	switch {
	case err != nil:
		return size, err
	case maps != nil && (name == "" || size.Known()):
		return size, fault.New(fault.BadValue, "%s is in pixels, but %s has only maps, which are in metres", what,
			scope)
	case maps != nil:
		return size, calibration.CheckOnMaps(what, pixels, maps)
	case size.Known():
		return size, zone.CheckInFrame(what, pixels, size.Width, size.Height)
	}
	var sizes []string
	var unsized bool
	err = d.Call.QueryRow(`select coalesce(usual_width, 0), coalesce(usual_height, 0), sizes, unsized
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

// mapsOf describes the videos of a scope if they are all maps, and is otherwise nil.
func mapsOf(d *dataset.Dataset, scope zone.Scope) ([]tracks.Map, error) {
	return pgcall.Value[[]tracks.Map](d.Call,
		`select case when every(map is not null) then jsonb_agg(map) else 'null' end
		from equivocal.videos where dataset = $1 and ($2 = '' or camera = $2) and ($3 = '' or video = $3)`,
		d.Name, scope.Camera, scope.Video)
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
