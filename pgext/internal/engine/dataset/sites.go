package dataset

import (
	"cmp"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/zone"
	"equivocal/tracks"
)

// ownSites has what was set for each scope.
type ownSites map[zone.Scope]predicate.Site

// readSites gives each video its zones and its ground plane.
func (d *Dataset) readSites() (predicate.Sites, error) {
	var sites predicate.Sites
	own, err := d.readOwnSites()
	if err != nil || len(own) == 0 {
		return sites, err
	}
	indexes := map[View]int{}
	sites.ByVideo = map[string]int{}
	for row := range d.Call.Query(
		"select video, coalesce(camera, ''), moving from equivocal.videos where dataset = $1 order by video", d.Name) {
		var video string
		var view View
		if err := row.Scan(&video, &view.Camera, &view.Moving); err != nil {
			return sites, err
		}
		if _, ok := own[zone.Scope{Video: video}]; ok {
			view.Video = video
		}
		index, seen := indexes[view]
		if !seen {
			index, indexes[view] = len(sites.All), len(sites.All)
			sites.All = append(sites.All, own.inForce(view))
		}
		if index > 0 {
			sites.ByVideo[video] = index
		}
	}
	return sites, nil
}

func (own ownSites) inForce(view View) (site predicate.Site) {
	named := map[string]bool{}
	for _, scope := range view.ZoneScopes() {
		for _, z := range own[scope].Zones {
			if name := tracks.Fold(z.Name); !named[name] {
				named[name], site.Zones = true, append(site.Zones, z)
			}
		}
	}
	for _, scope := range view.CalibrationScopes() {
		site.Ground = cmp.Or(site.Ground, own[scope].Ground)
	}
	return site
}

func (d *Dataset) readOwnSites() (ownSites, error) {
	own := ownSites{}
	for row := range d.Call.Query(`
		select coalesce(camera, ''), coalesce(video, ''), zone, anchor, geometry, null
		from equivocal.zones where dataset = $1
		union all
		select coalesce(camera, ''), coalesce(video, ''), '', '', null, to_jsonb(homography)
		from equivocal.calibrations where dataset = $1
		order by 3`, d.Name) {
		var (
			scope        zone.Scope
			name, anchor string
			geometry     *zone.Geometry
			plane        *calibration.Homography
		)
		if err := row.Scan(&scope.Camera, &scope.Video, &name, &anchor, &geometry, &plane); err != nil {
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
			for _, path := range z.Paths {
				bytes += perPoint * len(path)
			}
		}
	}
	return int64(bytes)
}
