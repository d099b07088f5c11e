package formats

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func labelsRead(t *testing.T, content string) string {
	t.Helper()
	rows, err := ReadLabels(t.Context(), "-", strings.NewReader(content))
	if err != nil {
		return err.Error()
	}
	var read []string
	for _, row := range rows {
		if row.Frame != nil {
			row.Segment += fmt.Sprint("@", *row.Frame)
		}
		read = append(read, fmt.Sprint(row.Segment, " ", []string{"undecided", "yes", "no", "skip"}[row.Verdict], slices.Sorted(slices.Values(row.Objects))))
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
		"video,first_frame,objects,label\nv,7,\"{\"\"a\"\":\"\"2\"\",\"\"b\"\":\"\"1\"\"}\",y\nv,9,,\n": "v@7 yes[1 2]  undecided[]",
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
