package formats

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

func sampleFiles(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.*")
	if err != nil || len(paths) < 15 {
		t.Fatalf("%d samples, error %v", len(paths), err)
	}
	return append(paths, "testdata/mot/street/gt/gt.txt")
}

func zipped(t *testing.T, content string) string {
	t.Helper()
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	if _, err := w.Write([]byte(content)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func TestEveryFormatIsRecognizedHoweverItIsSaved(t *testing.T) {
	for _, path := range sampleFiles(t) {
		t.Run(path, func(t *testing.T) {
			content := sample(t, strings.TrimPrefix(path, "testdata/"))
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
			if err != nil {
				t.Fatal(err)
			}
			for _, form := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n"), wide, zipped(t, content), strings.TrimSpace(content)} {
				j := sized
				j.read.Stdin = strings.NewReader(form)
				j.paths(t, "-").has(t, street)
			}
		})
	}
}

func TestFormatsGiveTheirVideosNameRateAndSize(t *testing.T) {
	for name, want := range map[string]string{
		"mot": "street 25 1000 500 1", "kitti.txt": "kitti 10 0 0 0", "cvat.xml": "cvat 0 1000 500 0",
		"coco-video.json": "street 25 1000 500 1", "tao.json": "street 0 1000 500 0", "bdd100k.json": "street 0 0 0 0",
		"youtube-vis.json": "street 0 1000 500 0", "vidor.json": "street 29.97 1000 500 0",
	} {
		v := job{}.paths(t, "testdata/"+name).has(t, street).videos[0]
		equal(t, fmt.Sprint(v.Name, " ", v.FPS, v.Width, v.Height, v.StartFrame), want)
	}
	for _, name := range []string{"label-studio.json", "label-studio-min.json"} {
		v := sized.paths(t, "testdata/"+name).has(t, street).videos[0]
		equal(t, fmt.Sprint(v.Name, " ", v.FPS, v.StartFrame), "street 25 1")
	}
	equal(t, job{}.paths(t, saved(t, "annotations.xml", sample(t, "cvat.xml"))).has(t, street).videos[0].Name, "street")
	equal(t, job{}.paths(t, saved(t, "quad/video3/annotations.txt", sample(t, "stanford-drone.txt"))).has(t, street).videos[0].Name, "quad_video3")
}

func TestVidORRelationsEndBeforeTheirEndFrame(t *testing.T) {
	equal(t, job{}.paths(t, "testdata/vidor.json").has(t, street).videos[0].Relationships, "[{watch [1 0] [{1 1}] false}]")
}

func TestLabelStudioTrackThatStaysOnLastsToTheEnd(t *testing.T) {
	objects := sized.text(t, strings.Replace(sample(t, "label-studio.json"), `"enabled": false`, `"enabled": true`, 1)).objects(t)
	equal(t, objects[0].X1, "[100.5 150.5 200.5 200.5 200.5 200.5 200.5 200.5 200.5]")
	job{}.paths(t, "testdata/label-studio.json").refused(t, "give --size")
}

func TestCVATProjectNumbersFramesOnFromTaskToTask(t *testing.T) {
	r := job{}.text(t, `<annotations><meta><project><tasks>
		<task><id>4</id><name>a</name><size>10</size><start_frame>5</start_frame><frame_filter>step=2</frame_filter></task>
		<task><id>9</id><name>b</name><size>10</size></task></tasks></project></meta>
		<track id="0" label="car" task_id="4"><box frame="5" xtl="200" ytl="100" xbr="240" ybr="120" rotation="90"/></track>
		<track id="1" label="ball" task_id="9"><ellipse frame="27" cx="300" cy="300" rx="10" ry="20"/></track></annotations>`).has(t, "car 5:210,90,230,130")
	result{videos: r.videos[1:]}.has(t, "ball 2:290,280,310,320")
}

func TestParquet(t *testing.T) {
	type corners struct{ X1, Y1, X2, Y2 float32 }
	type row struct {
		Frame     int32     `parquet:"frame"`
		TrackID   *float64  `parquet:"track_id,optional"`
		Name      string    `parquet:"name,dict"`
		Class     int64     `parquet:"class"`
		Score     int32     `parquet:"confidence,decimal(2:4)"`
		Box       corners   `parquet:"box"`
		Time      time.Time `parquet:"timestamp,timestamp(millisecond)"`
		Embedding []float32 `parquet:"embedding,list"`
	}
	start := time.Date(2026, 5, 4, 8, 0, 0, 0, time.UTC)
	var file bytes.Buffer
	err := parquet.Write(&file, []row{
		{0, new(7.0), "car", 2, 75, corners{100.1, 200, 300, 400}, start, []float32{1, 2}},
		{1, nil, "car", 2, 10, corners{1, 2, 3, 4}, start.Add(100 * time.Millisecond), nil},
		{1, new(7.0), "car", 2, 50, corners{110, 200, 310, 400}, start.Add(100 * time.Millisecond), nil},
	}, parquet.MaxRowsPerRowGroup(2), parquet.Compression(&parquet.Zstd))
	if err != nil {
		t.Fatal(err)
	}
	const want = "car 0:100.1,200,300,400 1:110,200,310,400"
	r := job{}.text(t, file.String()).has(t, want).noted(t, `"embedding" is not kept`, "without an object id: 1", "row 2")
	equal(t, r.objects(t)[0].Number(tracks.Score), "[0.75 0.5]")
	equal(t, r.videos[0].Start.UTC(), "2026-05-04 08:00:00 +0000 UTC")
	job{read: Options{Stdin: strings.NewReader(zipped(t, file.String()))}}.paths(t, "-").has(t, want)
	job{}.text(t, file.String()[:file.Len()/2]).refused(t, "street.txt: ")

	type listed struct {
		Frame, ID int64
		Box       []float64 `parquet:"xyxy,list"`
	}
	file.Reset()
	if err := parquet.Write(&file, []listed{{4, 1, []float64{200, 10, 300, 40.5}}}); err != nil {
		t.Fatal(err)
	}
	job{}.text(t, file.String()).has(t, "4:200,10,300,40.5")
}

func TestBrokenFilesAreNamedByLine(t *testing.T) {
	for _, c := range []struct{ file, old, broken, want string }{
		{"paper.csv", "350.5", "50", `line 4: the box of object "1" in frame 2, from (150.5, 200) to (50, 300), is inverted`},
		{"paper.csv", "350.5", "NaN", "line 4: the box"},
		{"paper.csv", "350.5", "1e999", "line 4: the box"},
		{"paper.csv", ",350.5", "", "line 4: the row has 7 cells, but there are 8 columns"},
		{"paper.csv", "street,2", "street,2.5", `line 4: the frame is "2.5", which is not a whole number`},
		{"paper.csv", "pedestrian", `"pedestrian`, "line 3: a quote is never closed"},
		{"kitti.txt", "350.5 ", "", "line 4: the row has 16 cells"},
		{"mot-tracker.txt", "150.5", "abc", `line 3: a coordinate is "abc"`},
		{"supervision.json", "350.5", "NaN", "line 3: invalid JSON"},
		{"supervision.json", "350.5", "5", "line 3: the box"},
		{"frames.jsonl", "350.5", "5", "line 3: the box"},
		{"coco-video.json", `"image_id": 12`, `"image_id": 99`, `line 5: annotation 2 is on image "99"`},
		{"coco-video.json", "[150.5, ", "[", "line 5: the box"},
		{"bdd100k.json", `"frameIndex": 2`, `"frameIndex": []`, "line 4: the value at /2/frameIndex"},
		{"cvat.xml", `xbr="400.5"`, `xbr="4"`, "line 10: the box"},
		{"cvat.xml", "</track>", "</trak>", "line 11: invalid XML"},
		{"cvat.xml", `frame="3"`, `frame="30000000"`, "line 10: filling in the frames from 1 to 30000000"},
	} {
		job{}.text(t, strings.Replace(sample(t, c.file), c.old, c.broken, 1)).refused(t, "street.txt, "+c.want)
	}
	for _, name := range []string{"supervision.json", "coco-video.json", "bdd100k.json", "vidor.json", "label-studio.json", "cvat.xml"} {
		content := strings.TrimSpace(sample(t, name))
		sized.text(t, content[:len(content)-1]).refused(t, "street.txt, line")
	}
	whole := zipped(t, sample(t, "paper.csv"))
	job{}.text(t, whole[:len(whole)-10]).refused(t, "street.txt")
	job{}.text(t, "0 0.5 0.5 0.1 0.1 3\n").refused(t, "cannot tell the format")
	job{}.text(t, "PK\x03\x04").refused(t, "save the sheet as CSV")
	job{}.text(t, "Dear diary").refused(t, "cannot tell the format", "convert it to a table")
	job{read: Options{Format: "kitti"}}.paths(t, "testdata/paper.csv").refused(t, "not in the KITTI format")
	job{read: Options{Format: "kiti"}}.paths(t, "testdata/paper.csv").refused(t, `did you mean "kitti"`)
}

func TestTwoFilesCannotBeOneVideo(t *testing.T) {
	job{}.paths(t, "testdata/paper.csv", "testdata/vidor.json").refused(t, `testdata/paper.csv and testdata/vidor.json would both become video "street"`)
}

func TestAFolderPassesOverOtherFiles(t *testing.T) {
	folder := filepath.Dir(saved(t, "a.csv", sample(t, "supervision.csv")))
	for name, content := range map[string]string{"notes.txt": "Filmed on a Tuesday", "config.json": `{"model": "n"}`, "._a.csv": "\x00", "a.mp4": "\x00"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(folder, filepath.Join(folder, "loop")); err != nil {
		t.Fatal(err)
	}
	job{}.paths(t, folder).has(t, street).noted(t, "files in no known format: 2")
}

func TestPublicSamples(t *testing.T) {
	const data = "../../../shared/data/"
	if _, err := os.Stat(data); err != nil {
		t.Skip("the public data is not in ../shared")
	}
	for path, want := range map[string]string{
		"kitti": "11 442 17786", "kitti-tracker": "3 183 5632", "mot": "7 209 61043", "mot-tracker": "2 190 21862", "cvat": "4 11 2217", "vidor": "2 9 7370",
		"coco-video": "3 7 37", "bdd100k": "1 144 3241", "label-studio": "2 23 242", "stanford-drone": "1 10 3425",
	} {
		r := sized.paths(t, data+path)
		objects, boxes := 0, 0
		for _, video := range r.videos {
			objects, boxes = objects+len(video.Objects), boxes+video.Boxes()
		}
		if got := fmt.Sprint(len(r.videos), objects, boxes); got != want || r.err != nil {
			t.Errorf("%s: videos, objects and boxes are %s, want %s; error %v", path, got, want, r.err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, path := range sampleFiles(f) {
		f.Add(sample(f, strings.TrimPrefix(path, "testdata/")))
	}
	f.Fuzz(func(t *testing.T, content string) {
		j := sized
		j.read.Stdin = strings.NewReader(content)
		j.ingest.Cleaning = ingest.Cleaning{Stitch: ingest.Gap{Frames: 3}, Smooth: ingest.Gap{Frames: 3}, MergeRiders: true}
		r := j.paths(t, "-")
		if r.err != nil && strings.Contains(r.err.Error(), "internal error") {
			t.Fatal(r.err)
		}
	})
}
