package predicate

import (
	"encoding/json"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Sites gives each video of a dataset its site.
type Sites struct {
	All []Site `json:"all,omitempty"`
	// ByVideo indexes All. Videos that it does not name have the first.
	ByVideo map[string]int `json:"by_video,omitempty"`
	// Videos stands in for ByVideo in sites that may outlast the dataset as it is. Those that it lacks are refused.
	Videos *VideoList `json:"videos,omitempty"`
}

var nowhere Site

// Of returns a video's site.
func (s *Sites) Of(video string) *Site {
	site, _ := s.lookUp(video)
	return site
}

func (s *Sites) lookUp(video string) (site *Site, known bool) {
	switch {
	case len(s.All) == 0:
		return &nowhere, true
	case s.Videos == nil:
		return &s.All[s.ByVideo[video]], true
	}
	index, known := s.Videos.Indexes[video]
	if !known {
		return &nowhere, false
	}
	return &s.All[index], true
}

// Offered returns what a segment's video offers with its site. It refuses a video that the sites were not made for.
func Offered(s *Sites, segment *scene.Segment) (Need, error) {
	has := Has(segment)
	if len(s.All) == 0 {
		return has, nil
	}
	site, known := s.lookUp(segment.Video())
	size := calibration.FrameSize{Width: segment.Width, Height: segment.Height}
	if !known || size.Known() && site.Size.Known() && size != site.Size {
		return 0, BoundWithout(segment.Video())
	}
	if len(site.Misfits) > 0 {
		return 0, site.refuseMisfit(slices.Sorted(maps.Keys(site.Misfits))[0], segment)
	}
	return has | site.offers(), nil
}

// BoundWithout refuses a video that is new or has changed since a query was bound.
func BoundWithout(video string) error {
	return fault.New(fault.NotReady,
		"the query was bound without video %q as it is now, and so without its zones and calibration", video).
		WithHint("bind it again with %s",
			hint.Either("equivocal.query_sql, or call equivocal.bind in place of its result", "equivocal sql"))
}

// HasZones reports whether any video has a zone or a line. The sites may be nil.
func (s *Sites) HasZones() bool {
	return s != nil && slices.ContainsFunc(s.All, func(site Site) bool { return len(site.Zones) > 0 })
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
func (s *Sites) Only(zones []string, ground bool) Sites {
	kept := Sites{ByVideo: s.ByVideo}
	used := false
	for i := range s.All {
		part := s.All[i].only(zones, ground)
		kept.All, used = append(kept.All, part), used || !part.empty()
	}
	if !used {
		return Sites{}
	}
	return kept
}

// Distinct returns the sites with equal ones joined, and where each of All is among those.
func (s *Sites) Distinct() (distinct []Site, places []int, err error) {
	if len(s.All) == 0 {
		return []Site{{}}, []int{0}, nil
	}
	byText := map[string]int{}
	for _, site := range s.All {
		text, err := json.Marshal(site)
		if err != nil {
			return nil, nil, err
		}
		if _, seen := byText[string(text)]; !seen {
			byText[string(text)], distinct = len(distinct), append(distinct, site)
		}
		places = append(places, byText[string(text)])
	}
	return distinct, places, nil
}

// Check refuses sites that came from outside in a state that could not be used.
func (s *Sites) Check() error {
	indexes := s.ByVideo
	if s.Videos != nil {
		indexes = s.Videos.Indexes
	}
	for video, index := range indexes {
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
