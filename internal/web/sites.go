package web

import (
	"cmp"
	"context"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/paint"
	"equivocal/tracks"
)

const siteSeconds = 60 // of tracks, whose paths show where the roads are

// site is a video's opening, with its zones, and the ground plane in force there.
type site struct {
	Clip        *clip
	Moving      bool
	Calibration *client.Calibration
}

func (s *Server) site(ctx context.Context, r inVideo) (found site, err error) {
	video, err := s.browsing.Video(ctx, r.Dataset, r.Video)
	if err != nil || video.First == nil {
		return found, cmp.Or[error](err, fault.New(fault.NotReady, "video %q has no boxes", r.Video))
	}
	last := min(float64(*video.Last), float64(*video.First)+siteSeconds*cmp.Or(video.FPS, paint.AssumedFPS))
	if found.Clip, err = s.clip(ctx, clipRequest{Dataset: r.Dataset, Video: r.Video, First: *video.First, Last: int32(last)}); err != nil {
		return found, err
	}
	found.Moving = video.Moving
	found.Calibration, err = s.browsing.VideoCalibration(ctx, r.Dataset, video.Name)
	return found, err
}

type zoneRequest struct {
	Dataset string
	Zone    client.Zone
	Origin  *tracks.Place // of the map on which it was drawn, if that came in degrees
}

func (s *Server) setZone(ctx context.Context, r zoneRequest) (nothing, error) {
	if r.Origin != nil { // the zone may serve videos whose metres start elsewhere
		movePoints(r.Zone, func(p client.Point) client.Point { return calibration.InDegrees(*r.Origin, p) })
	}
	return nothing{}, s.browsing.SetZones(ctx, r.Dataset, r.Zone)
}

// putOnGround gives a map's zones in its metres. One that was drawn in pixels has no place there.
func putOnGround(zones []client.Zone, m *tracks.Map) {
	for i := range zones {
		z := &zones[i]
		if z.Size.Known() {
			z.Paths, z.Parts = [][]client.Point{{}}, nil
		}
		movePoints(*z, func(p client.Point) client.Point { return calibration.OnGround(m, p) })
	}
}

func movePoints(z client.Zone, move func(client.Point) client.Point) {
	for _, path := range z.Paths {
		for i := range path {
			path[i] = move(path[i])
		}
	}
}

func (s *Server) dropZone(ctx context.Context, r zoneRequest) (nothing, error) {
	return nothing{}, s.browsing.DropZone(ctx, r.Dataset, r.Zone.Name, r.Zone.Scope)
}

type calibrationRequest struct {
	Dataset string
	Scope   client.Scope
	Size    client.FrameSize
	Points  []client.CalibrationPoint
}

func (s *Server) calibrate(ctx context.Context, r calibrationRequest) (client.Calibrated, error) {
	return s.browsing.CalibrateAt(ctx, r.Dataset, r.Scope, r.Size, r.Points)
}

func (s *Server) dropCalibration(ctx context.Context, r calibrationRequest) (nothing, error) {
	return nothing{}, s.browsing.DropCalibration(ctx, r.Dataset, r.Scope)
}
