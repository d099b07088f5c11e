package dataset

import (
	"equivocal/internal/calibration"
	"equivocal/internal/zone"
	"equivocal/tracks"
)

// View is what decides which zones and calibration are in force for a video, or for a camera's videos.
type View struct {
	zone.Scope
	Moving bool
	// Map says that there is no picture. Origin is then that of its metres, if they came from degrees.
	Map    bool
	Origin tracks.Place
	Size   calibration.FrameSize
}

// ZoneScopes lists whose zones apply: the video's own, then its camera's, then the dataset's. The first of a name wins.
func (v View) ZoneScopes() []zone.Scope {
	var scopes []zone.Scope
	if v.Video != "" {
		scopes = append(scopes, zone.Scope{Video: v.Video})
	}
	if v.Camera != "" {
		scopes = append(scopes, zone.Scope{Camera: v.Camera})
	}
	return append(scopes, zone.Scope{})
}

// CalibrationScopes is the same for ground planes. The dataset's serves only
// videos that name no camera, and none serves a map or a camera that moves.
func (v View) CalibrationScopes() []zone.Scope {
	scopes := v.ZoneScopes()
	switch {
	case v.Moving || v.Map:
		return nil
	case v.Camera != "":
		return scopes[:len(scopes)-1]
	}
	return scopes
}
