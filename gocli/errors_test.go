package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"equivocal/fault"
)

func TestErrorShowsCaretDetailAndHint(t *testing.T) {
	failure := fault.NotFound("predicate", "Naer", []string{"Near"})
	failure.Source, failure.Position = "Car(a);\nZone(a, '北'), Naer(a, b)", 23
	var said bytes.Buffer
	(&app{stderr: &said}).printError(fmt.Errorf("saved.txt: %w", failure))
	want := `error: saved.txt: unknown predicate "Naer"
  Zone(a, '北'), Naer(a, b)
                 ^
detail: there are: "Near"
hint: did you mean "Near"?
`
	if said.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &said, want)
	}
}

func TestCaretInLongSourceAndPastItsEnd(t *testing.T) {
	line, caret, _ := strings.Cut(pointAt(strings.Repeat("a", 500)+"!"+strings.Repeat("b", 500), 501), "\n")
	if len(line) > 130 || strings.Index(line, "!") != strings.Index(caret, "^") {
		t.Errorf("got\n%s\n%s", line, caret)
	}
	if got, want := pointAt("Near(", 99), "  Near(\n       ^"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMisuseIsToldApartFromFailure(t *testing.T) {
	t.Setenv("EQUIVOCAL_HOME", t.TempDir())
	for args, want := range map[string]struct {
		code int
		says string
	}{
		"--version":           {0, "equivocal " + version},
		"completion bash":     {0, "complete -o default"},
		"psq":                 {exitMisused, "psql"},
		"db url extra":        {exitMisused, "usage: equivocal db url"},
		"db url --output xml": {exitMisused, "table, csv, json"},
		"db stop --db other":  {exitFailed, "only the private server"},
	} {
		var said bytes.Buffer
		code := run(t.Context(), &app{stdout: &said, stderr: &said}, strings.Fields(args))
		if code != want.code || !strings.Contains(said.String(), want.says) {
			t.Errorf("%s: exit code %d and\n%s\nwant %d and %q", args, code, &said, want.code, want.says)
		}
	}
}
