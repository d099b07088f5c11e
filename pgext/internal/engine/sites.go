package engine

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/zone"
	"equivocal/tracks"
)

// inScope is the condition on a table's camera and video, with the scope as $2 and $3.
const inScope = "coalesce(camera, '') = $2 and coalesce(video, '') = $3"

// newScope reads the arguments camera and video.
func newScope(camera, video *string) zone.Scope {
	return zone.Scope{Camera: orZero(camera), Video: orZero(video)}
}

// checkScope refuses a camera or video that the dataset does not have.
func (d *dataset) checkScope(scope zone.Scope) error {
	switch {
	case scope.Camera != "" && scope.Video != "":
		return fault.New(fault.BadValue, "give a camera or a video, not both")
	case scope.Video != "":
		return d.checkVideos([]string{scope.Video})
	case scope.Camera != "":
		_, err := d.filter(videoFilter{"camera": {scope.Camera}})
		return err
	}
	return nil
}

// checkInFrame refuses points that cannot be pixels of the scope's videos, where their size is known.
func (d *dataset) checkInFrame(what string, points []calibration.Point, scope zone.Scope) error {
	var width, height int
	err := d.call.QueryRow(`select coalesce(max(width), 0), coalesce(max(height), 0) * (count(width) = count(*))::integer
		from equivocal.videos where dataset = $1 and $2 in ('', camera) and $3 in ('', video)`,
		d.name, scope.Camera, scope.Video).Scan(&width, &height)
	if err != nil || height == 0 {
		return err
	}
	return zone.CheckInFrame(what, points, width, height)
}

// sites gives each video its zones and its ground plane.
func (d *dataset) sites() (predicate.Sites, error) {
	var sites predicate.Sites
	own, err := d.ownSites()
	if err != nil || len(own) == 0 {
		return sites, err
	}
	type setting struct {
		zone.Scope
		moving bool
	}
	indexes := map[setting]int{}
	sites.ByVideo = map[string]int{}
	for row, err := range d.call.Query("select video, coalesce(camera, ''), moving from equivocal.videos where dataset = $1 order by video", d.name) {
		var video string
		var at setting
		if err == nil {
			err = row.Scan(&video, &at.Camera, &at.moving)
		}
		if err != nil {
			return sites, err
		}
		if _, ok := own[zone.Scope{Video: video}]; ok {
			at.Video = video
		}
		index, seen := indexes[at]
		if !seen {
			index, indexes[at] = len(sites.All), len(sites.All)
			sites.All = append(sites.All, inherit(own, at.Scope, at.moving))
		}
		if index > 0 {
			sites.ByVideo[video] = index
		}
	}
	return sites, nil
}

// inherit gives a video its own zones, then its camera's, then the dataset's. The dataset's
// ground plane serves only videos that name no camera, and none serves a camera that moves.
func inherit(own map[zone.Scope]predicate.Site, of zone.Scope, moving bool) (site predicate.Site) {
	scopes := []zone.Scope{{Camera: of.Camera}, {}}
	if of.Video != "" {
		scopes = slices.Insert(scopes, 0, zone.Scope{Video: of.Video})
	}
	named := map[string]bool{}
	for _, scope := range scopes {
		for _, z := range own[scope].Zones {
			if name := tracks.Fold(z.Name); !named[name] {
				named[name], site.Zones = true, append(site.Zones, z)
			}
		}
		if site.Ground == nil && !moving && (scope != zone.Scope{} || of.Camera == "") {
			site.Ground = own[scope].Ground
		}
	}
	return site
}

// ownSites reads what was set for each scope.
func (d *dataset) ownSites() (map[zone.Scope]predicate.Site, error) {
	own := map[zone.Scope]predicate.Site{}
	for row, err := range d.call.Query(`
		select coalesce(camera, ''), coalesce(video, ''), zone, anchor, geometry, null from equivocal.zones where dataset = $1
		union all
		select coalesce(camera, ''), coalesce(video, ''), '', '', null, to_jsonb(homography) from equivocal.calibrations where dataset = $1
		order by 3`, d.name) {
		var (
			scope        zone.Scope
			name, anchor string
			geometry     *zone.Geometry
			plane        *calibration.Homography
		)
		if err == nil {
			err = row.Scan(&scope.Camera, &scope.Video, &name, &anchor, &geometry, &plane)
		}
		if err != nil {
			return nil, err
		}
		site := own[scope]
		if geometry == nil {
			site.Ground = plane
		} else {
			z, err := zone.New(name, predicate.Anchor(anchor), *geometry)
			if err != nil {
				return nil, err
			}
			site.Zones = append(site.Zones, z)
		}
		own[scope] = site
	}
	return own, nil
}

// siteBytes is roughly the memory that sites take.
func siteBytes(sites *predicate.Sites) int64 {
	const perVideo, perPoint = 64, 16
	bytes := perVideo * len(sites.ByVideo)
	for _, site := range sites.All {
		for _, z := range site.Zones {
			bytes += perPoint * len(slices.Concat(z.Paths...))
		}
	}
	return int64(bytes)
}
