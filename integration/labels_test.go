package integration

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

func labelsOf(db *pgtest.Database, task string) []string {
	return pgtest.Column[string](db, `select concat_ws(' ', segment, coalesce(positive::text, 'skipped'), case when positive is not null then source end, objects, frames)
		from equivocal.labels where task = $1 order by ordinal`, task)
}

// passingDataset is "d", with the segments v:0, v:20 ... v:80, of which v:40 shows carPasses.
func passingDataset(t *testing.T) *pgtest.Database {
	t.Helper()
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 100, 50))
	return db
}

func TestALabelIsRevisedInPlace(t *testing.T) {
	db := passingDataset(t)
	db.Exec(`select equivocal.skip('d', 't', 'v:80'); select equivocal.label('d', 't', 'v:40', true, objects => '{2,1,2}');
		select equivocal.label('d', 't', 'v:0', true, 'result', '{1}'); select equivocal.label('d', 't', 'v:20', false)`)
	db.Exec(`select equivocal.label('d', 't', 'v:0', false, 'example'); select equivocal.label('d', 't', 'v:40', true);
		select equivocal.skip('d', 't', 'v:40'); select equivocal.label('d', 't', 'v:20', null); select equivocal.label('d', 't', 'v:80', false)`)
	want := []string{"v:40 true example {2,1}", "v:0 false result", "v:80 false example"}
	wantSame(t, "labels", labelsOf(db, "t"), want)

	db.Exec("select equivocal.create_task('d', 'copy', labels_from => 't', effort => 0.01); select equivocal.skip('d', 'copy', 'v:20')")
	if next := pgtest.Value[string](db, "select equivocal.next_segment('d', 'copy')"); next != "v:60" {
		t.Fatalf("asked about %s, but only v:60 is open", next)
	}
	db.For(t).Exec("select equivocal.label('d', 'copy', 'v:60', false); select equivocal.label('d', 'copy', 'v:40', true, objects => '{}')")
	wantSame(t, "copied labels", labelsOf(db, "copy"), []string{"v:40 true example", want[1], want[2], "v:20 skipped", "v:60 false asked"})
	if !pgtest.Value[bool](db, "select equivocal.next_segment('d', 'copy') is null") {
		t.Error("it asks on when no segment is left")
	}

	wantRefusal(t, db, "select equivocal.drop_task('d', 'copy')", "2BP01", "drop_labels => true")
	db.Exec("select equivocal.drop_task('d', 'copy', true)")
	wantSame(t, "tasks", pgtest.Column[string](db, "select concat_ws(' ', task, positives, negatives) from equivocal.task_sizes"), []string{"t 1 2"})
}

func TestBadInputToTasksIsRefused(t *testing.T) {
	db := passingDataset(t)
	db.Exec("select equivocal.label('d', 'none', 'v:0', false)")
	for _, bad := range [][]string{
		{"label('e', 't', 'v:0', true)", "42704", `unknown dataset "e"`, `"d"`},
		{"label('d', 't', 'v:41', true)", "42704", `unknown segment "v:41"`, `"v:40"`},
		{"label('d', 'none', 'v:41', null)", "42704", `unknown segment "v:41"`},
		{"label('d', 'nonne', 'v:0', null)", "42704", `did you mean "none"`},
		{"label('d', 't', null, true)", "22023", "segment must not be null"},
		{"label('d', '', 'v:0', true)", "22023", "1 to 200"},
		{"label('d', 't', 'v:0', true, 'guess')", "42704", `"asked"`},
		{"label('d', 't', 'v:0', true, objects => '{7}')", "42704", `no object "7"`, `"1", "2"`},
		{"label('d', 't', 'v:0', true, objects => '{1,NULL}')", "22023", "objects"},
		{"label('d', 't', 'v:0', false, objects => '{7}')", "42704", `no object "7"`},
		{"label('d', 't', 'v:40', true, frames => '{[0,19]}')", "22023", "none of the frames 0-19", "40-59"},
		{"label('d', 't', 'v:40', true, frames => '{[45,)}')", "22023", "a first and a last"},
		{"label('d', 't', 'v:0', true, frames => '{[-5,5]}')", "22023", "a first and a last"},
		{"skip('d', 't', 'w')", "42704", `unknown segment "w"`},
		{"next_segment('d', 't')", "42704", `unknown task "t"`, `"none"`},
		{"next_segment('d', 'none')", "55000", "no positive label", "label a segment"},
		{"synthesize('d', 'none')", "55000", "no positive label", "label a segment"},
		{"synthesize('d', '{}', '{v:0}')", "55000", "no positive label"},
		{"synthesize('d', null, null)", "55000", "no positive label"},
		{"synthesize('d', '{v:0}', '{v:0}')", "22023", "both"},
		{"synthesize('d', '{v:40}', '{v:1}')", "42704", `unknown segment "v:1"`},
		{"segment_probabilities('d', 'none', '{x}')", "42704", `unknown segment "x"`},
		{"create_task('d', 'none')", "42710", "set_task"},
		{"set_task('d', 't')", "42704", `unknown task "t"`},
		{"drop_task('d', 't')", "42704", `unknown task "t"`},
		{"create_task('d', 't', method => 'bean')", "42704", `did you mean "beam"`},
		{"create_task('d', 't', budget => -1)", "22023", "budget is -1"},
		{"create_task('d', 't', effort => 'NaN')", "22023", "finite"},
		{"create_task('d', 't', alphas => '{1,2}')", "22023", "3 numbers"},
		{"create_task('d', 't', vocabulary => '{Naer}')", "42704", `did you mean "near"`},
		{"create_task('d', 't', starter => 'Car(a), Naer(a, b)')", "42704", `did you mean "Near"`},
		{"create_task('d', 't', starter => 'Color(a, ''rde'')')", "42704", `"red"`},
		{"create_task('d', 't', starter => 'Car(a);Car(a);Car(a);Car(a);Car(a);Car(a)')", "0A000", "the starter has more than"},
		{`create_task('d', 't', filter => '{"video": "w"}')`, "42704", `unknown video "w"`},
		{`create_task('d', 't', filter => '{"video": []}')`, "55000", "no video passes"},
		{`create_task('d', 't', filter => '[1]')`, "22P03", "cannot read the filter"},
		{"create_task('d', 't', labels_from => 'nonne')", "42704", `did you mean "none"`},
	} {
		wantRefusal(t, db, "select equivocal."+bad[0], bad[1], bad[2:]...)
	}
	wantSame(t, "tasks", pgtest.Column[string](db, "select task || ' ' || status from equivocal.tasks, equivocal.task_status(dataset, task)"),
		[]string{"none needs_positive"})
}

func TestRowsChangedByHandDoNotBreakATask(t *testing.T) {
	db := passingDataset(t)
	importVideos(t, db, "d", "20f", passingVideo("w", 100, 50))
	db.Exec(`select equivocal.create_task('d', 't', effort => 0.01);
		select equivocal.label('d', 't', s, true) from unnest('{v:40,w:40}'::text[]) s; select equivocal.next_segment('d', 't')`)
	db.Exec("update equivocal.populations set state = 'nonsense'; delete from equivocal.videos where video = 'w'")
	if n := pgtest.Value[int](db, "select positives from equivocal.task_status('d', 't') where explains"); n != 1 {
		t.Errorf("it learns from %d labels, want the one whose segment is left", n)
	}
	db.Exec(`select equivocal.label('d', 't', 'w:40', null); update equivocal.tasks set options = '{"budget": "many"}'`)
	wantRefusal(t, db, "select equivocal.next_segment('d', 't')", "22P03", "malformed")
	db.Exec("select equivocal.drop_task('d', 't', true)")
}

func TestConcurrentLabellingLosesNothing(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "10f", passingVideo("v", 400, 205))
	c, labels := driver(t, db), make([]client.Label, 40)
	for i := range labels {
		labels[i] = client.Label{Segment: "v:" + strconv.Itoa(10*i), Positive: i == 20}
	}
	backwards := slices.Clone(labels[10:])
	slices.Reverse(backwards)
	var sessions sync.WaitGroup
	for _, share := range [][]client.Label{labels[:30], backwards, labels[15:25]} {
		sessions.Go(func() {
			err := errors.Join(c.Label(t.Context(), "d", "t", share...), c.SetTask(t.Context(), "d", "t", client.TaskOptions{Effort: new(0.01)}))
			if _, failure := c.NextSegment(t.Context(), "d", "t"); err != nil || failure != nil {
				t.Error(err, failure)
			}
		})
	}
	sessions.Wait()
	if n := len(labelsOf(db, "t")); n != len(labels) {
		t.Errorf("%d labels, want %d", n, len(labels))
	}
}

func TestAnOpenQuestionMakesNobodyWait(t *testing.T) {
	db := passingDataset(t)
	db.Exec("select equivocal.create_task('d', 't', effort => 0.01); select equivocal.label('d', 't', 'v:40', true)")
	db.Exec("begin; select equivocal.next_segment('d', 't')")
	other := db.For(t)
	other.Exec(`set lock_timeout = '5s'; select equivocal.label('d', 't', equivocal.next_segment('d', 't'), false);
		select equivocal.set_task('d', 't', budget => 9); select equivocal.synthesize('d', 't')`)
	db.Exec("select equivocal.label('d', 't', equivocal.next_segment('d', 't'), false); commit")
	if labels := labelsOf(db, "t"); len(labels) != 3 {
		t.Errorf("got %q, want three labels", labels)
	}
}

func TestAReaderCanAskButNotLabel(t *testing.T) {
	db := passingDataset(t)
	db.Exec("select equivocal.create_task('d', 't', effort => 0.01); select equivocal.label('d', 't', 'v:40', true)")
	reader, role := db.As("reader")
	db.Exec("grant usage on schema equivocal to " + role + "; grant select on all tables in schema equivocal to " + role)
	const next = "select equivocal.next_segment('d', 't')"
	wantSame(t, "the question", pgtest.Column[string](reader, next), pgtest.Column[string](db, next))
	wantRefusal(t, reader, "select equivocal.label('d', 't', 'v:0', false)", "42501")
	db.Exec("revoke select on equivocal.segments from " + role)
	wantRefusal(t, reader, "select equivocal.synthesize('d', 't')", "42501")
}

func TestALongSynthesisCanBeStopped(t *testing.T) {
	tr := taughtStreet(t)
	tr.start("quick")
	want := tr.on(tr.db.For(t)).answers("quick")
	for task, options := range map[string]string{
		"posterior": "effort => 1000",
		"beam":      "method => 'beam', beam_width => 1000, max_predicates => 12, max_steps => 5, max_variables => 4, duration_step => 1, max_duration => 50",
	} {
		tr.db.Exec("select equivocal.create_task('d', $1, labels_from => 'quick', "+options+")", task)
		wantRefusal(t, tr.db, "set local statement_timeout = '150ms'; select equivocal.synthesize('d', '"+task+"')", "57014")
		ctx, cancel := context.WithTimeout(t.Context(), 150*time.Millisecond)
		if _, err := driver(t, tr.db).Synthesize(ctx, "d", task); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v, want the context's error", task, err)
		}
		cancel()
	}
	wantSame(t, "answers after the timeouts", tr.answers("quick"), want)
}

func TestATaskTooLargeForItsMemoryIsRefused(t *testing.T) {
	tr := taughtStreet(t)
	tr.start("t")
	tr.db.Exec("set equivocal.memory = '1MB'")
	if tr.next("t") == "" {
		t.Error("the model does not go on alone")
	}
	tr.db.Exec("select equivocal.set_task('d', 't', method => 'posterior')")
	wantRefusal(t, tr.db, "select equivocal.next_segment('d', 't')", "54000", "equivocal.memory", "raise")
	tr.db.Exec("reset equivocal.memory")
	if tr.next("t") == "" {
		t.Error("no question with the memory back")
	}
}
