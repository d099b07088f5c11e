package formats

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"equivocal/internal/ingest"
	"equivocal/internal/ingest/manifest"
	"equivocal/tracks"
)

func pointsRead(t *testing.T, content string) string {
	t.Helper()
	points, err := ReadPoints(t.Context(), "-", strings.NewReader(content))
	if err != nil {
		return err.Error()
	}
	var read []string
	for _, p := range points {
		read = append(read, fmt.Sprint(*p.X, *p.Y, *p.GroundX, *p.GroundY))
	}
	return strings.Join(read, "; ")
}

func sentencesRead(t *testing.T, content string) string {
	t.Helper()
	all, err := ReadSentences(t.Context(), "-", strings.NewReader(content))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(all)
}

// manifestRead describes the videos a and b.
func manifestRead(t *testing.T, content string) string {
	t.Helper()
	m, err := ReadManifest(t.Context(), manifest.Fields{manifest.TimeZone: "UTC"}, "", "-", strings.NewReader(content))
	if err != nil {
		return err.Error()
	}
	var read []string
	for _, video := range []string{"a", "b"} {
		var info tracks.Info
		if err := m.Describe(video, &info); err != nil {
			return err.Error()
		}
		read = append(read, fmt.Sprintf("%s %g %v %v", info.Start.Format(time.DateTime), info.FPS, info.Duration,
			info.Metadata))
	}
	return strings.Join(read, "; ")
}

func TestEverySideTableIsReadAsPeopleSaveIt(t *testing.T) {
	for _, table := range []struct {
		read        func(*testing.T, string) string
		clean, want string
	}{
		{pointsRead, "x,y,ground_x,ground_y\n1300,80,2.5,0\n40,70,0,11.25\n", "1300 80 2.5 0; 40 70 0 11.25"},
		{sentencesRead, "segment,sentence,objects\nv:0,a car follows a van,1 2\nv:5,a bus,7\n",
			"[{v:0 a car follows a van [1 2]} {v:5 a bus [7]}]"},
		{labelsRead, "video,frame,positive\nv,12,yes\nw,3,no\n", "v@12 yes[] w@3 no[]"},
		{manifestRead, "video,start,fps,duration,site\na,2026-05-04 08:00,12.5,1.5,n\nb,2026-05-05 09:00,25,60,s\n",
			"2026-05-04 08:00:00 12.5 1.5s map[site:n]; 2026-05-05 09:00:00 25 1m0s map[site:s]"},
	} {
		lines := strings.SplitAfter(table.clean, "\n")
		semicolons := strings.ReplaceAll(table.clean, ",", ";")
		for form, content := range map[string]string{
			"clean":          table.clean,
			"decimal commas": strings.ReplaceAll(semicolons, ".", ","),
			"sep line":       "sep=;\n" + semicolons,
			"tabs":           strings.ReplaceAll(table.clean, ",", "\t"),
			"title":          "Notes on the video of the east gate,,,\n,,,\n" + table.clean,
			"joined files":   lines[0] + lines[1] + lines[0] + lines[2],
			"an index":       "," + lines[0] + "0," + lines[1] + "1," + lines[2],
			"empty cells":    strings.ReplaceAll(table.clean, "\n", ",,\r\n,,,\r\n"),
			"gzip":           zipped(t, table.clean),
		} {
			if got := table.read(t, content); got != table.want {
				t.Errorf("%s of %q: got %s", form, lines[0], got)
			}
		}
		if got := table.read(t, "PK\x03\x04"); !strings.HasPrefix(got, "standard input: this is a zip file or a workbook") {
			t.Errorf("a workbook for %q: got %s", lines[0], got)
		}
	}
}

func TestSideTablesAsJSON(t *testing.T) {
	equal(t, pointsRead(t, `[{"x": 1, "y": 2, "ground_x": 3.5, "ground_y": 4}]`), "1 2 3.5 4")
	equal(t, labelsRead(t, `{"segment": "v:0", "positive": true, "objects": ["7", "8"]}
		{"segment": "v:5", "positive": true, "objects": {"a": "3"}}`), "v:0 yes[7 8] v:5 yes[3]")
}

func TestAFaultInASideTableNamesItsLine(t *testing.T) {
	const points = "x;y;ground_x;ground_y\n"
	for _, c := range []struct {
		read          func(*testing.T, string) string
		content, want string
	}{
		{pointsRead, points + "300;80;2,5;0\n1.300;80;2,5;0\n",
			`line 3: x is "1.300", but other numbers have a decimal comma`},
		{pointsRead, points + "1.300;80;2;0\n", "line 2: x is \"1.300\", where the dot may mark"},
		{pointsRead, points + "1,300;80;2;0\n", "write this number as 1,3000"},
		{pointsRead, points + "1,3000;80;2;0\n", "1.3 80 2 0"},
		{pointsRead, points + "1 300;80;2;0\n", "without thousands separators"},
		{pointsRead, points + "300;80;;0\n", "line 2: the point lacks a number"},
		{pointsRead, points, "standard input: there are no calibration points"},
		{pointsRead, "x,y,east,north\n1,2,3,4\n", `the columns "x", "y", "east", "north" do not give calibration points`},
		{pointsRead, "x,y,X,lat,lon\n1,2,3,4,5\n", `two columns are named "X"`},
		{labelsRead, "video;frame;positive\nv;12;no\nv;2.000;yes\n", `line 3: the frame is "2.000", where the dot`},
		{sentencesRead, "segment,sentence,objects\nv,a car, a van,1\n", "line 2: the row has 4 cells"},
		{sentencesRead, "segment,sentence,objects\nv,a car,\n", "no row names any objects"},
		{manifestRead, "video,start\na,01/02/2026 08:00\n", "line 2: cannot read the time"},
		{manifestRead, "video,fps\na,25\nb,fast\n", "line 3: invalid frame rate"},
		{manifestRead, "video;fps;duration\na;25;1.800\n", `line 2: duration is "1.800", where the dot`},
		{manifestRead, "video,fps\na,25\na,30\n", `line 3: the manifest has two rows for "a"`},
		{manifestRead, "video,start,start time\na,1,2\n", "both give the start"},
	} {
		if got := c.read(t, c.content); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
	}
}

func TestOneDateOfAManifestShowsTheOrderOfAll(t *testing.T) {
	equal(t, manifestRead(t, "Video ID,Start Time\na,01/02/2026 08:00\nb,13/02/2026 08:00\nc,not yet\n"),
		"2026-02-01 08:00:00 0 0s map[]; 2026-02-13 08:00:00 0 0s map[]")
}

func TestAFaultOfASideTableIsNotBlamedOnTheTracks(t *testing.T) {
	m, err := ReadManifest(t.Context(), nil, "", saved(t, "videos.csv", "video,start\nstreet,2026-05-04 08:00\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	describe := func(video *tracks.Video) error { return m.Describe(video.Name, &video.Info) }
	for want, j := range map[string]job{
		"videos.csv, line 2: the time":   {ingest: ingest.Options{Prepare: []ingest.Hook{describe}}},
		"attributes.txt, line 3: object": {attributes: "id,team\n1,home\n1,away\n"},
	} {
		r := j.text(t, header+"\n1,1,200,0,300,9\n")
		if r.refused(t, want); r.err != nil && strings.Contains(r.err.Error(), "street.txt") {
			t.Errorf("the error names the tracks: %v", r.err)
		}
	}
}

func TestPosesAreReadAsOtherTables(t *testing.T) {
	const still, ahead = "1,0,0,0,0,1,0,0,0,0,1,0\r\n", "1,0,0,0,0,1,0,0,0,0,1,2.5\r\n"
	poses, estimated, err := readPoses(t.Context(), saved(t, "0001.txt", "Poses\r\n"+still+"\r\n"+ahead))
	if err != nil || !estimated || len(poses) != 2 || poses[0] == poses[1] {
		t.Errorf("read %v, error %v", poses, err)
	}
	_, _, err = readPoses(t.Context(), saved(t, "0001.txt", still+still+strings.Replace(ahead, "2.5", "x", 1)))
	result{err: err}.refused(t, "0001.txt, line 3")
}
