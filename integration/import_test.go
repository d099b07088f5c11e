package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// passingTable is a passingVideo of 40 frames as CSV, in which the car passes at frame 25.
func passingTable(video string) string {
	table := "video,frame,id,class,x1,y1,x2,y2\n"
	for frame := range 40 {
		left := 10 + 70*(frame/25)
		table += fmt.Sprintf("%s,%d,1,car,%d,10,%d,20\n%[1]s,%[2]d,2,van,45,10,55,20\n", video, frame, left, left+10)
	}
	return table
}

func wantTexts(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from:\n%s", text, got)
		}
	}
}

func TestImportCommandIsAllOrNothing(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	good := pgtest.WriteFile(t, "good.csv", passingTable("north")+"north,3,-1,car,1,1,2,2\n")
	bad := pgtest.WriteFile(t, "bad.csv", passingTable("south")+"south,41,1,car,9,9,2,2\n")
	db.CLI("import", "d", good, bad).Fails("bad.csv, line 82", "inverted", "--skip-bad-boxes")
	// This one fails after the videos have been handed to the database.
	db.CLI("import", "d", good, "--attributes", pgtest.WriteFile(t, "teams.csv", "id,team\n9,home\n")).Fails("teams.csv", "no row is about an object")

	rehearsal := db.CLI("import", "d", good, "--dry-run", "--fps", "10", "-o", "csv")
	wantTexts(t, rehearsal.OK(), "north,10,,0,39,1,2,80")
	wantTexts(t, rehearsal.Stderr, "would import 1 video", "left out: boxes without an object id: 1", "good.csv, line 82", "the frame size of 1 video")
	if n := pgtest.Value[int](db, "select count(*) from equivocal.datasets"); n != 0 {
		t.Fatalf("%d datasets were left behind", n)
	}

	piped := db.Command("import", "d", "-", "--fps", "10", "--segment", "1s",
		"--attributes", pgtest.WriteFile(t, "teams.csv", "id,team\n1,home\n"),
		"--relationships", pgtest.WriteFile(t, "signals.csv", "subject,relationship,object,first_frame,last_frame\n1,flashes,2,8,12\n"))
	piped.Stdin = strings.NewReader(passingTable("north"))
	pgtest.Run(t, piped).OK()
	wantTexts(t, db.CLI("find", "d", "Team(a, 'home'), Flashes(a, b)", "-o", "csv").OK(), "north,8,12")

	db.Exec("select equivocal.label('d', 'pass', 'north:20', true)")
	wantTexts(t, db.CLI("import", "d", good, "--fps", "10").Stderr, "replaced 1 video")
	db.CLI("import", "d", good, "--fps", "25").OK()
	wantSame(t, "labels", labelsOf(db, "pass"), []string{"north:0 true example"})
}

func TestEventsAsSubtitlesAndSpreadsheets(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	table := strings.ReplaceAll(passingTable("=1+1"), ",1,car,", ",<b>--> x,car,") + strings.SplitN(passingTable("south"), "\n", 2)[1]
	db.CLI("import", "d", pgtest.WriteFile(t, "t.csv", table), "--fps", "10", "--first-frame", "1").OK()
	wantTexts(t, db.CLI("find", "d", carPasses, "-o", "csv").OK(), "\n'=1+1,24,25,")
	got := db.CLI("find", "d", carPasses, "-o", "vtt", "--video", "=1+1").OK()
	if want := "WEBVTT\n\n1\n00:00:02.300 --> 00:00:02.500\n" + carPasses + "\na=&lt;b&gt;--&gt; x b=2"; strings.TrimSpace(got) != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	db.CLI("find", "d", carPasses, "-o", "vtt").Fails("for one video", "--video")
	db.CLI("datasets", "-o", "vtt").Fails("only the events of find")
}

func TestFootageGivesRateSizeColoursAndClips(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	db, folder := pgtest.NewDatabase(t), t.TempDir()
	const name = "-y 'a' $(b)"
	pgtest.Run(t, exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-f", "lavfi",
		"-i", "color=red:s=100x60:r=10:d=4,drawbox=45:10:10:10:blue:fill", filepath.Join(folder, name+".mp4"))).OK()
	table := pgtest.WriteFile(t, "t.csv", passingTable(name))
	db.CLI("import", "d", table, "--video", t.TempDir()).Fails("is named after a video")
	db.CLI("import", "d", table).OK()

	db.CLI("import", "d", table, "--video", folder, "--colors").OK()
	wantTexts(t, db.CLI("datasets", "-o", "csv").OK(), "100x60")
	clips := filepath.Join(folder, "clips")
	const query = "Color(a, 'red'), Color(b, 'blue'), LeftOf(a, b); RightOf(a, b)"
	db.CLI("clips", "d", query, clips, "--pad", "0.5s").OK()
	frames := pgtest.Run(t, exec.CommandContext(t.Context(), "ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0",
		filepath.Join(clips, "001_y-a-b_24-25.mp4"))).OK()
	if strings.TrimSpace(frames) != "12" {
		t.Errorf("the clip has %s frames", frames)
	}
	db.CLI("clips", "d", query, clips).Fails("exists", "--replace")
}

func TestCleaningBringsATrackersEventsNearerTheTruth(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	events := func(path string, options ...string) int {
		dataset := "d" + strconv.Itoa(len(path)+len(options))
		db.CLI(append([]string{"import", dataset, pgtest.SharedFile(t, path), "--fps", "30"}, options...)...).OK()
		return pgtest.Value[int](db, "select count(*) from equivocal.find($1, 'Near(a, b)')", dataset)
	}
	const tracker = "data/mot-tracker/MOT17-02-FRCNN.txt"
	truth, raw := events("data/mot/MOT17-02-FRCNN"), events(tracker)
	stitched, smoothed := events(tracker, "--stitch", "1s"), events(tracker, "--stitch", "1s", "--smooth", "0.5s")
	if truth != 274 || raw != 625 || stitched > 610 || smoothed > 360 || smoothed < truth {
		t.Errorf("truth %d, raw %d, stitched %d, also smoothed %d", truth, raw, stitched, smoothed)
	}
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
