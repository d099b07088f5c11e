package formats

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// rows joins what a function gives for 0, 1 and so on.
func rows(n int, row func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

// counted checks the numbers of videos, objects and boxes.
func (r result) counted(t *testing.T, want string) result {
	t.Helper()
	r.objects(t)
	objects, boxes := 0, 0
	for _, video := range r.videos {
		objects, boxes = objects+len(video.Objects), boxes+video.Boxes()
	}
	equal(t, fmt.Sprint(len(r.videos), objects, boxes), want)
	return r
}

func TestAColumnThatNumbersRowsIsNoObjectFrameOrVideo(t *testing.T) {
	body := rows(30, func(i int) string { return fmt.Sprintf("%d,%d,%d,%d,%d", i+1, i/2, i%2, 300+i, 200+500*(i%2)) })
	for _, head := range []string{"id,frame,vehicle_id", "fid,frame_number,track", "seq,frame,id",
		"id,frame,trajectory_id"} {
		job{}.text(t, head+",x,y\n"+body).counted(t, "1 2 30")
	}
	job{}.text(t, "id,frame,fish,x,y\n"+body).refused(t, `column "id" has another value in every row`, `"fish"`,
		"--columns id=NAME")
	job{columns: "id=fish"}.text(t, "id,frame,fish,x,y\n"+body).counted(t, "1 2 30")
	job{columns: "id=id"}.text(t, "id,frame,fish,x,y\n"+body).counted(t, "1 30 30")

	crowd := rows(30, func(i int) string { return fmt.Sprintf("%d,0,1,%d,200", i, 300+10*i) })
	job{}.text(t, "id,frame,player_id,x,y\n"+crowd).counted(t, "1 30 30")
	numbered := rows(30, func(i int) string { return fmt.Sprintf("%d,%d,1,300,200", i%3, i/3) })
	job{}.text(t, "sequence,frame,id,x,y\n"+numbered).counted(t, "3 3 30")
}

func TestIdsThatComeAgainOnlyLateInALongTableAreObjects(t *testing.T) {
	const objects = 2500
	body := rows(3*objects, func(i int) string {
		return fmt.Sprintf("%d,%d,%d,200", i%objects, i%objects*5+i/objects, 300+i/objects)
	})
	job{}.text(t, "id,frame,x,y\n"+body).counted(t, "1 2500 7500")
	numbered := rows(objects, func(i int) string { return fmt.Sprintf("%d,%d,300,200", i, i) })
	job{}.text(t, "id,frame,x,y\n"+numbered).refused(t, `column "id" has another value in every row`)
}

func TestOtherDialectsOfMOT(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"1,0,0.75", "1,2,0.5", "[{class 0}] [{score [0.75 0.75 0.75]}]"},
		{"1,2,0.75", "1,7,0.5", "[{class 2}] [{score [0.75 0.75 0.75]}]"},
		{"1,2,0.75,-1", "1,7,0.5,-1", "[{class 2}] [{score [0.75 0.75 0.75]}]"},
		{"-1,2,0.75", "-1,7,1", "[{class 2}] [{score [0.75 0.75 0.75]}]"},
		{"1,3,0.75", "1,1,1", "[{class car}] [{visibility [0.75 0.75 0.75]}]"},
		{"1,20,1", "1,1,1", "[{class 20}] [{visibility [1 1 1]}]"},
		{"2,0.75", "0,0.5", "[{class 2}] [{score [0.75 0.75 0.75]}]"},
		{"bus,0.75,-1,-1", "car,0.5,-1,-1", "[{class bus}] [{score [0.75 0.75 0.75]}]"},
		{"bus", "car", "[{class bus}] []"},
		{"0.75,2,0", "0.5,0,1", "[{class 2}] [{score [0.75 0.75 0.75]}]"},
		{"0.75,-1,-1,2", "0.5,-1,-1,0", "[{class 2}] [{score [0.75 0.75 0.75]}]"},
		{"0.75,-1,-1,bus", "0.5,-1,-1,car", "[{class bus}] [{score [0.75 0.75 0.75]}]"},
		{"0.75,-1,-1,0", "0.5,-1,-1,0", "[] [{score [0.75 0.75 0.75]}]"},
		{"0.75,2,0,0", "0.5,0,0,0", "[{class 2}] [{score [0.75 0.75 0.75]}]"},
		{"0.75,0,0,0", "0.5,0,0,0", "[] [{score [0.75 0.75 0.75]}]"},
		{"1,5,0,2", "1,1,0,0", "[{class van} {occluded 2} {truncated 0}] []"},
		{"1,4,2", "2,1,1", "[{class truck} {occluded 4}] []"},
	} {
		o := job{}.text(t, rows(3, func(i int) string {
			return fmt.Sprintf("%d,1,200,10,30,30,%s\n%[1]d,2,600,10,30,30,%[3]s", i+1, c.first, c.second)
		})).objects(t)[0]
		if got := fmt.Sprint(o.Properties, o.Numbers); got != c.want {
			t.Errorf("%s: got %s, want %s", c.first, got, c.want)
		}
	}
	job{}.text(t, "1,0,0,0,900,90,0,0,0,0\n1,1,200,10,30,30,1,4,0,0\n").has(t, "car 1:200,10,230,40").noted(t, "VisDrone")
}

func TestTheNoteOnMOTColumnsCanBeChangedAndGivenBack(t *testing.T) {
	const content = "1,1,200,10,30,30,7,2\n"
	job{}.text(t, content).has(t, "2 1:200,10,230,40").
		noted(t, "--format mot --columns frame,id,left,top,width,height,score,class")
	j := job{read: Options{Format: "mot"}, columns: "frame,id,left,top,width,height,class,-"}
	equal(t, j.text(t, content).has(t, "7 1:200,10,230,40").videos[0].StartFrame, "1")
	j.columns = "frame,id,left,top,width,height,class,ground_x"
	j.text(t, content).refused(t, `MOT has no column "ground_x" there`)
}

func TestCornersAndSizesAreToldByHowTheyMove(t *testing.T) {
	boxes := func(format string, x, y, corner int) string {
		return rows(25, func(i int) string {
			return fmt.Sprintf(format, i+1, x+4*i, y, 200+corner*(x+4*i), 150+corner*y)
		})
	}
	const row, sizes, corners = "%d,1,%d,%d,%d,%d", "frame,id,left,top,width,height\n", header + "\n"
	for _, c := range []struct {
		content, seen string
		shape         ingest.Shape
	}{
		{boxes(row, 300, 200, 1), "behave as right and bottom edges", ingest.Corners},
		{sizes + boxes(row, 300, 200, 1), "behave as right and bottom edges", ingest.Corners},
		{rows(3, func(i int) string { return fmt.Sprintf(row, i+1, 700, 300, 900, 450) }), "behave as right",
			ingest.Corners},
		{corners + boxes(row, 300, 200, 0), "make 25 of the first 25 boxes inverted", ingest.Corner},
		{corners + boxes(row, 10, 20, 0), "stay put as its objects move", ingest.Corner},
	} {
		j := sized
		j.ingest.SkipBadBoxes = true
		j.text(t, c.content).refused(t, c.seen, "give --box "+string(c.shape)+";")
		j.read.Table.Shape = c.shape
		o := j.text(t, c.content).objects(t)[0]
		equal(t, fmt.Sprint(o.X2[2]-o.X1[2], o.Y2[2]-o.Y1[2]), "200 150")
	}
	sized.text(t, sizes+boxes(row, 10, 20, 0)).counted(t, "1 1 25")
	job{read: Options{Table: ingest.TableOptions{Shape: ingest.Corner}}}.text(t, boxes(row, 300, 200, 1)).noted(t,
		"as you said")
	job{columns: "x1=left,y1=top,x2=width,y2=height"}.text(t, sizes+"1,1,300,200,500,350\n").has(t, "1:300,200,500,350")
}

func TestTheColumnsThatTheUserChoosesWinTheBox(t *testing.T) {
	job{columns: "x=foot x,y=foot y"}.text(t, header+",foot x,foot y\n1,1,200,0,300,9,250,9\n").has(t, "1:250,9,250,9")
}

func TestTheWholeFileDecidesWhetherAColumnIsANumber(t *testing.T) {
	const n = 3 * ingest.SampleRows
	for _, c := range []struct {
		early  string
		late   func(i int) string
		number bool
	}{
		{"", func(i int) string { return fmt.Sprint(i%7, ".5") }, true},
		{"0.0", func(i int) string { return fmt.Sprint(i%7, ".5") }, true},
		{"", func(i int) string { return fmt.Sprint(i % 90) }, true},
		{"", func(i int) string { return fmt.Sprint(i / 1000) }, false},
		{"", func(i int) string { return []string{"1.5", "slow"}[(i/100+1)%2] }, false},
	} {
		cell := func(i int) string {
			if i < n/2 {
				return c.early
			}
			return c.late(i)
		}
		table := header + ",Speed\n" + rows(n, func(i int) string { return fmt.Sprintf("%d,1,200,0,300,9,%s", i, cell(i)) })
		lines := rows(n, func(i int) string {
			return fmt.Sprintf(`{"frame": %d, "id": 1, "xyxy": [200, 0, 300, 9], "Speed": %q}`, i, cell(i))
		})
		for _, content := range []string{table, lines, strings.ReplaceAll(lines, `, "Speed": ""`, "")} {
			o := job{}.text(t, content).objects(t)[0]
			speeds := o.Number("speed")
			if (speeds != nil) != c.number || (len(o.States) == 0) != c.number {
				t.Fatalf("%q, then %q: %d numbers and %d states", c.early, cell(n-1), len(speeds), len(o.States))
			}
			if c.number {
				equal(t, speeds[n-1], cell(n-1))
			}
		}
	}
}

func TestAFieldThatComesLateCanBeGivenARole(t *testing.T) {
	const row = `{"frame": %d, "id": 1, "xyxy": [200, 0, 300, 9]%s}`
	content := rows(ingest.SampleRows+1, func(i int) string { return fmt.Sprintf(row, i, "") }) +
		fmt.Sprintf(row, 3000, `, "gear": 1.5`) + fmt.Sprintf(row, 3001, `, "gear": "low"`)
	job{}.text(t, content).refused(t, "--columns attribute=gear")
	equal(t, len(job{columns: "attribute=gear"}.text(t, content).objects(t)[0].States), "2")
	job{columns: "attribute=gaer"}.text(t, strings.Replace(content, `"low"`, "2", 1)).refused(t, `did you mean "gear"`)
}

func TestTimestampsAreReadOrTheirColumnIsNamed(t *testing.T) {
	table := func(date string) string { return header + ",timestamp\n0,1,200,0,300,9," + date + " 08:15\n" }
	zoned := job{ingest: ingest.Options{Zone: time.UTC, FPS: 5}}
	equal(t, zoned.text(t, table("25.03.2026")).counted(t, "1 1 1").videos[0].Start, "2026-03-25 08:15:00 +0000 UTC")
	zoned.text(t, table("01/02/2026")).refused(t, "its day or its month may come first", "--columns skip=timestamp")
	job{}.text(t, table("01/02/2026")).noted(t, `column "timestamp" gives no start time`)
	zoned.columns = "skip=timestamp"
	zoned.text(t, table("01/02/2026")).counted(t, "1 1 1")
}

// coco writes a video with one track, from the fields of each image and of each annotation.
func coco(annotation string, images ...string) string {
	var listed, annotations []string
	for i, fields := range images {
		listed = append(listed, fmt.Sprintf(`{"id": %d, %s}`, i, fields))
		annotations = append(annotations, fmt.Sprintf(`{"image_id": %d, "bbox": [200, 20, 40, 10], %s}`, i, annotation))
	}
	return fmt.Sprintf(`{"images": [%s], "annotations": [%s]}`, strings.Join(listed, ","), strings.Join(annotations, ","))
}

func TestFramesInTheNamesOfPictures(t *testing.T) {
	const track = `"track_id": 4`
	image := func(name string, id int) string { return fmt.Sprintf(`"file_name": %q, "frame_id": %d`, name, id) }
	for content, want := range map[string]string{
		coco(track, image("s/1.jpg", 0), image("s/2.jpg", 1)):                     "0 [0 1]",
		coco(track, image("s/1.jpg", 1), image("s/2.jpg", 2)):                     "1 [1 2]",
		coco(track, image("s/2.jpg", 1), image("s/3.jpg", 2)):                     "0 [1 2]",
		coco(track, image("s/img1/302.jpg", 1), image("s/img1/303.jpg", 2)):       "1 [302 303]",
		coco(track, image("s/010.jpg", 1), image("s/005.jpg", 0)):                 "0 [5 10]",
		coco(track, image("s/000ms_0.jpg", 0), image("s/040ms_0.jpg", 1)):         "0 [0 1]",
		coco(track, image("s/1000.jpg", 0), image("s/1040.jpg", 1)):               "0 [0 1]",
		coco(track, `"file_name": "frame_08.PNG"`, `"file_name": "frame_09.PNG"`): "0 [8 9]",

		`{"videos": [{"id": 1, "file_names": ["v/10.jpg", "v/15.jpg", "v/20.jpg"]}], "categories": [],
		"annotations": [{"id": 1, "video_id": 1, "bboxes": [null, [200, 2, 3, 4], [200, 2, 3, 4]]}]}`: "0 [15 20]",
		`[{"videoName": "v", "name": "v-07.jpg",
		"labels": [{"id": 1, "box2d": {"x1": 1, "y1": 2, "x2": 300, "y2": 4}}]}]`: "0 [7]",

		"image,id,x,y\nf_0003.png,1,200,9\nf_0006.png,1,200,9\n":           "0 [3 6]",
		"frame,id,x,y\nC:\\a\\3.JPG,1,200,9\nC:\\a\\6.JPG,1,200,9\n":       "0 [3 6]",
		"frame,image,id,x,y\n0,f_0003.png,1,200,9\n1,f_0006.png,1,200,9\n": "0 [0 1]",
	} {
		r := job{}.text(t, content)
		frames := r.objects(t)[0].Frames
		if got := fmt.Sprint(r.videos[0].StartFrame, frames); got != want {
			t.Errorf("%s: got %s, want %s", content, got, want)
		}
	}
	job{}.text(t, coco(track, `"file_name": "a/1.jpg"`, `"file_name": "b/2.jpg"`)).refused(t, "not one numbered series")
	job{}.text(t, "image,id,x,y\na/1.png,1,200,9\nb/2.png,1,200,9\n").refused(t, "line 3", "--columns video=NAME")
}

func TestCVATKeepsItsTracksAmongTheAttributesOfCOCO(t *testing.T) {
	const attributes = `"attributes": {"track_id": 0, "keyframe": true, "rotation": 90.0, "parked": false}`
	r := job{}.text(t, coco(attributes, `"file_name": "frame_000000.PNG"`)).has(t, "0:215,5,225,45")
	equal(t, r.objects(t)[0].Properties, "[{parked false}]")
}

func TestLabelStudioTurnsABoxAboutItsCornerInPixels(t *testing.T) {
	key := func(frame, degrees int, enabled bool) string {
		return fmt.Sprintf(`{"frame": %d, "rotation": %d, "enabled": %t, "x": 50, "y": 40, "width": 10, "height": 10}`,
			frame, degrees, enabled)
	}
	keys := strings.Join([]string{key(1, 300, true), key(3, 60, true), key(4, 90, false)}, ",")
	r := sized.text(t, `{"result": [{"from_name": "box", "value": {"sequence": [`+keys+`]}}]}`)
	o := r.objects(t)[0]
	equal(t, fmt.Sprintf("%.0f", []float64{o.X1[1], o.Y1[1], o.X2[1], o.Y2[1]}), "[500 200 600 250]")
	equal(t, fmt.Sprintf("%.0f", []float64{o.X1[3], o.Y1[3], o.X2[3], o.Y2[3]}), "[450 200 500 300]")
	equal(t, o.Numbers, "[]")
}

func TestARefusalSaysWhatItSawAndItsHintWorks(t *testing.T) {
	const xml = `<?xml version="1.0"?>` + "\n" + `<dataset name="a"><box left="1" top="2" width="3"/></dataset>`
	for _, c := range []struct{ content, refusal, columns string }{
		{"Car,Step,East,North\n1,2,300,400\n", `no column of "Car", "Step", "East", "North" holds a box`,
			"id=Car,frame=Step,x=East,y=North"},
		{"2 300 400 1\n", "rows of 4 cells without a header", "frame,x,y,id"},
		{`{"frame": 2, "id": 1, "rect": [300, 400, 310, 410]}`, "--columns box=rect", "box=rect"},
		{xml, "XML that starts with <dataset>", ""},
		{"\x89HDF\r\n", "an HDF5 file", ""},
		{"f\x00r\x00a\x00", "not UTF-8 text", ""},
	} {
		job{}.text(t, c.content).refused(t, c.refusal)
		followed := job{columns: c.columns, read: Options{Table: ingest.TableOptions{Shape: ingest.Corners}}}
		if c.columns != "" {
			equal(t, followed.text(t, c.content).objects(t)[0].X1, "[300]")
		}
	}
	job{columns: "frame=num"}.text(t, xml).refused(t, "this is XML")
	job{columns: "frame,x,y"}.text(t, "2 300 400 1\n").refused(t, "names 3 columns, but the rows have 4")
	job{}.text(t, `{"frame": 2, "id": 1, "tlbr": [300, 400, 310, 410]}`).has(t, "2:300,400,310,410")
}

func TestTheAdviceOnGapsLeavesNone(t *testing.T) {
	for _, steps := range [][]int{{5}, {2, 4, 3}, {1, 3, 2}, {30, 45, 60}} {
		frame := 0
		content := header + "\n" + rows(30, func(i int) string {
			frame += steps[i%len(steps)]
			return fmt.Sprintf("%d,1,200,0,300,9", frame)
		})
		advice := regexp.MustCompile(`--fill-gaps (\S+)`).FindStringSubmatch(job{}.text(t, content).notes)
		if advice == nil {
			t.Fatalf("steps of %v bring no advice", steps)
		}
		gap, err := ingest.ParseGap(advice[1])
		if err != nil {
			t.Fatal(err)
		}
		o := job{ingest: ingest.Options{Cleaning: ingest.Cleaning{FillGaps: &gap}}}.text(t, content).objects(t)[0]
		if span := (tracks.Span{First: o.Frames[0], Last: int32(frame)}); int(span.Last-span.First+1) != len(o.Frames) {
			t.Errorf("steps of %v: %s leaves %d boxes in %v", steps, advice[0], len(o.Frames), span)
		}
	}
}
