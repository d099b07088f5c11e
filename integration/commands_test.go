package integration

import (
	"regexp"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

func TestTheDatasetCommands(t *testing.T) {
	db := pgtest.NewDatabase(t)
	if result := db.CLI("datasets"); result.OK() != "" || !strings.Contains(result.Stderr, "equivocal import") {
		t.Errorf("with no datasets: got %q and %q", result.Stdout, result.Stderr)
	}
	unsized := passingVideo("w", 60, 99)
	unsized.Width, unsized.Height = 0, 0
	importVideos(t, db, "d", "20f", passingVideo("v", 60, 30), unsized)

	for _, c := range []struct {
		args []string
		want string // a pattern for standard output
	}{
		{[]string{"datasets"}, `\nd +2 +6 +4 +240 +12s +10 +100x100, unknown +20f +0$`},
		{[]string{"datasets", "--output", "json"}, `"boxes": 240, "duration": 12, "fps": \[10\]`},
		{[]string{"info", "d"}, `(?s)240.*\nCar\(a\) .*\nColor\(a, 'blue'\) .*"blue", "red".*\nNear\(a, b\[, t\]\) `},
		{[]string{"info", "d", "--all"}, `\nLeftQuadrant\(a\) .*video "w" lacks.*equivocal set d --size`},
		{[]string{"info", "d", "--videos", "--output", "csv"}, `\nv,0,59,3,2,120,10,100x100,,,{}\nw,0,59,3,2,120,10,,,,{}$`},
		{[]string{"find", "d", carPasses}, `\nv +29 +30 +a=1 b=2 +0-29; 30-59 +2.90 +0.20$`},
		{[]string{"find", "d", carPasses, "--output", "json"}, `"objects": \{"a":"1","b":"2"\}, "steps": \[\[0,29\],\[30,59\]\]`},
		{[]string{"find", "d", carPasses, "--segments", "--output", "csv"}, `^segment\nv:20$`},
		{[]string{"set", "d", "--size", "100x100", "--video", "w"}, `^$`},
		{[]string{"info", "d"}, `\nLeftQuadrant\(a\) `},
	} {
		if got := db.CLI(c.args...).OK(); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%q: got\n%s\nwant %s", c.args, got, c.want)
		}
	}
	for _, form := range [][]string{nil, {"--relational"}} {
		sql := db.CLI(append([]string{"sql", "d", carPasses}, form...)...).OK()
		if got := db.Psql(sql).OK(); got != "v:20" {
			t.Errorf("got %q from\n%s", got, sql)
		}
	}

	for _, command := range []string{"info", "drop"} {
		db.CLI(command, "other").Fails(`unknown dataset "other"`, `"d"`)
	}
	db.CLI("set", "d").Fails("size")
	db.CLI("set", "d", "--size", "100").Fails("1920x1080")
	db.CLI("set", "d", "--fps", "0", "--size", "9x9").Fails("frame rate")
	addLabels(db, "v:20")
	db.CLI("set", "d", "--segment", "whole").OK()
	wantLabelled(t, db, "v")
	db.CLI("drop", "d").Fails("--drop-labels")
	db.CLI("drop", "d", "--drop-labels").OK()
	db.CLI("find", "d", carPasses).Fails(`unknown dataset "d"`)
}

func TestADatabaseWithoutTheExtensionIsNamed(t *testing.T) {
	pgtest.SharedServer(t).NewEmptyDatabase(t).CLI("datasets").Fails("does not have the equivocal extension", "equivocal db install")
}
