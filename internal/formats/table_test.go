package formats

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for _, name := range []string{"paper.csv", "mot-tracker.txt"} {
		clean := sample(t, name)
		lines := strings.SplitAfter(clean, "\n")
		semicolons := strings.ReplaceAll(clean, ",", ";")
		for form, content := range map[string]string{
			"decimal commas": strings.ReplaceAll(semicolons, ".", ","),
			"sep line":       "sep=;\n" + semicolons,
			"tabs":           strings.ReplaceAll(clean, ",", "\t"),
			"blanks":         strings.ReplaceAll(clean, ",", "   "),
			"quotes":         `"` + strings.NewReplacer(",", `", "`, "\n", "\"\n\"").Replace(strings.TrimSpace(clean)) + `"`,
			"upper case":     strings.ToUpper(clean),
			"old Mac":        strings.ReplaceAll(clean, "\n", "\r"),
			"empty cells":    strings.ReplaceAll(clean, "\n", ",,\n,,,,\n\n"),
			"title":          "Tracks by frame, id and class,,,\n\n" + clean,
			"unsorted":       lines[0] + lines[4] + lines[2] + lines[3] + lines[1] + lines[5],
			"joined files":   clean + clean,
		} {
			t.Run(name+" "+form, func(t *testing.T) { job{}.text(t, content).has(t, street) })
		}
	}
}

func TestUnclearNumbersAreRefused(t *testing.T) {
	const head = "frame;id;x1;y1;x2;y2\n"
	job{}.text(t, "1;1;1.200,5;5;30;9\n").refused(t, "line 1", "without thousands separators")
	job{}.text(t, head+"1;1;\u221220,5;5;300;9\n").has(t, "1:-20.5,5,300,9")
	job{attributes: "id;team\n1.000;home\n"}.text(t, head+"1;1;200;5;300;9\n").refused(t, "no row is about an object")
	job{}.text(t, head+"1;1;200,5;5;300;9\n2;1.000;600;5;700;9\n").counted(t, "1 2 2")
	job{}.text(t, head+"1;1;1,200;5;1,300;9\n").refused(t, `line 2: x1 is "1,200", where the comma may mark decimals or thousands`, "--decimal comma")
	job{}.text(t, head+"1;1;1.200;500;1.300;900\n").refused(t, `line 2: x1 is "1.200", where the dot may mark`, "--decimal point")
	job{}.text(t, head+"1;1;200,5;5;1.300,5;9\n").refused(t, "other numbers have a decimal comma")
	job{}.text(t, head+"1;1;200,125;5,5;300,250;9\n").has(t, "1:200.125,5.5,300.25,9")
	job{read: Options{Table: ingest.TableOptions{Decimal: ingest.DecimalComma}}}.text(t, head+"1;1;200,125;5;300,250;9\n").has(t, "1:200.125,5,300.25,9")
}

func TestColumnsNamedByTheUser(t *testing.T) {
	const want = "4:200,10,300,40"
	job{columns: "id,-,frame,x1,y1,x2,y2"}.text(t, "1,x,4,200,10,300,40\n").has(t, want)
	job{columns: "id,frame,x1,y1,x2,y2"}.text(t, "a,b,c,d,e,f\n1,4,200,10,300,40\n").has(t, want)
	job{columns: "id,frame,x1,y1,x2"}.text(t, "1,4,200,10,300,40\n").refused(t, "--columns names 5 columns")
	const table = "Fish,Tick,x1,y1,x2,y2,size\n1,4,200,10,300,40,1.5\n"
	job{}.text(t, table).refused(t, "holds the frame number", "--columns frame=NAME")
	job{columns: "id=fsh"}.text(t, table).refused(t, `did you mean "Fish"`)
	equal(t, job{columns: "id=fish,frame=Tick,attribute=size"}.text(t, table).has(t, want).objects(t)[0].Properties,
		"[{size 1.5}]")
	job{}.text(t, "a,b,c,d,e,f\n1,4,200,10,300,40\n").refused(t, "--")
	job{}.text(t, header+",X1\n1,4,200,10,300,40,5\n").refused(t, `two columns are named "X1"`)
}

func TestOtherColumnsBecomeAttributesOrNumbers(t *testing.T) {
	table := header + ",team,jersey,speed,clock_ms,image\n"
	for frame := range 30 {
		table += fmt.Sprintf("%d,1,200,0,300,9,home,7.0,2.5,%d,%d.jpg\n", frame, 40*frame, frame)
	}
	o := job{}.text(t, table).noted(t, `column "image" is not kept`).objects(t)[0]
	equal(t, fmt.Sprint(o.Properties, o.States, o.Number("speed")[1], o.Number("clock_ms")[1]), "[{jersey 7} {team home}] [] 2.5 40")
}

func TestVideosWithNamesThatLookAlikeAreNoted(t *testing.T) {
	job{}.text(t, header+",video\n1,1,200,0,300,9,north\n2,1,200,0,300,9,North\n").noted(t, `"North" and "north" are different videos`)
}

func TestAJSONFieldThatComesLateIsKept(t *testing.T) {
	var rows strings.Builder
	for frame := range ingest.SampleRows + 5 {
		fmt.Fprintf(&rows, `{"frame": %d, "id": 1, "x": 200, "y": 3}`+"\n", frame)
	}
	o := job{}.text(t, rows.String()+`{"frame": 3000, "id": 1, "x": 200, "y": 3, "attributes": {"action": "jump"}}`).objects(t)[0]
	equal(t, fmt.Sprint(len(o.Frames), o.States), fmt.Sprint(ingest.SampleRows+6, " [{{action jump} [{3000 3000}]}]"))
}

func TestNestedJSON(t *testing.T) {
	job{}.text(t, `{"4": [{"id": 1, "x": 200, "y": 3}], "9": [{"id": 1, "x": 210, "y": 3}]}`).has(t, "4:200,3,200,3 9:210,3,210,3")
	job{}.text(t, `{"tracks": [{"id": 1, "class": "car", "path": [{"frame": 4, "position": {"x": 200, "y": 3}}]}], "classes": [{"name": "car"}]}`).
		has(t, "car 4:200,3,200,3").noted(t, "JSON objects without a box")
}

func TestALargeTableIsSharedOutAtRowsAndKeepsItsLineNumbers(t *testing.T) {
	const rows = 60_000
	table := []byte(header + ",note\n")
	for frame := range rows {
		table = fmt.Appendf(table, "%d,1,200,0,300,9,\"a \"\"long\"\",\nnote\"\n%[1]d,2,200,0,300,9,5\" pipe\n", frame)
	}
	objects := job{}.text(t, string(table)).objects(t)
	equal(t, fmt.Sprintf("%d %d %q %q", len(objects[0].Frames), len(objects[1].Frames), objects[0].Properties, objects[1].Properties),
		`60000 60000 [{"note" "a \"long\",\nnote"}] [{"note" "5\" pipe"}]`)
	broken := strings.NewReplacer("\n30000,2,200", "\n30000,2,x", "\n50000,2,200", "\n50000,2,y").Replace(string(table))
	job{}.text(t, broken).refused(t, `line 90004: x1 is "x"`)
	job{}.text(t, header+"\n1,1,200,0,300,9\n"+strings.Repeat("x", 3*chunkSize)).refused(t, "line 3: the row is longer than")
}

func TestSplittingUndoesEncodingCSV(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		var want [][]string
		for range 1 + r.IntN(4) {
			row := []string{"r"}
			for range r.IntN(4) {
				var cell string
				for range r.IntN(5) {
					cell += []string{"a", "é", ",", `"`, "\n", " "}[r.IntN(6)]
				}
				row = append(row, strings.TrimSpace(cell))
			}
			want = append(want, row)
		}
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll(want); err != nil {
			t.Fatal(err)
		}
		d := dialect{',', '\n'}
		cut := d.wholeRows(text.String()[:r.IntN(text.Len())])
		var got [][]string
		for _, piece := range []string{text.String()[:cut], text.String()[cut:]} {
			rows := splitter{dialect: d, text: piece}
			for cells, _, _ := rows.next(); cells != nil; cells, _, _ = rows.next() {
				got = append(got, slices.Clone(cells))
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%q cut at %d gives %q", text.String(), cut, got)
		}
	}
}

func TestRelationshipsFromASecondTable(t *testing.T) {
	for _, table := range []string{
		"video;subject;relationship;object;first frame;last frame\nstreet;2;watches;1;1;9\n",
		"vid,fid,rid,oid1,pid,oid2\nstreet,2,0,2,watches,1\nstreet,1,1,2,watches,1\n",
		`{"subject_tid": 2, "predicate": "watches", "object_tid": 1.0, "begin_fid": 1, "end_fid": 3}`,
		"subject,name,object\n2,watches,1\n",
	} {
		equal(t, job{relationships: table}.paths(t, "testdata/paper.csv").has(t, street).videos[0].Relationships, "[{watches [1 0] [{1 2}] false}]")
	}
	with := func(rows string) result {
		return job{relationships: "video,subject,relationship,object,first_frame,last_frame\n" + rows}.paths(t, "testdata/paper.csv")
	}
	with("street,1,waves,,1,1\nstreet,1,x,9,1,1\npark,1,x,2,1,1\n").noted(t, "objects that have no boxes: 1", "line 3", "not in this import: 1", "line 4")
	with("park,1,x,2,1,1\n").refused(t, "no row is about an object", `"park"`)
	with("street,1,x,2,3,1\n").refused(t, "line 2: the last frame, 1, is before the first, 3")
	job{relationships: "subject,name,object,start,end\n1,x,2,0.5,1\n"}.paths(t, "testdata/paper.csv").refused(t, "frames or seconds")
	job{relationships: "subject,name,object\n1,x,2\n"}.paths(t, "testdata/paper.csv", "testdata/cvat.xml").refused(t, "names no video")
}

func TestAttributesFromASecondTable(t *testing.T) {
	with := func(table string) result { return job{attributes: table}.paths(t, "testdata/paper.csv") }
	objects := with("Player ID,team,Class\n1,home,\n2,away,referee\n").objects(t)
	equal(t, fmt.Sprint(objects[0].Properties, objects[1].Properties), "[{class car} {team home}] [{class referee} {team away}]")
	equal(t, with("vid,fid,oid,key,value\nstreet,2,1,light,on\nstreet,3,1,light,on\n").objects(t)[0].States, "[{{light on} [{2 3}]}]")
	with("id,team\n1,home\n1,away\n").refused(t, `line 3: object "1" has both "home" and "away"`)
	with("id,team\n1,home\n7,away\n").noted(t, "attributes of objects that have no boxes")
	with("id,team\n7,home\n").refused(t, "no row is about an object")
}

func TestTimestampsLeaveTheFootagesFirstFrameAlone(t *testing.T) {
	link := func(video *tracks.Video) error {
		video.Footage = "street.mp4"
		return nil
	}
	video := job{ingest: ingest.Options{FPS: 10, Prepare: []ingest.Hook{link}}}.
		text(t, header+",timestamp\n50,1,200,0,300,9,2026-05-04T08:00:05Z\n").has(t, "50:200,0,300,9").videos[0]
	equal(t, fmt.Sprint(video.StartFrame, " ", video.Start.UTC()), "0 2026-05-04 08:00:00 +0000 UTC")
}
