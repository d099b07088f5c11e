package ingest

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// DefaultKeypointScore is the score below which a keypoint is unknown.
const DefaultKeypointScore = 0.5

// axis is one of the numbers of a keypoint.
type axis int

const (
	axisX axis = iota
	axisY
	axisScore
)

var (
	axisSuffixes = [...]string{tracks.KeypointX, tracks.KeypointY, tracks.KeypointScore}
	scoreWords   = strings.Fields("score likelihood confidence conf probability prob visibility visible")
)

// keypoint has a column for each axis. That of its score is -1 if there is none.
type keypoint struct {
	name string
	axes [3]namedColumn
}

func axisOf(word string) (axis, bool) {
	switch word {
	case "x":
		return axisX, true
	case "y":
		return axisY, true
	}
	return axisScore, slices.Contains(scoreWords, word)
}

// splitAxis reads a column's name such as head_x, "Left ear.likelihood" or x_head.
func splitAxis(column string) (name string, a axis, ok bool) {
	words := nameWords(column)
	if n := len(words) - 1; n > 1 && (words[n] == "px" || words[n] == "pixels") {
		words = words[:n]
	}
	last := len(words) - 1
	if last < 1 {
		return "", 0, false
	}
	if a, ok := axisOf(words[last]); ok {
		return strings.Join(words[:last], "_"), a, true
	}
	a, ok = axisOf(words[0])
	return strings.Join(words[1:], "_"), a, ok
}

// findKeypoints pairs the unused columns of numbers that are named as the x and the y of one thing.
func (t *table) findKeypoints() ([]keypoint, error) {
	var found []keypoint
	for column, heading := range t.header {
		name, a, ok := splitAxis(heading)
		chosen := t.meanings[column].role != "" && t.meanings[column].rank == 0
		if !ok || t.used[column] || chosen || !tracks.MayBeKeypoint(name) || unicode.IsDigit(rune(name[0])) {
			continue
		}
		at := slices.IndexFunc(found, func(k keypoint) bool { return k.name == name })
		if at < 0 {
			none := namedColumn{column: -1}
			at, found = len(found), append(found, keypoint{name, [3]namedColumn{none, none, none}})
		}
		switch other := found[at].axes[a].column; {
		case other < 0:
			found[at].axes[a] = namedColumn{name + axisSuffixes[a], column}
		case a != axisScore:
			return nil, fault.New(fault.Duplicate, "columns %q and %q would both be %s",
				t.header[other], heading, name+axisSuffixes[a]).
				WithHint("rename one, or leave it out with %s", hint.Columns("skip="+heading))
		}
	}
	return slices.DeleteFunc(found, func(k keypoint) bool {
		x, y := k.axes[axisX].column, k.axes[axisY].column
		return x < 0 || y < 0 || t.survey(x).onlyWords() || t.survey(y).onlyWords()
	}), nil
}

// isPosed reports whether keypoints are all that says where an object is. A point such as center_x is one
// of them if it has a score.
func (t *table) isPosed(a arrangement, chosen int) bool {
	if a.roles != nil && a.shape != point || chosen > 0 {
		return false
	}
	found, _ := t.findKeypoints() // takeKeypoints has the error
	if a.roles == nil {
		return len(found) > 0 && t.pair(roleGroundX, roleGroundY) == nil && t.pair(roleLongitude, roleLatitude) == nil
	}
	return slices.ContainsFunc(found, func(k keypoint) bool {
		return k.axes[axisX].column == t.candidates(a.roles[0])[0] && k.axes[axisScore].column >= 0
	})
}

// takeKeypoints takes those that the box has left.
func (t *table) takeKeypoints(l *Layout) error {
	found, err := t.findKeypoints()
	if err != nil {
		return err
	}
	var names []string
	for _, k := range found {
		score := &k.axes[axisScore]
		if score.column >= 0 && t.survey(score.column).onlyWords() {
			score.column = -1
		}
		if t.meanings[k.axes[axisX].column].role != "" && score.column < 0 && k.name != "center" &&
			k.name != "centre" {
			continue // the same box again, in another form
		}
		for _, a := range k.axes {
			if a.column >= 0 {
				t.used[a.column] = true
			}
		}
		l.keypoints, names = append(l.keypoints, k), append(names, k.name)
	}
	// One pair of columns, such as spot_x and spot_y, may as well be a place on the ground.
	if l.geometry.shape == posed && len(names) == 1 && l.keypoints[0].axes[axisScore].column < 0 {
		t.source.doubt = barePoints
	}
	if len(names) > 0 {
		t.source.Report().Recognize("keypoints %s", strings.Join(names, ", "))
	}
	return nil
}

// readKeypoints adds a row's keypoints to its box. It reports whether any was dropped for its score.
func (l *Layout) readKeypoints(box *Box, cells []string) (doubted bool, err error) {
	for i := range l.keypoints {
		axes := &l.keypoints[i].axes
		values := [3]float64{axisScore: math.NaN()}
		for a, c := range axes {
			if c.column < 0 {
				continue
			}
			values[a], err = l.decimal.Optional(cells[c.column], l.header[c.column])
			if err != nil {
				return false, err
			}
		}
		x, y, score := values[axisX], values[axisY], values[axisScore]
		// Pose estimators write (0, 0) or (-1, -1) for a point that they did not see.
		seen := math.Abs(x) <= MaxCoordinate && math.Abs(y) <= MaxCoordinate && (x != y || x != 0 && x != -1)
		if score == -1 || !seen {
			score = math.NaN()
		}
		if low := score < l.minKeypointScore; low || !seen {
			x, y, doubted = math.NaN(), math.NaN(), doubted || low
		}
		if l.geometry.shape == posed && !math.IsNaN(x) {
			box.surround(x, y)
			box.Point = true
		}
		box.Numbers = append(box.Numbers, Number{axes[axisX].name, x}, Number{axes[axisY].name, y})
		if axes[axisScore].column >= 0 {
			box.Numbers = append(box.Numbers, Number{axes[axisScore].name, score})
		}
	}
	if l.geometry.shape == posed && !box.Point {
		return doubted, errNoBox
	}
	return doubted, nil
}

func (o *TableOptions) minKeypointScore() float64 {
	return *cmp.Or(o.MinKeypointScore, new(DefaultKeypointScore))
}
