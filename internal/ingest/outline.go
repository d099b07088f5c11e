package ingest

import (
	"math"

	"equivocal/fault"
)

// A polygon, a rotated box and a set of keypoints are each stored as the upright box around them.

// surround grows a box to hold a point. The box starts empty.
func (box *Box) surround(x, y float64) {
	box.X1, box.Y1, box.X2, box.Y2 = min(box.X1, x), min(box.Y1, y), max(box.X2, x), max(box.Y2, y)
}

func (box *Box) startEmpty() {
	box.Point, box.X1, box.Y1, box.X2, box.Y2 = false, math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
}

// readOutline reads corners from pairs of columns, or from one cell.
func (g *geometry) readOutline(box *Box, cells []string, l *Layout) error {
	box.startEmpty()
	if len(g.columns) == 1 {
		return readOutlineCell(box, cells[g.columns[0]], l.header[g.columns[0]])
	}
	for i := 0; i < len(g.columns); i += 2 {
		x, err := l.decimal.Float(cells[g.columns[i]], l.header[g.columns[i]])
		if err != nil {
			return err
		}
		y, err := l.decimal.Float(cells[g.columns[i+1]], l.header[g.columns[i+1]])
		if err != nil {
			return err
		}
		box.surround(x, y)
	}
	return nil
}

// readOutlineCell takes x and y in turn, unless keys such as x3 say which a number is.
func readOutlineCell(box *Box, cell, what string) error {
	const fewestCorners = 3
	var counts [2]int
	next := 0
	for item := range listItems(cell) {
		if item[0] == 'x' || item[0] == 'y' {
			next = int(item[0] - 'x')
			continue
		}
		value, err := DecimalPoint.Float(item, what)
		if err != nil {
			return err
		}
		if next == 0 {
			box.X1, box.X2 = min(box.X1, value), max(box.X2, value)
		} else {
			box.Y1, box.Y2 = min(box.Y1, value), max(box.Y2, value)
		}
		counts[next]++
		next = 1 - next
	}
	if counts[0] != counts[1] || counts[0] < fewestCorners {
		return fault.New(fault.Malformed, "%s is %.60q, which is not the corners of a polygon", what, cell)
	}
	return nil
}

// readRotatedCell reads a centre, a width, a height and an angle in radians.
func readRotatedCell(box *Box, cell, what string) error {
	var v [5]float64
	n := 0
	for item := range listItems(cell) {
		value, err := DecimalPoint.Float(item, what)
		if err != nil {
			return err
		}
		v[min(n, len(v)-1)], n = value, n+1
	}
	if n != len(v) {
		return fault.New(fault.Malformed, "%s is %.60q, which is not five numbers", what, cell)
	}
	sin, cos := math.Sincos(v[4])
	sin, cos = math.Abs(sin), math.Abs(cos)
	box.Place(Centre, [4]float64{v[0], v[1], v[2]*cos + v[3]*sin, v[2]*sin + v[3]*cos})
	return nil
}
