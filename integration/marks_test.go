package integration

import (
	"path/filepath"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

func TestTwoEventsInASegmentHaveTheirOwnVerdicts(t *testing.T) {
	db := passingDataset(t)
	db.Exec(`select equivocal.create_task('d', 't', effort => 0.01);
		select equivocal.label('d', 't', 'v:40', true, objects => '{2,1}', frames => '{[44,47],[50,52]}');
		select equivocal.label('d', 't', 'v:40', false, objects => '{1,2}', frames => '{[44,47]}');
		select equivocal.label('d', 't', 'v:0', false, objects => '{1}')`)
	want := []string{
		"v:40 true example {2,1} {[44,48),[50,53)}", "v:40 false example {1,2} {[44,48)}", "v:0 false example {1}",
	}
	wantSame(t, "labels", labelsOf(db, "t"), want)
	if !pgtest.Value[bool](db, "select label_f1 = 1 from equivocal.synthesize('d', 't') limit 1") {
		t.Error("the no on one event counts against its segment")
	}

	export := filepath.Join(t.TempDir(), "d.jsonl")
	db.CLI("export", "d", export).OK()
	db.Exec("select equivocal.drop_dataset('d', true)")
	db.CLI("import", "d", export).OK()
	wantSame(t, "exported labels", labelsOf(db, "t"), want)

	db.Exec("select equivocal.label('d', 't', 'v:40', null, objects => '{2,1}', frames => '{[50,52]}')")
	db.Exec("select equivocal.label('d', 't', 'v:40', null, objects => '{1,2}')")
	wantSame(t, "the rest", labelsOf(db, "t"), []string{"v:40 true example {2,1} {[44,48)}", want[2]})
}

func TestATaskLearnsFromWhatWasWatchedAfterAnyNewCut(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 100, 50), passingVideo("w", 100, 30))
	db.Exec(`select equivocal.create_task('d', 't', effort => 0.1, starter => $1)`, carPasses)
	db.Exec(`select equivocal.label('d', 't', s, s = 'v:40') from unnest('{v:0,v:20,v:40,v:80}'::text[]) s;
		insert into equivocal.labels (dataset, task, segment, positive) values ('d', 't', 'w:20', true);
		select equivocal.skip('d', 't', 'v:60')`)
	for _, length := range []string{"15f", "whole", "50f", "20f"} {
		db.Exec("select equivocal.set_dataset('d', segment_length => $1)", length)
		got := pgtest.Value[string](db, `select concat_ws(' ', positives, negatives, skipped, label_f1,
				(select count(*) from equivocal.labels join equivocal.segments using (dataset, video, segment)),
				equivocal.next_segment('d', 't') like 'v%' is true)
			from equivocal.task_status('d', 't')`)
		if got != "2 3 1 1 6 f" {
			t.Errorf("cut into %s: got %s", length, got)
		}
	}
	wantSame(t, "labels", labelsOf(db, "t"), []string{
		"v:0 false example", "v:20 false example", "v:40 true example", "v:80 false example", "w:20 true example",
		"v:60 skipped",
	})
}

func TestTheTerminalProposesWhoAndWhen(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "whole", passingVideo("a", 40, 20), passingVideo("b", 40, 20))
	db.Exec("select equivocal.create_task('d', 't', effort => 0.1, starter => $1)", carPasses)
	db.Exec("select equivocal.label('d', 't', 'a', true)")
	proposed := pgtest.Value[[]string](db, `select array[objects::text, frames::text]
		from equivocal.propose_marks('d', 't', 'b') limit 1`)
	wantSame(t, "all proposed frames",
		pgtest.Column[string](db, "select range_agg(frames)::text from equivocal.propose_marks('d', 't', 'b')"),
		pgtest.Column[string](db, `select range_agg(int4range(first_frame, last_frame, '[]'))::text
			from equivocal.task_status('d', 't'), equivocal.find('d', query, '{b}')`))
	for typed, want := range map[string]string{
		"y":                         " " + proposed[0] + " " + proposed[1],
		"y 9-2\ny 90-99\ny 3-5,8-9": " " + proposed[0] + " {[3,6),[8,10)}",
		"y b 1":                     " {2,1} " + proposed[1],
		"y -":                       "",
	} {
		command := db.Command("synthesize", "d", "t", "--ask", "--unlabel", "b")
		command.Stdin = strings.NewReader(typed + "\n")
		wantTexts(t, pgtest.Run(t, command).Stderr, "proposed: ", "in frames ")
		wantSame(t, typed, labelsOf(db, "t"), []string{"a true example", "b true asked" + want})
	}
}

func TestTheSameIsLearnedFromExcerptsHereAndOnShards(t *testing.T) {
	db := pgtest.NewDatabase(t)
	addShardsAndPart(t, db)
	db.Exec(`select equivocal.create_task('far', 't', effort => 0.1, starter => $1)`, carPasses)
	db.Exec(`select equivocal.label('far', 't', 'v:20', true), equivocal.label('far', 't', 'v:0', false),
		equivocal.add_labels('far', 't', $$select 'v' as video, 40 as first_frame, 59 as last_frame, 'no' as label$$)`)
	db.Exec("select equivocal.set_dataset('far', segment_length => '8f')")
	const answers = "select query || label_f1 from equivocal.synthesize('far', 't') where label_f1 = 1"
	there := pgtest.Column[string](db, answers)
	db.Exec("select equivocal.move_dataset('far', '{}'); delete from equivocal.populations")
	wantSame(t, "answers", pgtest.Column[string](db, answers), there)
}
