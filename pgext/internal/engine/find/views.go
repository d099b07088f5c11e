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
	var values, object pgcall.Values
	for i := range video.Objects {
		o := &video.Objects[i]
		object = object[:0].Text(o.ID)
		if class := o.Property(tracks.Class); class != "" {
			object = object.Text(class)
		} else {
			object = object.Null()
		}
		numbersAt, err := numbersAsJSON(o)
		if err != nil {
			return err
		}
		for row, frame := range o.Frames {
			values = append(values[:0].Int4(frame), object...).
				Float8(o.X1[row]).Float8(o.Y1[row]).Float8(o.X2[row]).Float8(o.Y2[row]).JSON(numbersAt(row))
			if err := c.ReturnValues(values); err != nil {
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
	return returnStatements(c, []scene.Kind{scene.Attribute}, func(s scene.Statement, ids pgcall.Values) pgcall.Values {
		return ids.Text(s.Key).Text(s.Value)
	})
}

// SegmentRelationships is segment_relationships.
func SegmentRelationships(c *pgcall.Call) error {
	kinds := []scene.Kind{scene.Relationship, scene.Defined}
	return returnStatements(c, kinds, func(s scene.Statement, ids pgcall.Values) pgcall.Values {
		for range 3 - len(s.Objects) {
			ids = ids.Null()
		}
		return append(pgcall.Values{}.Text(s.Key), ids...).Bool(s.Kind == scene.Defined)
	})
}

// returnStatements gives a row for each frame in which a statement of the call's scene holds: the frame, then its columns.
func returnStatements(
	c *pgcall.Call, kinds []scene.Kind, columnsOf func(s scene.Statement, ids pgcall.Values) pgcall.Values,
) error {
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
		var ids, row pgcall.Values
		for _, object := range statement.Objects {
			ids = ids.Text(opened.ID(object))
		}
		columns := columnsOf(statement, ids)
		for first, last := range statement.Frames.Runs() {
			for frame := first; frame <= last; frame++ {
				row = append(row[:0].Int4(int32(opened.Origin+frame)), columns...)
				if err := c.ReturnValues(row); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
