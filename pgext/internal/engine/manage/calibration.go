package manage

import (
	"encoding/json"
	"math"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/zone"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// Calibrate is calibrate.
func Calibrate(c *pgcall.Call) error {
	var (
		name          string
		document      json.RawMessage
		camera, video *string
	)
	if err := c.Args(&name, &document, &camera, &video); err != nil {
		return err
	}
	drawn, err := readDrawnPoints(document)
	if err != nil {
		return err
	}
	fitted, pixels, err := fit(&drawn)
	if err != nil {
		return err
	}
	d, scope, err := openView(c, name, newScope(camera, video))
	if err != nil {
		return err
	}
	videos, err := checkView(d, scope)
	if err != nil {
		return err
	}
	size, err := drawnSize(d, scope, "", pixels, drawn.Size)
	if err != nil {
		return err
	}
	var heldOut *float64
	if len(pixels) > 0 && !math.IsNaN(fitted.HeldOutError) {
		heldOut = &fitted.HeldOutError
	}
	_, err = c.Exec(`insert into equivocal.calibrations
		values ($1, nullif($2, ''), nullif($3, ''), $4, $5, $6, $7, $8, nullif($9, 0), nullif($10, 0))
		on conflict (dataset, camera, video)
		do update set (points, homography, error, held_out_error, point_errors, width, height) =
			($4, $5, $6, $7, $8, excluded.width, excluded.height)`,
		name, scope.Camera, scope.Video, drawn.Points, fitted.Homography[:], fitted.Error, heldOut, fitted.Errors,
		size.Width, size.Height)
	if err != nil {
		return err
	}
	return c.Return(fitted.Error, heldOut, fitted.Errors, videos)
}

// fit also returns the pixels of the points. A scale has none, which is how it is known when stored.
func fit(drawn *drawnPoints) (fitted *calibration.Calibration, pixels []calibration.Point, err error) {
	if drawn.Points == nil {
		drawn.Points = json.RawMessage("[]")
		fitted, err = calibration.Overhead(drawn.Scale)
		return fitted, nil, err
	}
	var points []calibration.SurveyPoint
	if json.Unmarshal(drawn.Points, &points) != nil {
		return nil, nil, fault.New(fault.Malformed, "cannot read the calibration points").
			WithHint(`give an array of objects such as {"x": 412, "y": 530, "ground_x": 0, "ground_y": 3.5}`)
	}
	marks, err := calibration.Marks(points)
	if err != nil {
		return nil, nil, err
	}
	for _, mark := range marks {
		pixels = append(pixels, mark.Pixel)
	}
	fitted, err = calibration.Fit(marks)
	return fitted, pixels, err
}

// openView opens a dataset to change it, and settles whose view is meant. Cameras never share
// a ground plane, so no scope means the videos without a camera, or else the only camera.
func openView(c *pgcall.Call, name string, scope zone.Scope) (*dataset.Dataset, zone.Scope, error) {
	d, err := dataset.OpenLocked(c, name)
	if err != nil || scope != (zone.Scope{}) {
		return d, scope, err
	}
	cameras, err := pgcall.Value[[]string](c,
		"select array(select distinct coalesce(camera, '') from equivocal.videos where dataset = $1 order by 1)", name)
	switch {
	case err != nil || len(cameras) == 0 || cameras[0] == "":
		return d, scope, err
	case len(cameras) == 1:
		return d, zone.Scope{Camera: cameras[0]}, nil
	}
	return nil, scope, fault.New(fault.BadValue,
		"dataset %q has %d cameras, and a calibration belongs to one", name, len(cameras)).
		WithHint("name it with %s: %s", hint.Either("camera => NAME", "--camera"), fault.List(cameras))
}

// checkView counts the videos that a calibration would serve, and refuses a camera that moves.
func checkView(d *dataset.Dataset, scope zone.Scope) (videos int, err error) {
	if err := checkScope(d, scope); err != nil {
		return 0, err
	}
	var moving *string
	err = d.Call.QueryRow(`select count(*) filter (where not moving), min(video) filter (where moving)
		from equivocal.videos
		where dataset = $1 and case when $3 = '' then coalesce(camera, '') = $2 else video = $3 end`,
		d.Name, scope.Camera, scope.Video).Scan(&videos, &moving)
	if err != nil {
		return 0, err
	}
	if videos == 0 && moving != nil {
		return 0, fault.New(fault.Unsupported, "the camera of video %q moves, so it has no one ground plane", *moving).
			WithHint("import tracks that have 3-D or map positions")
	}
	return videos, nil
}

// DropCalibration is drop_calibration.
func DropCalibration(c *pgcall.Call) error {
	var name string
	var camera, video *string
	if err := c.Args(&name, &camera, &video); err != nil {
		return err
	}
	_, scope, err := openView(c, name, newScope(camera, video))
	if err != nil {
		return err
	}
	dropped, err := c.Exec("delete from equivocal.calibrations where dataset = $1 and "+inScope,
		name, scope.Camera, scope.Video)
	if err != nil || dropped > 0 {
		return err
	}
	return fault.New(fault.Unknown, "%s has no calibration of its own", scope)
}

// ListCalibrations is list_calibrations.
func ListCalibrations(c *pgcall.Call) error {
	d, view, err := viewFromArgs(c)
	if err != nil {
		return err
	}
	if view == nil {
		return returnRows(c, `select * from equivocal.calibrations where dataset = $1
			order by camera nulls first, video nulls first`, d.Name)
	}
	return returnRows(c, "select t.* from equivocal.calibrations"+ofScopes+"order by precedence limit 1",
		d.Name, view.CalibrationScopes())
}
