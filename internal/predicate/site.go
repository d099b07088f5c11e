package predicate

import (
	"fmt"
	"strconv"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Anchor is the point of a box that is tested against a zone or line.
type Anchor string

// The anchors.
const (
	Centre Anchor = "centre"
	Bottom Anchor = "bottom" // the bottom centre, where an object stands on the ground
)

// MaxZonePoints is the most points that a zone or line may have.
const MaxZonePoints = 1000

// Zone is a polygon or a finite, directed line, in pixels.
type Zone struct {
	Name   string `json:"name"`
	Line   bool   `json:"line,omitempty"`
	Anchor Anchor `json:"anchor"`
	// Paths are a line's pieces, or a polygon's rings: each part's outline, followed by its holes.
	Paths [][]calibration.Point `json:"paths"`
	// Parts has the index in Paths of each outline after the first. The polygon is the union of its parts.
	Parts []int `json:"parts,omitempty"`
}

// Site is what belongs to the place that a video shows.
type Site struct {
	Zones  []Zone                  `json:"zones,omitempty"`
	Ground *calibration.Homography `json:"ground,omitempty"`
	// Overhead says that the camera looks straight down, so that an object stands under the centre of its box.
	Overhead bool `json:"overhead,omitempty"`
	// Mirrored says that Ground turns the calibration's Y round, as calibration.Calibration explains.
	Mirrored bool `json:"mirrored,omitempty"`
	// Map says that the picture is the ground itself, as tracks.Map describes.
	Map bool `json:"map,omitempty"`
	// Size is that of the frames whose pixels these are, if it is known.
	Size calibration.FrameSize `json:"size,omitzero"`
	// Misfits says why a zone, by its name, or the ground plane, under "", could not be scaled to that size.
	Misfits map[string]string `json:"misfits,omitempty"`
}

// Zone finds a zone or line by a name in any letter case, or returns nil.
func (s *Site) Zone(name string) *Zone {
	for i := range s.Zones {
		if tracks.SameName(s.Zones[i].Name, name) {
			return &s.Zones[i]
		}
	}
	return nil
}

// only keeps the named zones and, if asked, the calibration.
func (s *Site) only(zones []string, ground bool) (part Site) {
	for _, name := range zones {
		if zone := s.Zone(name); zone != nil && part.Zone(name) == nil {
			part.Zones = append(part.Zones, *zone)
			part.NoteMisfit(zone.Name, s.Misfits[zone.Name])
		}
	}
	if ground {
		part.Ground, part.Overhead, part.Mirrored, part.Map = s.Ground, s.Overhead, s.Mirrored, s.Map
		part.NoteMisfit("", s.Misfits[""])
	}
	if !part.empty() {
		part.Size = s.Size
	}
	return part
}

func (s *Site) empty() bool { return s.offers() == 0 && s.Zones == nil }

// offers returns what the site adds to what its videos offer by themselves.
func (s *Site) offers() Need {
	if s.Ground != nil && s.Overhead {
		return Metres | Calibration | OwnScale
	}
	if s.Ground != nil || s.Map {
		return Metres | Calibration
	}
	return 0
}

// onGround places a pixel, in a site that offers Calibration.
func (s *Site) onGround(pixel calibration.Point) calibration.Point {
	if s.Ground == nil {
		return calibration.Point{X: pixel.X, Y: -pixel.Y}
	}
	return s.Ground.Ground(pixel)
}

// NoteMisfit adds to Misfits, unless there is no reason.
func (s *Site) NoteMisfit(zone, reason string) {
	if reason == "" {
		return
	}
	if s.Misfits == nil {
		s.Misfits = map[string]string{}
	}
	s.Misfits[zone] = reason
}

// checkFit refuses a test that reads a misfit.
func (s *Site) checkFit(t *Test, segment *scene.Segment) error {
	if s.Misfits == nil {
		return nil
	}
	if zone := s.Zone(t.Zone()); zone != nil && s.Misfits[zone.Name] != "" {
		return s.refuseMisfit(zone.Name, segment)
	}
	if t.Calibrated() && s.Misfits[""] != "" {
		return s.refuseMisfit("", segment)
	}
	return nil
}

func (s *Site) refuseMisfit(zone string, segment *scene.Segment) error {
	what := "the calibration"
	if zone != "" {
		what = fmt.Sprintf("zone %q", zone)
	}
	video := strconv.Quote(segment.Video())
	if s.Size.Known() {
		video += ", which is " + s.Size.String()
	}
	return fault.New(fault.NotReady, "%s does not fit video %s: %s", what, video, s.Misfits[zone]).
		WithHint("give the video one of its own with %s%s, or do so for its camera; "+
			"if its size is wrong or unknown, set it again with %s",
			hint.Either("video => ", "--video "), hint.Name(segment.Video()), hint.Either(`its "frame_size"`, "--size"))
}
