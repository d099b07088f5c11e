package client

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/zone"
)

// Scope is the videos that a zone or a calibration belongs to: a camera's, one video, or with neither, the dataset's.
type Scope = zone.Scope

// Zone is a polygon or a directed line, with its scope. It is in pixels or, on a map, in metres or degrees.
// An empty anchor is the centre on a map and under a camera that looks straight down, and otherwise the bottom centre.
type Zone = zone.Zone

// ZoneShape is a Zone without its scope: its name, its paths and its anchor.
type ZoneShape = predicate.Zone

// Point is a place in the picture, in pixels, or on the ground, in metres.
type Point = calibration.Point

// FrameSize is the size of the frames on which a zone or a calibration was drawn, or zero.
type FrameSize = calibration.FrameSize

// Stretch takes the pixels of one frame size to those of another: a factor for each axis.
type Stretch = calibration.Stretch

// Anchor is the point of a box that is tested against a zone or a line.
type Anchor = predicate.Anchor

// The anchors.
const (
	AnchorBottom = predicate.Bottom // the bottom centre, where an object stands on the ground
	AnchorCentre = predicate.Centre
)

// ParseZones reads a GeoJSON Feature or FeatureCollection. The anchor and scope are for features that name none.
func ParseZones(geoJSON []byte, anchor Anchor, scope Scope) ([]Zone, error) {
	return zone.Parse(geoJSON, anchor, scope)
}

// SetZones adds zones and lines, or replaces those of the same name and scope. It is all or nothing.
func (c *Client) SetZones(ctx context.Context, dataset string, zones ...Zone) error {
	document, err := zone.Marshal(zones)
	if err != nil {
		return err
	}
	return c.exec(ctx, "select equivocal.set_zones($1, $2)", dataset, document)
}

// Zones lists a dataset's zones and lines. Given a camera or a video, it lists those in force there.
// For a video they are in its own pixels, unless they were drawn on frames of another shape.
func (c *Client) Zones(ctx context.Context, dataset string, scope Scope) ([]Zone, error) {
	return collect(ctx, c, func(row pgx.CollectableRow) (z Zone, err error) {
		var geometry zone.Geometry
		var anchor string
		var own FrameSize
		err = row.Scan(&z.Camera, &z.Video, &z.Name, &anchor, &geometry, &z.Size.Width, &z.Size.Height,
			&own.Width, &own.Height)
		if err != nil {
			return z, err
		}
		z.Zone, err = zone.New(z.Name, Anchor(anchor), geometry)
		if stretch, sameShape := z.Size.To(own); sameShape && own.Known() && z.Size.Known() {
			z.Paths, z.Size = stretch.Paths(z.Paths), own
		}
		return z, err
	}, `select coalesce(z.camera, ''), coalesce(z.video, ''), zone, anchor, geometry,
			coalesce(z.width, 0), coalesce(z.height, 0), coalesce(v.width, 0), coalesce(v.height, 0)
		from equivocal.list_zones($1, $2, $3) with ordinality z
		left join equivocal.videos v on v.dataset = $1 and v.video = $3 order by ordinality`,
		dataset, scope.Camera, scope.Video)
}

// DropZone removes a zone or a line.
func (c *Client) DropZone(ctx context.Context, dataset, name string, scope Scope) error {
	return c.exec(ctx, "select equivocal.drop_zone($1, $2, $3, $4)", dataset, name, scope.Camera, scope.Video)
}

// CalibrationPoint is a pixel, and its place in metres or degrees. Survey makes them from marks.
type CalibrationPoint = calibration.SurveyPoint

// Mark is one place, known both in the picture and, in metres, on the ground.
type Mark = calibration.Mark

// Survey writes marks as the points that Calibrate takes.
func Survey(marks []Mark) []CalibrationPoint { return calibration.Survey(marks) }

// Homography maps a fixed camera's pixels to the ground: a 3 by 3 matrix, row by row.
type Homography = calibration.Homography

// Fit says how well a ground plane fits its points, in metres.
type Fit struct {
	Error        float64   // the root mean square of PointErrors
	HeldOutError *float64  // the same with each point left out of its own fit; nil when none can be spared
	PointErrors  []float64 // how far each pixel lands from its place
}

// Calibrated is the result of Calibrate.
type Calibrated struct {
	Fit
	Videos int // that it serves
}

// Calibration is a stored ground plane.
type Calibration struct {
	Scope
	Points     []CalibrationPoint // none for a camera that looks straight down
	Homography Homography
	Fit
	FrameSize FrameSize // of the frames whose pixels these are
}

// Calibrate gives a fixed camera its ground plane, from four or more points in the pixels of its videos.
func (c *Client) Calibrate(ctx context.Context, dataset string, scope Scope, points []CalibrationPoint) (Calibrated, error) {
	return c.CalibrateAt(ctx, dataset, scope, FrameSize{}, points)
}

// CalibrateAt is Calibrate for points that were marked on frames of a given size.
func (c *Client) CalibrateAt(
	ctx context.Context, dataset string, scope Scope, size FrameSize, points []CalibrationPoint,
) (Calibrated, error) {
	document, err := json.Marshal(struct {
		Size   FrameSize          `json:"frame_size"`
		Points []CalibrationPoint `json:"points"`
	}{size, points})
	if err != nil {
		return Calibrated{}, err
	}
	return one(ctx, c, pgx.RowToStructByPos[Calibrated], "select * from equivocal.calibrate($1, $2, $3, $4)",
		dataset, json.RawMessage(document), scope.Camera, scope.Video)
}

// CalibrateOverhead gives a camera that looks straight down its scale, such as "12px/cm" or "0.05m/px".
// The size is that of the frames whose pixels are meant, or zero for those of its videos.
func (c *Client) CalibrateOverhead(
	ctx context.Context, dataset string, scope Scope, size FrameSize, scale string,
) (Calibrated, error) {
	return one(ctx, c, pgx.RowToStructByPos[Calibrated], `select * from equivocal.calibrate(
		$1, jsonb_build_object('frame_size', $2::text, 'scale', $3::text), $4, $5)`,
		dataset, size.String(), scale, scope.Camera, scope.Video)
}

const selectCalibrations = `select coalesce(camera, ''), coalesce(video, ''), points, to_jsonb(homography),
	error, held_out_error, point_errors, coalesce(width, 0), coalesce(height, 0) from `

func scanCalibration(row pgx.CollectableRow) (c Calibration, err error) {
	err = row.Scan(&c.Camera, &c.Video, &c.Points, &c.Homography, &c.Error, &c.HeldOutError, &c.PointErrors,
		&c.FrameSize.Width, &c.FrameSize.Height)
	return c, err
}

// Calibrations lists a dataset's ground planes.
func (c *Client) Calibrations(ctx context.Context, dataset string) ([]Calibration, error) {
	return collect(ctx, c, scanCalibration,
		selectCalibrations+"equivocal.calibrations where dataset = $1 order by 1, 2", dataset)
}

// VideoCalibration returns the ground plane that queries use for a video, or nil if it has none.
// It is in the video's own pixels, unless it was made on frames of another shape.
func (c *Client) VideoCalibration(ctx context.Context, dataset, video string) (*Calibration, error) {
	if video == "" { // which would list them all
		return nil, noVideo(dataset, video)
	}
	inForce, err := collect(ctx, c, scanCalibration,
		selectCalibrations+"equivocal.list_calibrations($1, video => $2)", dataset, video)
	if err != nil || len(inForce) == 0 {
		return nil, err
	}
	v, err := c.Video(ctx, dataset, video)
	if err != nil {
		return nil, err
	}
	plane, own := &inForce[0], FrameSize{Width: v.Width, Height: v.Height}
	if stretch, sameShape := plane.FrameSize.To(own); sameShape && own.Known() && plane.FrameSize.Known() {
		plane.Homography, plane.FrameSize = stretch.Plane(plane.Homography), own
		for i := range plane.Points {
			plane.Points[i] = stretch.Survey(plane.Points[i])
		}
	}
	return plane, nil
}

// DropCalibration removes a ground plane.
func (c *Client) DropCalibration(ctx context.Context, dataset string, scope Scope) error {
	return c.exec(ctx, "select equivocal.drop_calibration($1, $2, $3)", dataset, scope.Camera, scope.Video)
}

// Filter chooses videos: for each key, one of the values. The keys are "video", "camera" and those of the metadata.
type Filter map[string][]string

// ChooseVideos lists the videos that pass a filter, by name.
func (c *Client) ChooseVideos(ctx context.Context, dataset string, filter Filter) ([]string, error) {
	return value[[]string](ctx, c, "select equivocal.choose_videos($1, $2)", dataset, filter)
}
