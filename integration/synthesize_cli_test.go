package integration

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
	"equivocal/synth"
)

func TestTheCLILearnsFromAFileAndWritesOneThatItReads(t *testing.T) {
	db := passingDataset(t)
	file := pgtest.WriteFile(t, "labels.csv", "\uFEFFVideo;Frame;Label;Objects\r\nv;45;Yes;1 2\r\nv;3;no;\r\nv;20;;\r\nv;99;skip;\r\n")
	result := db.CLI("synthesize", "d", "t", "--labels", file, "--negative", "v:60", "--method", "beam", "--top", "1", "-o", "json")
	var answers []struct{ Query, Reading, SQL string }
	if err := json.Unmarshal([]byte(result.OK()), &answers); err != nil || len(answers) != 1 || !strings.Contains(result.Stderr, "rows without a label: 1") {
		t.Fatalf("got %s%s", result.Stdout, result.Stderr)
	}
	wantSegments(t, db, "d", answers[0].Query, "v:40")
	want := []string{"v:40 true example {1,2}", "v:0 false example", "v:80 skipped", "v:60 false example"}
	wantSame(t, "labels", labelsOf(db, "t"), want)

	exported := pgtest.WriteFile(t, "exported.csv", db.CLI("tasks", "d", "t", "--labels", "-o", "csv").OK())
	db.CLI("tasks", "d", "t", "--drop").Fails("--drop-labels")
	db.CLI("tasks", "d", "t", "--drop", "--drop-labels").OK()
	db.CLI("synthesize", "d", "u", "--labels", exported, "--method", "beam").OK()
	wantSame(t, "labels read back", labelsOf(db, "u"), want)

	for args, text := range map[string]string{
		"tasks -o csv":                     `d,u,1,2,1,"{""method"":""beam""}",{}`,
		"tasks d u":                        answers[0].Query,
		"tasks d u --probabilities -o csv": "segment,probability\nv:40,",
	} {
		if out := db.CLI(strings.Fields(args)...).OK(); !strings.Contains(out, text) {
			t.Errorf("%s: no %q in\n%s", args, text, out)
		}
	}
}

func TestBadLabelsNameTheirPlaceAndChangeNothing(t *testing.T) {
	db := passingDataset(t)
	for content, texts := range map[string][]string{
		"segment,positive\nv:40,yes\nv:41,no\n":  {"line 3", `unknown segment "v:41"`},
		"segment,positive\nv:40,yes\nv:40,no\n":  {"line 2 and", "line 3 disagree"},
		"video,frame,positive\nv,500,yes\n":      {"line 2", "no segment at frame 500"},
		"video,frame,positive\nw,5,yes\n":        {"line 2", `unknown video "w"`},
		"segment,positive,objects\nv:40,yes,9\n": {"line 2", `no object "9"`},
	} {
		db.CLI("synthesize", "d", "t", "--labels", pgtest.WriteFile(t, "labels.csv", content)).Fails(append(texts, "labels.csv")...)
	}
	var many strings.Builder
	for i := range synth.MaxLabels + 1 {
		fmt.Fprintln(&many, i, "no")
	}
	db.CLI("synthesize", "d", "t", "--labels", pgtest.WriteFile(t, "many.txt", many.String())).Fails("at most 20000 labels")
	db.CLI("synthesize", "d", "t").Fails(`unknown task "t"`, "--positive")
	db.CLI("synthesize", "d", "t", "--budget", "many").Fails("--budget", "number")
	db.CLI("synthesize", "d", "t", "--starter", "Car(a), Naer(a, b)").Fails("^", `did you mean "Near"`)
	if n := pgtest.Value[int](db, "select count(*) from equivocal.tasks"); n != 0 {
		t.Errorf("%d tasks were left behind", n)
	}
	db.CLI("synthesize", "d", "t", "--negative", "v:0").Fails("no positive label", "--positive")
}

func TestTheCLIAsks(t *testing.T) {
	db := passingDataset(t)
	command := db.Command("synthesize", "d", "t", "--positive", "v:40", "--method", "beam", "--ask")
	command.Stdin = strings.NewReader("undo\nwhat\nyes 9\ny a 2\nu\nn\ns\nquit\nn\n")
	result := pgtest.Run(t, command)
	result.OK()
	for _, text := range []string{"best so far: ", "nothing to undo", "answer y", `no object "9"`, "car; color red", "┌frame "} {
		if !strings.Contains(result.Stderr, text) {
			t.Errorf("no %q in\n%s", text, result.Stderr)
		}
	}
	var given []string
	for _, label := range labelsOf(db, "t") {
		given = append(given, label[strings.Index(label, " ")+1:])
	}
	wantSame(t, "labels", given, []string{"true example", "false asked", "skipped"})
}

func TestTheDemoCanBeRunAgain(t *testing.T) {
	db := pgtest.NewDatabase(t)
	first := db.CLI("demo").OK()
	if !strings.Contains(first, "Overtakes(") || !strings.Contains(first, "first_frame") || !strings.HasSuffix(first, "equivocal serve") {
		t.Errorf("got\n%s", first)
	}
	db.Exec("select equivocal.label('demo', 'mine', 'street-0000:0', true)")
	if again := db.CLI("demo").OK(); again != first || len(labelsOf(db, "mine")) != 1 {
		t.Errorf("the second run lost a label, or gave\n%s", again)
	}
	if len(segmentsFound(db, "demo", "Bus(a), Crosses(a, 'stop_east'), Moving(a, 2m/s)")) == 0 {
		t.Error("the demo's lines or metres find nothing")
	}
	importVideos(t, db, "own", "", passingVideo("v", 10, 5))
	db.CLI("demo", "--dataset", "own").Fails("videos of your own")
}

func TestSavingALearnedQueryReplacesOnlyALearnedOne(t *testing.T) {
	db := passingDataset(t)
	save := []string{"synthesize", "d", "t", "--method", "beam", "--save", "--positive", "v:40"}
	db.CLI(save...).OK()
	db.CLI(append(save, "--negative", "v:0", "--negative", "v:60")...).OK()
	wantSegments(t, db, "d", "t", "v:40")

	db.CLI("query", "save", "d", "t", "Car(mine)", "--replace").OK()
	db.CLI(save...).Fails("a query of your own")
	if saved := pgtest.Value[string](db, "select query from equivocal.saved_queries"); saved != "Car(mine)" {
		t.Errorf("the user's query became %s", saved)
	}
}
