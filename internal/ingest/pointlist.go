package ingest

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"equivocal/fault"
)

// pointList is a column that has all of a box's keypoints in one cell: x, y and perhaps a score for each in turn,
// or each under the key x, y or such as visible.
type pointList struct {
	column, count int
	stride        int // numbers for each point, where they have no keys
	name          string
}

// cocoKeypoints are those of a person in COCO, and so in most pose estimators.
var cocoKeypoints = strings.Fields("nose left_eye right_eye left_ear right_ear left_shoulder right_shoulder " +
	"left_elbow right_elbow left_wrist right_wrist left_hip right_hip left_knee right_knee left_ankle right_ankle")

// KeypointName names one of so many keypoints that came without names.
func KeypointName(index, count int) string {
	if count == len(cocoKeypoints) {
		return cocoKeypoints[index]
	}
	return "kp" + strconv.Itoa(index)
}

// listItems yields the numbers and keys in a cell that holds lists or dictionaries, as JSON or Python writes them.
func listItems(cell string) iter.Seq[string] {
	return strings.FieldsFuncSeq(cell, func(r rune) bool {
		switch r {
		case '[', ']', '{', '}', '(', ')', ',', ':', ';', '\'', '"', ' ', '\n':
			return true
		}
		return false
	})
}

func findPointList(header []string, sample [][]string, columns Columns) *pointList {
	column := slices.IndexFunc(header, func(name string) bool { return columns.RoleOf(name) == RoleKeypoints })
	if column < 0 {
		return nil
	}
	p := &pointList{column: column, stride: 3, name: header[column]}
	for _, row := range sample {
		items := slices.Collect(listItems(cellOf(row, column)))
		for i := 2; i < len(items); i += 3 {
			const mostVisible = 2 // in COCO
			if score, _ := strconv.ParseFloat(items[i], 64); score > mostVisible || len(items)%3 != 0 {
				p.stride = 2
			}
		}
	}
	var axes [3][]string
	for _, row := range sample {
		p.split(cellOf(row, column), &axes)
		p.count = max(p.count, min(len(axes[axisX]), len(axes[axisY])))
	}
	if p.count == 0 {
		return nil
	}
	return p
}

func (p *pointList) extendHeader(header []string) []string {
	header[p.column] = "-"
	for i := range p.count {
		for _, suffix := range axisSuffixes {
			header = append(header, KeypointName(i, p.count)+suffix)
		}
	}
	return header
}

func (p *pointList) split(cell string, axes *[3][]string) {
	for a := range axes {
		axes[a] = axes[a][:0]
	}
	n, keyed, current, wanted := 0, false, axisX, false
	for item := range listItems(cell) {
		switch {
		case item[0] > '9' && !isMissing(item):
			keyed = true
			current, wanted = axisOf(item)
		case !keyed:
			axes[n%p.stride], n = append(axes[n%p.stride], item), n+1
		case wanted:
			axes[current] = append(axes[current], item)
		}
	}
}

// extend adds a cell for each number of each keypoint.
func (p *pointList) extend(cells []string, axes *[3][]string) ([]string, error) {
	cell := cells[p.column]
	if isMissing(cell) {
		cell = ""
	}
	p.split(cell, axes)
	if xs, ys := len(axes[axisX]), len(axes[axisY]); xs != ys || xs != p.count && xs != 0 {
		return nil, fault.New(fault.Malformed, "%s is %.60q, which is not %d points as in other rows", p.name, cell,
			p.count)
	}
	for i := range p.count {
		cells = append(cells, cellOf(axes[axisX], i), cellOf(axes[axisY], i), cellOf(axes[axisScore], i))
	}
	return cells, nil
}
