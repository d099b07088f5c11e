package find

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"equivocal/internal/scene"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// SegmentObjects is segment_objects.
func SegmentObjects(c *pgcall.Call) error {
	var packed, boxes []byte
	if err := c.Args(&packed, &boxes); err != nil {
		return err
	}
	opened, err := scene.Open(packed, boxes)
	if err != nil {
		return err
	}
	video, err := scene.Join([]*scene.Segment{opened})
	if err != nil {
		return err
	}
	for i := range video.Objects {
		o := &video.Objects[i]
		class := o.Property(tracks.Class)
		numbersAt, err := numbersAsJSON(o)
		if err != nil {
			return err
		}
		for row, frame := range o.Frames {
			cells := c.Cells()
			cells.Int(frame)
			cells.Text(o.ID)
			cells.TextOrNull(class)
			for _, corner := range [...]float64{o.X1[row], o.Y1[row], o.X2[row], o.Y2[row]} {
				cells.Float(corner)
			}
			cells.JSON(numbersAt(row))
			if err := cells.End(); err != nil {
				return err
			}
		}
	}
	return nil
}

// numbersAsJSON spells the known numbers of a row, or gives nil if there are none. It is asked for each row in turn,
// and a result lasts until the next. Marshalling a map for each box took half of the view's time.
func numbersAsJSON(o *tracks.Object) (at func(row int) []byte, err error) {
	keys := make([][]byte, len(o.Numbers))
	for i, column := range o.Numbers {
		if keys[i], err = json.Marshal(column.Name); err != nil {
			return nil, err
		}
	}
	var text []byte
	return func(row int) []byte {
		changes := func(column tracks.Numbers) bool { return column.Values[row] != column.Values[row-1] }
		if row > 0 && len(text) > 0 && !slices.ContainsFunc(o.Numbers, changes) {
			return text
		}
		text = text[:0]
		for i, column := range o.Numbers {
			if value := column.Values[row]; !math.IsNaN(value) && !math.IsInf(value, 0) {
				text = strconv.AppendFloat(append(append(append(text, ','), keys[i]...), ':'), value, 'g', -1, 64)
			}
		}
		if len(text) == 0 {
			return nil
		}
		text[0] = '{'
		text = append(text, '}')
		return text
	}, nil
}

// SegmentAttributes is segment_attributes.
func SegmentAttributes(c *pgcall.Call) error {
	kinds := []scene.Kind{scene.Attribute}
	return eachStatement(c, kinds, func(frame int32, s *scene.Statement, ids []string) error {
		cells := c.Cells()
		cells.Int(frame)
		cells.Text(ids[0])
		cells.Text(s.Key)
		cells.Text(s.Value)
		return cells.End()
	})
}

// SegmentRelationships is segment_relationships.
func SegmentRelationships(c *pgcall.Call) error {
	kinds := []scene.Kind{scene.Relationship, scene.Defined}
	return eachStatement(c, kinds, func(frame int32, s *scene.Statement, ids []string) error {
		cells := c.Cells()
		cells.Int(frame)
		cells.Text(s.Key)
		for _, id := range ids {
			cells.Text(id)
		}
		for range 3 - len(ids) {
			cells.TextOrNull("")
		}
		cells.Bool(s.Kind == scene.Defined)
		return cells.End()
	})
}

// eachStatement visits what the call's scene states, once for each frame in which it holds.
func eachStatement(c *pgcall.Call, kinds []scene.Kind, visit func(int32, *scene.Statement, []string) error) error {
	var packed []byte
	if err := c.Args(&packed); err != nil {
		return err
	}
	opened, err := scene.Open(packed, nil)
	if err != nil {
		return err
	}
	for statement := range opened.Statements() {
		if !slices.Contains(kinds, statement.Kind) {
			continue
		}
		ids := make([]string, len(statement.Objects))
		for i, object := range statement.Objects {
			ids[i] = opened.ID(object)
		}
		for first, last := range statement.Frames.Runs() {
			for frame := first; frame <= last; frame++ {
				if err := visit(int32(opened.Origin+frame), &statement, ids); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
