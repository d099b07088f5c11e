// Package zone reads, checks and writes zones and lines as GeoJSON whose coordinates are pixels.
package zone

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/tracks"
)

// Scope is the videos that a zone or a calibration belongs to: those of a camera, one video, or with neither, the dataset.
type Scope struct {
	Camera string `json:"camera,omitempty"`
	Video  string `json:"video,omitempty"`
}

func (s Scope) String() string {
	switch {
	case s.Video != "":
		return fmt.Sprintf("video %q", s.Video)
	case s.Camera != "":
		return fmt.Sprintf("camera %q", s.Camera)
	}
	return "the dataset"
}

// Zone is a polygon or a line, and the videos that it belongs to.
type Zone struct {
	predicate.Zone
	Scope
	// Size is that of the frames on which it was drawn. By default it is that of the scope's videos.
	Size calibration.FrameSize `json:"frame_size,omitzero"`
}

// Geometry is a GeoJSON Polygon, LineString, MultiPolygon or MultiLineString.
type Geometry struct {
	Type        string          `json:"type"`
	Coordinates json.RawMessage `json:"coordinates,omitempty"`
}

// object is a GeoJSON FeatureCollection or Feature.
type object struct {
	Type       string      `json:"type"`
	Features   []object    `json:"features,omitzero"`
	Properties *properties `json:"properties,omitempty"`
	Geometry   *Geometry   `json:"geometry,omitempty"`
}

type properties struct {
	Name   label `json:"name"`
	Anchor label `json:"anchor,omitempty"`
	Camera label `json:"camera,omitempty"`
	Video  label `json:"video,omitempty"`

	Size calibration.FrameSize `json:"frame_size,omitzero"`
}

// label is text that may be written as a number, as cameras often are.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		*l = label(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

// Parse reads and checks a FeatureCollection or one Feature. Each has the property name, and may have
// frame_size, and anchor, and camera or video, which replace the given defaults.
func Parse(data []byte, anchor predicate.Anchor, scope Scope) ([]Zone, error) {
	const expected = "give a Feature or a FeatureCollection of polygons and lines, each with a name in its properties"
	var root object
	if err := json.Unmarshal(data, &root); err != nil {
		return nil, fault.New(fault.Malformed, "cannot read the GeoJSON: %v", err).WithHint(expected)
	}
	features := root.Features
	if root.Type == "Feature" {
		features = []object{root}
	}
	if len(features) == 0 {
		return nil, fault.New(fault.BadValue, "the GeoJSON has no features").WithHint(expected)
	}
	var zones []Zone
	type place struct {
		Scope
		name string
	}
	seen := map[place]bool{}
	for i, feature := range features {
		if feature.Properties == nil || feature.Properties.Name == "" || feature.Geometry == nil {
			return nil, fault.New(fault.BadValue, "feature %d lacks a name or a geometry", i+1).WithHint(expected)
		}
		p := feature.Properties
		z, err := asWritten(string(p.Name), cmp.Or(predicate.Anchor(p.Anchor), anchor), *feature.Geometry)
		if err != nil {
			return nil, err
		}
		if err := Check(&z); err != nil {
			return nil, err
		}
		at := place{cmp.Or(Scope{string(p.Camera), string(p.Video)}, scope), tracks.Fold(z.Name)}
		if seen[at] {
			return nil, fault.New(fault.Duplicate, "two features are named %q", z.Name).
				WithHint("rename one, or make them one MultiPolygon")
		}
		seen[at], zones = true, append(zones, Zone{z, at.Scope, p.Size})
	}
	return zones, nil
}

// New makes a zone from its geometry. An empty anchor is left for its camera to settle.
func New(name string, anchor predicate.Anchor, geometry Geometry) (predicate.Zone, error) {
	z, err := asWritten(name, anchor, geometry)
	if err != nil {
		return z, err
	}
	z.Parts = partsOf(&z)
	return z, nil
}

// asWritten takes the geometry's word for which rings are holes.
func asWritten(name string, anchor predicate.Anchor, geometry Geometry) (predicate.Zone, error) {
	z := predicate.Zone{Name: name, Line: strings.HasSuffix(geometry.Type, "LineString")}
	switch strings.ToLower(string(anchor)) {
	case "":
	case string(predicate.Bottom):
		z.Anchor = predicate.Bottom
	case "center", string(predicate.Centre):
		z.Anchor = predicate.Centre
	default:
		return z, fault.NotFound("anchor", string(anchor), []string{string(predicate.Bottom), string(predicate.Centre)})
	}
	paths, parts, err := geometry.paths()
	if err != nil {
		return z, fault.New(fault.BadValue, "zone %q: %v", name, err).
			WithHint("give a polygon or a line, with points in pixels, as in [[10, 20], [90, 20], [50, 80]]")
	}
	z.Parts = parts
	for _, path := range paths {
		var points []calibration.Point
		for _, position := range path {
			if len(position) < 2 || position[0] == nil || position[1] == nil {
				return z, fault.New(fault.BadValue, "zone %q has a point without both x and y", name)
			}
			points = append(points, calibration.Point{X: *position[0], Y: *position[1]})
		}
		points = slices.Compact(points)
		if last := len(points) - 1; !z.Line && last > 0 && points[0] == points[last] {
			points = points[:last]
		}
		z.Paths = append(z.Paths, points)
	}
	return z, nil
}

type path [][]*float64

func (g Geometry) paths() (paths []path, parts []int, err error) {
	switch g.Type {
	case "LineString":
		paths = make([]path, 1)
		err = json.Unmarshal(g.Coordinates, &paths[0])
	case "Polygon", "MultiLineString":
		err = json.Unmarshal(g.Coordinates, &paths)
	case "MultiPolygon":
		var polygons [][]path
		err = json.Unmarshal(g.Coordinates, &polygons)
		for _, rings := range polygons {
			if len(paths) > 0 && len(rings) > 0 {
				parts = append(parts, len(paths))
			}
			paths = append(paths, rings...)
		}
	default:
		return nil, nil, fmt.Errorf("a %q is neither a polygon nor a line", g.Type)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("its coordinates are not those of a %s", g.Type)
	}
	return paths, parts, nil
}

// GeometryOf is the inverse of New. It fails on a coordinate that is not finite.
func GeometryOf(z *predicate.Zone) (g Geometry, err error) {
	paths := make([][][2]float64, len(z.Paths))
	for i, points := range z.Paths {
		for _, p := range points {
			paths[i] = append(paths[i], [2]float64{p.X, p.Y})
		}
		if !z.Line && len(points) > 0 {
			paths[i] = append(paths[i], paths[i][0])
		}
	}
	switch {
	case z.Line && len(paths) == 1:
		g.Type = "LineString"
		g.Coordinates, err = json.Marshal(paths[0])
	case z.Line:
		g.Type = "MultiLineString"
		g.Coordinates, err = json.Marshal(paths)
	default:
		g.Type = "Polygon"
		g.Coordinates, err = json.Marshal(paths)
		if parts := partsOf(z); len(parts) > 0 {
			var polygons [][][][2]float64
			from := 0
			for _, to := range slices.Concat(parts, []int{len(paths)}) {
				polygons, from = append(polygons, paths[from:to]), to
			}
			g.Type = "MultiPolygon"
			g.Coordinates, err = json.Marshal(polygons)
		}
	}
	if err != nil {
		return g, outOfRange(z)
	}
	return g, nil
}

// Marshal writes zones as a FeatureCollection that Parse reads back.
func Marshal(zones []Zone) (json.RawMessage, error) {
	collection := object{Type: "FeatureCollection", Features: []object{}}
	for _, z := range zones {
		geometry, err := GeometryOf(&z.Zone)
		if err != nil {
			return nil, err
		}
		collection.Features = append(collection.Features, object{
			Type: "Feature", Geometry: &geometry,
			Properties: &properties{label(z.Name), label(z.Anchor), label(z.Camera), label(z.Video), z.Size},
		})
	}
	return json.Marshal(collection)
}
