package formats

import (
	"fmt"
	"strings"
	"testing"

	"equivocal/internal/ingest"
)

// numbers checks the numbers of one object of the first video, each written as its name and values.
func (r result) numbers(t *testing.T, object int, want string) result {
	t.Helper()
	var columns []string
	for _, column := range r.objects(t)[object].Numbers {
		columns = append(columns, fmt.Sprintf("%s%.6g", column.Name, column.Values))
	}
	equal(t, strings.Join(columns, " "), want)
	return r
}

func TestKeypointColumns(t *testing.T) {
	const box, rows = "frame,id,x1,y1,x2,y2,", "\n0,1,0,0,200,200,10,20\n1,1,0,0,200,200,,\n2,1,0,0,200,200,0,0\n"
	for _, header := range []string{"head_x,head_y", "Head.X,Head.Y", "x_head,y_head", "headX,headY",
		"head x px,head y px"} {
		r := job{}.text(t, box+header+rows).noted(t, "recognized: keypoints head")
		r.numbers(t, 0, "head_x[10 NaN NaN] head_y[20 NaN NaN]")
		equal(t, r.objects(t)[0].States, "[]")
	}
	for _, header := range []string{"velocity_x,velocity_y", "head_x,tail_y"} {
		equal(t, job{}.text(t, box+header+rows).objects(t)[0].Keypoints(), "[]")
	}
	job{}.text(t, box+"head_x,head_y"+rows+"3,1,0,0,200,200,ten,20\n").refused(t, `line 5: head_x is "ten"`)
	job{}.text(t, box+"left-ear.x,left_ear_x"+rows).refused(t, "would both be left_ear_x")
}

func TestKeypointScores(t *testing.T) {
	const table = "frame,id,x1,y1,x2,y2,Left ear.x,Left ear.y,Left ear.likelihood\n" +
		"0,1,0,0,200,200,10,20,0.9\n1,1,0,0,200,200,11,21,0.2\n2,1,0,0,200,200,12,22,\n"
	job{}.text(t, table).noted(t, "unknown for its low score").
		numbers(t, 0, "left_ear_score[0.9 0.2 NaN] left_ear_x[10 NaN 12] left_ear_y[20 NaN 22]")
	job{read: Options{Table: ingest.TableOptions{MinKeypointScore: new(0.1)}}}.text(t, table).
		numbers(t, 0, "left_ear_score[0.9 0.2 NaN] left_ear_x[10 11 12] left_ear_y[20 21 22]")
}

func TestKeypointsFollowTheirBox(t *testing.T) {
	relative := job{ingest: ingest.Options{Width: 1000, Height: 500, Units: ingest.Fraction}}
	relative.text(t, "frame,id,x1,y1,x2,y2,a_x,a_y,b_x,b_y\n0,1,0.1,0.1,0.5,0.5,0.2,0.2,300,150\n").
		numbers(t, 0, "a_x[200] a_y[100] b_x[300] b_y[150]")
	table := "frame,id,x,y,nose_x,nose_y\n"
	for frame, x := range []string{"10", "16", "10", "", "10"} {
		table += fmt.Sprintf("%d,1,200,200,%s,5\n", frame, x)
	}
	smoothing := job{ingest: ingest.Options{Units: ingest.Pixels,
		Cleaning: ingest.Cleaning{Smooth: ingest.Gap{Frames: 3}}}}
	smoothing.text(t, table).numbers(t, 0, "nose_x[10 12 10 NaN 10] nose_y[5 5 5 NaN 5]")
}
