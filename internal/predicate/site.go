package predicate

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/calibration"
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

// Sites gives each video of a dataset its site.
type Sites struct {
	All []Site `json:"all,omitempty"`
	// ByVideo indexes All. Videos that it does not name have the first.
	ByVideo map[string]int `json:"by_video,omitempty"`
}

var nowhere Site

// Of returns a video's site.
func (s *Sites) Of(video string) *Site {
	if len(s.All) == 0 {
		return &nowhere
	}
	return &s.All[s.ByVideo[video]]
}

// Names lists the names of all lines, or of all polygons.
func (s *Sites) Names(lines bool) []string {
	var names []string
	for _, site := range s.All {
		for _, zone := range site.Zones {
			if zone.Line == lines {
				names = append(names, zone.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.CompactFunc(names, tracks.SameName)
}

// Only keeps the named zones and, if asked, the calibrations.
func (s *Sites) Only(zones []string, calibration bool) Sites {
	var kept Sites
	used := false
	for _, site := range s.All {
		var part Site
		for _, name := range zones {
			if zone := site.Zone(name); zone != nil && part.Zone(name) == nil {
				part.Zones = append(part.Zones, *zone)
			}
		}
		if calibration {
			part.Ground = site.Ground
		}
		kept.All, used = append(kept.All, part), used || part.Ground != nil || part.Zones != nil
	}
	if !used {
		return Sites{}
	}
	kept.ByVideo = s.ByVideo
	return kept
}

// Check refuses sites that came from outside in a state that could not be used.
func (s *Sites) Check() error {
	for video, index := range s.ByVideo {
		if index < 0 || index >= len(s.All) {
			return fault.New(fault.Malformed, "video %q has no site", video)
		}
	}
	for _, site := range s.All {
		for _, zone := range site.Zones {
			if len(slices.Concat(zone.Paths...)) > MaxZonePoints {
				return fault.New(fault.OverLimit, "zone %q has more than %d points", zone.Name, MaxZonePoints)
			}
			if err := zone.CheckParts(); err != nil {
				return err
			}
		}
	}
	return nil
}
