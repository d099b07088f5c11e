package formats

import (
	"strings"
	"testing"
)

const oneLabel = `[{"videoName": "v", "frameIndex": 0, "labels": [
	{"id": 1, "category": "car", "box2d": {"x1": 1, "y1": 2, "x2": 30, "y2": 40}}]}]`

func TestFieldsOfABoxAreSpelledFreely(t *testing.T) {
	for _, spelling := range []string{`"x2": 30`, `"X_2": "30"`, `"\u00782": 3e1`, `"x2": 30, "x": [{}], "x22": 5`} {
		job{}.text(t, strings.Replace(oneLabel, `"x2": 30`, spelling, 1)).has(t, "car 0:1,2,30,40")
	}
}

func TestAWrongFieldOfABoxIsPlaced(t *testing.T) {
	for _, value := range []string{`"wide"`, `[30]`, `true`} {
		job{}.text(t, strings.Replace(oneLabel, "30", value, 1)).refused(t, "line 2", "/0/labels/0/box2d/x2")
	}
}
