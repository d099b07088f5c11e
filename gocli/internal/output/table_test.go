package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func printedAs(t *testing.T, format Format, r *Table) string {
	t.Helper()
	var out bytes.Buffer
	if err := r.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestResultsInEachFormat(t *testing.T) {
	r := NewTable("video", "frame", "score", "objects", "kept")
	r.Add(Text("交差点"), Int(7), Float(0.125, 1), JSON(map[string]string{"a": "<1>"}), Bool(true))
	r.Add(Text("a,b"), Int(-1200), Float(math.NaN(), 1), Cell{}, Bool(false))
	for format, want := range map[Format]string{
		FormatTable: `video   frame  score  objects      kept
交差点      7    0.1  {"a":"<1>"}  yes
a,b     -1200                      no
`,
		FormatCSV: `video,frame,score,objects,kept
交差点,7,0.125,"{""a"":""<1>""}",true
"a,b",-1200,,,false
`,
		FormatJSON: `[
  {"video": "交差点", "frame": 7, "score": 0.125, "objects": {"a":"<1>"}, "kept": true},
  {"video": "a,b", "frame": -1200, "score": null, "objects": null, "kept": false}
]
`,
	} {
		if got := printedAs(t, format, r); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", format, got, want)
		}
	}
	if got := printedAs(t, FormatJSON, NewTable("video")); got != "[]\n" {
		t.Errorf("no rows as JSON: %q", got)
	}
}

func TestAnEventsCellsInEachFormat(t *testing.T) {
	r := NewTable("objects", "steps")
	r.Add(Pairs(map[string]string{"b": `"2\`, "a": "\u009b"}), Spans([][2]int{{-3, 0}, {7, 12}}))
	r.Add(Pairs(map[string]string{}), Spans([][2]int{{1, 1}}))
	for format, want := range map[Format]string{
		FormatTable: `objects         steps
a=\u009b b="2\  -3-0; 7-12
                1-1
`,
		FormatJSON: `[
  {"objects": {"a":"\u009b","b":"\"2\\"}, "steps": [[-3,0],[7,12]]},
  {"objects": {}, "steps": [[1,1]]}
]
`,
	} {
		if got := printedAs(t, format, r); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestCSVHoldsNoFormulas(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1",
		"-1": "-1", "a=b": "a=b", "": "",
	} {
		if got := Text(text).csv(); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestNamesCannotSteerTheTerminal(t *testing.T) {
	const name = "a\x1b[2J\n\u009b\u202e\x7f"
	r := NewTable("video")
	r.Add(Text(name))
	if got, want := printedAs(t, FormatTable, r), "video\n"+`a\x1b[2J\n\u009b\u202e\x7f`+"\n"; got != want {
		t.Errorf("table %q, want %q", got, want)
	}
	if got := Printable("a\x9b2J"); got != "a\ufffd2J" {
		t.Errorf("a byte that is no UTF-8 became %q", got)
	}
	encoded := printedAs(t, FormatJSON, r)
	var rows []struct{ Video string }
	if err := json.Unmarshal([]byte(encoded), &rows); err != nil || rows[0].Video != name || strings.ContainsAny(encoded, "\x1b\u009b\u202e\x7f") {
		t.Errorf("JSON %q decodes to %q, %v", encoded, rows, err)
	}
}

func TestALongTableKeepsEachRowInItsPlace(t *testing.T) {
	for _, rows := range []int{pageRows - 1, pageRows, 4321} {
		numbers, aligned, csv := make([]int, rows), "     n\n", "n\n"
		for i := range numbers {
			if numbers[i] = i; i == rows-1 {
				numbers[i] = -12345
			}
			aligned, csv = aligned+fmt.Sprintf("%6d\n", numbers[i]), csv+fmt.Sprintln(numbers[i])
		}
		table := TableOf(numbers)
		table.Column("n", func(n *int) Cell { return Int(*n) })
		if printedAs(t, FormatCSV, table.Table) != csv || printedAs(t, FormatTable, table.Table) != aligned {
			t.Errorf("%d rows are not printed in order, or not in one column", rows)
		}
		var decoded []struct{ N int }
		err := json.Unmarshal([]byte(printedAs(t, FormatJSON, table.Table)), &decoded)
		if err != nil || !slices.EqualFunc(decoded, numbers, func(got struct{ N int }, n int) bool { return got.N == n }) {
			t.Errorf("%d rows as JSON: got %d, %v", rows, len(decoded), err)
		}
	}
}
