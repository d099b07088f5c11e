package web

import (
	"cmp"
	"context"

	"equivocal/client"
	"equivocal/fault"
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
	last := min(float64(*video.Last), float64(*video.First)+siteSeconds*cmp.Or(video.FPS, assumedFPS))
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
}

func (s *Server) setZone(ctx context.Context, r zoneRequest) (nothing, error) {
	return nothing{}, s.browsing.SetZones(ctx, r.Dataset, r.Zone)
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
