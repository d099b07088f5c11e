package formats

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"equivocal/internal/frameset"
)

func labelsRead(t *testing.T, content string) string {
	t.Helper()
	rows, err := ReadLabels(t.Context(), "-", strings.NewReader(content), false)
	if err != nil {
		return err.Error()
	}
	var read []string
	for _, row := range rows {
		where := cmp.Or(row.Segment, row.Video)
		if row.Frame != nil {
			where += fmt.Sprint("@", *row.Frame)
		}
		if row.Frames != nil {
			where += fmt.Sprint("@", frameset.Set(row.Frames))
		}
		if row.Seconds != nil {
			where += fmt.Sprint("@", *row.Seconds)
		}
		verdict := []string{"undecided", "yes", "no", "skip"}[row.Verdict]
		read = append(read, fmt.Sprint(where, " ", verdict, row.Objects, row.Subject, row.Behavior))
	}
	return strings.Join(read, " ")
}

func TestLabelsAreReadAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("segment\tpositive\r\na:0\tTRUE\r\nb\tFALSE\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{
		"segment,positive\na:0,yes\nb,no", utf16, "\uFEFFSegment ID;Label;Notes\r\n\"a:0\";1;\"x;y\"\r\n\r\nb;0;\r\n;;\r\n",
		"sep=;\nanswer;segment\nY;a:0\nN;b\n", "a:0,1\nb,0\n", "# my labels\na:0 +\nb -\n", "segment|label\ra:0|t\rb|f\r", ",segment,label\n0,a:0,1.0\n1,b,0.0\n",
	} {
		if got := labelsRead(t, content); got != "a:0 yes[] b no[]" {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestLabelsByFrameWithObjectsAndWithSlips(t *testing.T) {
	for content, want := range map[string]string{
		"video,first_frame,objects,label\nv,7,\"{\"\"a\"\":\"\"2\"\",\"\"b\"\":\"\"1\"\"}\",y\nv,9,,\n": "v@7 yes[2 1]  undecided[]",
		"vid,positive,objects\n'-v,y,[3]\nw,skip,\n":                                                    "-v yes[3] w skip[]",
		"segment,positive\na,yes\nb,maybe\n":                                                            `line 3: "maybe" is not a label`,
		"a,ye\nb,no\nc,no\n":                                                                            `line 1: "ye" is not a label`,
		"segment,positive\n,yes\n":                                                                      "line 2: the row names no segment",
		"video,frame,positive\nv,1:30,yes\n":                                                            `line 2: the frame is "1:30"`,
		"segment,positive\n\"a,yes\n":                                                                   "line 2: a quote is never closed",
		"segment\na\nb\n":                                                                               "the columns segment and positive",
		"PK\x03\x04":                                                                                    "save the sheet as CSV",
		"":                                                                                              "there are no labels",
	} {
		if got := labelsRead(t, content); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestBoutsAreReadFromTablesAndFromBORIS(t *testing.T) {
	const (
		titles     = "Observation id,o,,,\n,,,,\nPlayer #1,a.avi,,,\nTime offset (s),1.0,,,\n,,,,\n"
		tabular    = "Time,Media file path,Subject,Behavior,Status\n"
		aggregated = "Observation id\tSource\tTime offset (s)\tSubject\tBehavior\tBehavior type\tStart (s)\tStop (s)\tMedia file name\n"
	)
	for _, c := range [][2]string{
		{"video,first_frame,last_frame,objects\nv,7,12,9 3\nw,,,\n", "v@7-12 yes[9 3] w undecided[]"},
		{"video,first_frame,last_frame,start_time,end_time,label\nv,7,12,2026-01-01 10:00,2026-01-01 10:01,n\n", "v@7-12 no[]"},
		{"Video;Start (s);End (s);Event\nv;1,5;0:01:02,25;rear\n", "v@[1.5 62.25] yes[]rear"},
		{"segment,positive,frames\nv:0,yes,\"{[3,8),[10,12]}\"\n", "v:0@3-7 10-12 yes[]"},
		{titles + tabular + "2,a.avi,m,run,START\n3,a.avi,f,run,START\n4,a.avi,m,run,STOP\n5,a.avi,m,hop,POINT\n",
			"a.avi@[1 3] yes[]mrun a.avi yes[]frun a.avi@[4 4] yes[]mhop"},
		{aggregated + "o\tplayer #1:a.avi\t-1\tm\trun\tSTATE\t1\t2.5\ta.avi\n", "a.avi@[2 3.5] yes[]mrun"},
		{"Observation id,Source,Subject,Behavior,Behavior type,Time,Media file name\n" +
			"o,a.avi,,run,START,1,a.avi\no,a.avi,,run,STOP,2,a.avi\n", "a.avi@[1 2] yes[]run"},

		{aggregated + "o\tplayer #1:a.avi;b.avi\t0\tm\trun\tSTATE\t1\t2\tb.avi\n", "several media files"},
		{"Player #1,b.avi,,,\n" + titles + tabular, "several media files"},
		{tabular + "2,a.avi,m,run,STOP\n", `line 2: "run" stops, but has not started`},
		{"Time;Behavior;Status\n18,075;run;START\n19,100;Run;STOP\n", "@[18.075 19.1] yes[]run"},
		{"video,start_time,end_time\nv,NaN,1\n", `line 2: the time is "NaN"`},
		{"video,start,end\nv,1,2\n", `column "end" may count frames or seconds`},
		{"video,first_frame,last_frame\nv,9,2\n", "line 2: the last frame, 2, is before the first, 9"},
		{"video,first_frame,last_frame\nv,9,\n", "line 2: the frame is"},
		{"video,start_time,end_time\nv,2026-01-01 10:00:00,2026-01-01 10:00:05\n", "from the start of the footage"},
		{"segment,positive,frames\nv,yes,125\n", `"125" is not a list of frames`},
	} {
		if got := labelsRead(t, c[0]); !strings.Contains(got, c[1]) {
			t.Errorf("%q: got %s, want %s", c[0], got, c[1])
		}
	}
}
