package formats

import (
	"fmt"
	"strings"
	"testing"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// These are kinds of trouble that users of other tools have met in real files.

const header = "frame,id,x1,y1,x2,y2"

func TestBoxesWithoutAnIDAreNeverOneObject(t *testing.T) {
	job{}.text(t, header+"\n1,-1,200,0,300,9\n2,,200,0,300,9\n3,-1.0,200,0,300,9\n4,NaN,200,0,300,9\n5,0,200,0,300,9\n").
		has(t, "5:200,0,300,9").noted(t, "boxes without an object id: 4", "line 2")
	job{}.paths(t, "testdata/mot/street/det/det.txt").refused(t, "detections, not tracks")
	job{}.text(t, "frame,x1,y1,x2,y2\n1,200,0,300,9\n1,600,0,700,9\n").
		refused(t, "detections, not tracks", "--columns id=NAME")
}

func TestOneIDTwiceInAFrame(t *testing.T) {
	job{}.text(t, header+",score\n1,1,200,0,300,9,0.5\n1,1,200,0,300,9,0.5\n2,1,200,0,900,9,0.4\n2,1,210,0,300,9,0.8\n2,1,220,0,990,9,\n").
		has(t, "1:200,0,300,9 2:210,0,300,9").noted(t, "rows that repeat another: 1", "then the larger box): 2", `object "1", frame 2`)
}

func TestMOTKeepsItsFrameNumbers(t *testing.T) {
	r := job{}.text(t, "0, 1, 200, 0, 10, 10, 1, -1, -1, -1\n").has(t, "0:200,0,210,10")
	equal(t, r.videos[0].StartFrame, "0")
	job{}.text(t, "2 1 200 0 10 10\n").has(t, "2:200,0,210,10")
	r = job{}.text(t, "2.000e+00,1.000e+01,2.000e+02,0.000e+00,1.000e+01,1.000e+01\n").has(t, "2:200,0,210,10")
	equal(t, r.objects(t)[0].ID, "10")
}

func TestAConfidenceOfMinusOneIsUnknown(t *testing.T) {
	r := job{ingest: ingest.Options{MinScore: new(0.5)}}.text(t, "1,1,200,0,10,10,-1,-1,-1,-1\n2,1,200,0,10,10,0.4,-1,-1,-1\n3,1,200,0,10,10,0.5,-1,-1,-1\n").
		has(t, "1:200,0,210,10 3:200,0,210,10").noted(t, "below the minimum: 1")
	equal(t, r.objects(t)[0].Number(tracks.Score), "[NaN 0.5]")
}

func TestMOTColumnsAreReadAsWhatTheyAre(t *testing.T) {
	for rest, want := range map[string]string{
		"1,3,0.25":      "[{class car}] [{visibility [0.25]}]",
		"1,Forklift,1":  "[{class Forklift}] [{visibility [1]}]",
		"0.9,2,-1":      "[{class 2}] [{score [0.9]}]",
		"0,-1,-1,-1":    "[] [{score [0]}]",
		"0.9,2,-1,-1":   "[{class 2}] [{score [0.9]}]",
		"0.9,4.5,5.5,0": "[] [{ground_x [4.5]} {ground_y [5.5]} {score [0.9]}]",
	} {
		o := job{}.text(t, "1,1,200,0,10,10,"+rest).objects(t)[0]
		equal(t, fmt.Sprint(o.Properties, o.Numbers), want)
	}
	job{}.paths(t, "testdata/mot").has(t, street).noted(t, `"do not consider": 1`)
}

func TestFractionsAndCentresAreConvertedOrQuestioned(t *testing.T) {
	const fractions, want = "\n1,1,0.5,0.5,0.2,0.4\n", "1:400,150,600,350"
	sized.text(t, "frame,id,x_center_norm,y_center_norm,w_norm,h_norm"+fractions).has(t, want)
	sized.text(t, "frame,id,left (%),top (%),width (%),height (%)\n1,1,40,30,20,40\n").has(t, want)
	sized.text(t, "frame,id,cx,cy,w,h"+fractions).refused(t, "may be fractions", "--units fraction")
	sized.text(t, "frame,id,cx,cy,w,h\n1,1,50.5,50,20,40\n").noted(t, "--units percent")
	sized.text(t, "frame,id,x,y,w,h\n1,1,500,250,200,200\n").refused(t, "--box corner or --box centre")
	j := sized
	j.ingest.Units, j.read.Table.Shape = ingest.Fraction, ingest.Centre
	j.text(t, "frame,id,x,y,w,h"+fractions).has(t, want)
	job{}.text(t, "frame,id,x,y\n1,1,500,250\n").has(t, "1:500,250,500,250").noted(t, "points without a size")
}

func TestCVATKeyframesAreInterpolatedButNotAcrossOutside(t *testing.T) {
	box := func(frame, outside, left string) string {
		return `<box frame="` + frame + `" outside="` + outside + `" xtl="` + left + `" ytl="0" xbr="900" ybr="9"/>`
	}
	job{}.text(t, `<annotations><meta><task><start_frame>10</start_frame><frame_filter>step=2</frame_filter></task></meta><track id="0" label="car">`+
		box("10", "0", "200")+box("12", "0", "220")+box("14", "1", "220")+box("20", "0", "500")+`</track></annotations>`).
		has(t, "car 10:200,0,900,9 11:210,0,900,9 12:220,0,900,9 13:220,0,900,9 20:500,0,900,9")
}

func TestKITTIDontCareAndScoresAboveOne(t *testing.T) {
	r := job{}.text(t, strings.ReplaceAll(sample(t, "kitti.txt"), "\n", " 12.5\n")).has(t, street).noted(t, "DontCare regions: 1")
	equal(t, r.objects(t)[1].Number(tracks.Score), "[12.5 12.5]")
}

func TestAFlickeringClassGoesByMajority(t *testing.T) {
	r := job{}.text(t, header+",class\n1,1,200,0,300,9,truck\n2,1,200,0,300,9,car\n3,1,200,0,300,9,Car\n").noted(t, "flickering class")
	equal(t, fmt.Sprint(r.objects(t)[0].Properties, r.objects(t)[0].States), "[{class car}] []")
}

func TestAnHourLongVideoStaysOne(t *testing.T) {
	job{}.text(t, header+"\n107999,1,200,0,300,9\n0,1,200,0,300,9\n").has(t, "0:200,0,300,9 107999:200,0,300,9")
}

func TestBadBoxesAreLeftOutOnlyWhenAskedButEmptyOnesAlways(t *testing.T) {
	const rows = header + "\n1,1,200,0,300,9\n2,1,200,0,200,9\n3,1,,,,\n"
	job{}.text(t, rows).has(t, "1:200,0,300,9").noted(t, "empty boxes, of no width or height: 1", "line 3", "rows without a box: 1", "line 4")
	job{}.text(t, rows+"4,1,300,0,200,9\n").refused(t, "line 5", "--skip-bad-boxes")
	job{ingest: ingest.Options{SkipBadBoxes: true}}.text(t, rows+"4,1,300,0,200,9\n5,1,nan,0,200,9\n").has(t, "1:200,0,300,9").noted(t, "not numbers: 2", "line 5")
}
