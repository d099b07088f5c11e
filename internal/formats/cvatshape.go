package formats

import (
	"cmp"
	"encoding/xml"
	"math"
	"strings"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// cvatShape is a track's shape in one frame.
type cvatShape struct {
	Fields     xmlFields
	Attributes []tracks.Attribute
}

type xmlFields []xml.Attr

func (fields xmlFields) text(name string) string {
	for _, field := range fields {
		if field.Name.Local == name {
			return strings.TrimSpace(field.Value)
		}
	}
	return ""
}

// keyframe returns the upright box around a shape, or false for a kind of shape that has none.
func (s *cvatShape) keyframe(kind string) (key keyframe, ok bool, err error) {
	parse := func(text, what string) float64 {
		value, failure := ingest.DecimalPoint.Float(strings.TrimSpace(text), what)
		err = cmp.Or(err, failure)
		return value
	}
	field := func(name string) float64 { return parse(s.Fields.text(name), name) }
	degrees := parse(cmp.Or(s.Fields.text("rotation"), "0"), "rotation")
	switch kind {
	case "box":
		key.Place(ingest.Corners, [4]float64{field("xtl"), field("ytl"), field("xbr"), field("ybr")})
		turnAboutCentre(&key.Box, degrees)
	case "ellipse":
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		rx, ry := field("rx"), field("ry")
		width, height := 2*math.Hypot(rx*cos, ry*sin), 2*math.Hypot(rx*sin, ry*cos)
		key.Place(ingest.Centre, [4]float64{field("cx"), field("cy"), width, height})
	case "mask":
		key.Place(ingest.Corner, [4]float64{field("left"), field("top"), field("width"), field("height")})
	case "polygon", "polyline", "points":
		key.X1, key.Y1, key.X2, key.Y2, key.Point = math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1), kind != "polygon"
		for point := range strings.SplitSeq(s.Fields.text("points"), ";") {
			first, second, _ := strings.Cut(point, ",")
			x, y := parse(first, "a point's x"), parse(second, "a point's y")
			key.X1, key.Y1, key.X2, key.Y2 = min(key.X1, x), min(key.Y1, y), max(key.X2, x), max(key.Y2, y)
		}
	default:
		return key, false, nil
	}
	frame, failure := ingest.DecimalPoint.Frame(s.Fields.text("frame"))
	key.Frame, key.outside = frame, s.Fields.text("outside") == "1"
	key.Attributes = make([]tracks.Attribute, 0, len(s.Attributes)+2) // with room for the class
	key.Attributes = append(key.Attributes, tracks.Attribute{Key: "occluded", Value: s.Fields.text("occluded")})
	for _, attribute := range s.Attributes {
		if value := strings.TrimSpace(attribute.Value); value != "__undefined__" {
			key.Attributes = append(key.Attributes, freeAttribute(attribute.Key, value))
		}
	}
	return key, true, cmp.Or(err, failure)
}
