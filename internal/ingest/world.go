package ingest

import (
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/tracks"
)

// Numbers that a table may have for an object's place on the Earth.
const (
	latitude  = "latitude"
	longitude = "longitude"
)

// placeInWorld checks what a table says of the world, and turns degrees into metres.
func (c *Collector) placeInWorld(video *tracks.Video, source *Source) error {
	if video.Camera == "" {
		video.Camera = sharedProperty(video, "camera")
	}
	if !hasNumber(video, tracks.GroundX) && placesDiffer(video) {
		if err := fromDegrees(video); err != nil {
			return err
		}
		c.Report.Assume("latitude and longitude are each object's own, and give metres")
	}
	for i := range video.Objects {
		o := &video.Objects[i]
		if o.Number(tracks.GroundX) == nil {
			continue
		}
		if o.Number(tracks.GroundY) == nil {
			return fault.New(fault.BadValue, "object %q has %s but no %s", o.ID, tracks.GroundX, tracks.GroundY)
		}
	}
	for _, rule := range source.headingRules(video) {
		rule.apply(video)
	}
	return nil
}

// sharedProperty returns the value that every object has for a key, or "".
func sharedProperty(video *tracks.Video, key string) (value string) {
	for _, o := range video.Objects {
		at := slices.IndexFunc(o.Properties, func(p tracks.Attribute) bool { return strings.EqualFold(p.Key, key) })
		if at < 0 || value != "" && o.Properties[at].Value != value {
			return ""
		}
		value = o.Properties[at].Value
	}
	return value
}

func hasNumber(video *tracks.Video, name string) bool {
	return slices.ContainsFunc(video.Objects, func(o tracks.Object) bool { return o.Number(name) != nil })
}

// placesDiffer reports whether two objects are ever at different latitudes at once. If not, the column is the camera's.
func placesDiffer(video *tracks.Video) bool {
	seen := map[int32]float64{}
	for _, o := range video.Objects {
		for row, degrees := range o.Number(latitude) {
			if other, ok := seen[o.Frames[row]]; ok && math.Abs(other-degrees) > 0 {
				return hasNumber(video, longitude)
			}
			seen[o.Frames[row]] = degrees
		}
	}
	return false
}

func fromDegrees(video *tracks.Video) error {
	var origin *calibration.Place
	for i := range video.Objects {
		o := &video.Objects[i]
		latitudes, longitudes := o.Number(latitude), o.Number(longitude)
		for row := range min(len(latitudes), len(longitudes)) {
			place := calibration.Place{Latitude: latitudes[row], Longitude: longitudes[row]}
			if math.IsNaN(place.Latitude + place.Longitude) {
				continue
			}
			if !place.Valid() {
				return fault.New(fault.BadValue, "object %q has the latitude %v and longitude %v", o.ID, place.Latitude, place.Longitude).WithHint("give degrees")
			}
			if origin == nil {
				origin = &place
			}
			at := place.From(*origin)
			numberColumn(o, tracks.GroundX)[row], numberColumn(o, tracks.GroundY)[row] = calibration.Round(at.X), calibration.Round(at.Y)
		}
	}
	return nil
}
