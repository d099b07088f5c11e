package integration

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/calibration"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// carNearWalker is the event that the tests teach, in the dataset "d" of taughtStreet.
const carNearWalker = "Duration((Pedestrian(a), Car(b), Near(a, b, 2)), 5)"

func streetVideos() []*tracks.Video {
	videos := make([]*tracks.Video, 2)
	for i := range videos {
		videos[i] = streetsim.Generate(streetsim.Options{Seconds: 300, FPS: 10}, i)
		videos[i].Camera = []string{"north", "south"}[i]
	}
	return videos
}

// teacher answers a task's questions from a query.
type teacher struct {
	db    *pgtest.Database
	truth []string
}

func taughtStreet(t *testing.T) teacher {
	t.Helper()
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", streetVideos()...)
	return teacher{db, segmentsFound(db, "d", carNearWalker)}
}

// on is the same teacher with another session.
func (tr teacher) on(db *pgtest.Database) teacher { return teacher{db, tr.truth} }

// start makes a task that searches little, with three examples.
func (tr teacher) start(task string, options ...string) {
	tr.db.Exec("select equivocal.create_task("+strings.Join(append([]string{"'d', $1, effort => 0.05"}, options...), ", ")+")", task)
	tr.db.Exec("select equivocal.label('d', $1, s, true) from unnest($2::text[]) s", task, tr.truth[:3])
}

func (tr teacher) next(task string) string {
	return pgtest.Value[string](tr.db, "select coalesce(equivocal.next_segment('d', $1), '')", task)
}

// answer answers at most n questions, and returns them.
func (tr teacher) answer(task string, n int) (asked []string) {
	for range n {
		segment := tr.next(task)
		if segment == "" {
			break
		}
		tr.db.Exec("select equivocal.label('d', $1, $2, $3)", task, segment, slices.Contains(tr.truth, segment))
		asked = append(asked, segment)
	}
	return asked
}

func (tr teacher) answers(task string) []string {
	return pgtest.Column[string](tr.db, "select query || ' ' || score from equivocal.synthesize('d', $1)", task)
}

func wantSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func TestATaskLearnsItsEventAndSaysHowSureItIs(t *testing.T) {
	tr := taughtStreet(t)
	db, c := tr.db, driver(t, tr.db)
	tr.start("t", "budget => 40")
	db.Exec("select equivocal.set_task('d', 't', effort => 0.3, vocabulary => '{class, Near}')")
	if asked := tr.answer("t", 100); len(asked) != 37 {
		t.Errorf("%d questions after 3 examples, with a budget of 40", len(asked))
	}
	p, err := c.Progress(t.Context(), "d", "t", 2)
	if err != nil || p.Positives+p.Negatives != 40 || p.Budget != 40 || p.Reading == "" || p.Query != p.Answers[0].Query || !p.Answers[0].Explains {
		t.Fatalf("got %+v, %v", p, err)
	}
	found := segmentsFound(db, "d", p.Query)
	right := len(slices.DeleteFunc(slices.Clone(found), func(s string) bool { return !slices.Contains(tr.truth, s) }))
	if f1 := 2 * float64(right) / float64(len(found)+len(tr.truth)); f1 < 0.8 {
		t.Errorf("%s has an F1 of %.2f", p.Query, f1)
	}
	if !strings.HasPrefix(p.Query, "Within(") {
		t.Errorf("%s is not kept to the length of a segment", p.Query)
	}
	wantSame(t, "the answer's SQL", pgtest.Column[string](db, p.Answers[0].SQL+" order by video, first_frame"), found)

	all, err := c.Probabilities(t.Context(), "d", "t")
	if err != nil || len(all) != pgtest.Value[int](db, "select count(*) from equivocal.segments") {
		t.Fatalf("got %d probabilities, %v", len(all), err)
	}
	misfit := 0.0
	for _, one := range all {
		if slices.Contains(tr.truth, one.Segment) {
			one.Probability = 1 - one.Probability
		}
		misfit += one.Probability / float64(len(all))
	}
	if misfit > 0.1 {
		t.Errorf("the probabilities are off by %.2f on average", misfit)
	}
	if one, err := c.Probabilities(t.Context(), "d", "t", all[7].Segment); err != nil || !slices.Equal(one, all[7:8]) {
		t.Errorf("by name: got %v, %v, want %v", one, err, all[7])
	}
}

func TestATaskGoesOnTheSameWayInAnySession(t *testing.T) {
	for _, method := range []string{"posterior", "beam"} {
		t.Run(method, func(t *testing.T) {
			tr := taughtStreet(t)
			for _, task := range []string{"one session", "one thread", "new sessions", "two sessions", "read only"} {
				tr.start(task, "method => '"+method+"'", "budget => 12")
			}
			tr.db.Exec("set equivocal.threads = 2")
			questions, answers := tr.answer("one session", 6), tr.answers("one session")
			check := func(task string, ask func(turn int) []string) {
				var asked []string
				for turn := range questions {
					asked = append(asked, ask(turn)...)
				}
				wantSame(t, task+": questions", asked, questions)
				wantSame(t, task+": answers", tr.answers(task), answers)
			}
			other := tr.on(tr.db.For(t))
			other.db.Exec("set equivocal.threads = 1")
			check("one thread", func(int) []string { return other.answer("one thread", 1) })
			wantSame(t, "answers on one thread", other.answers("one thread"), answers)
			check("new sessions", func(int) []string { return tr.on(tr.db.For(t)).answer("new sessions", 1) })
			check("two sessions", func(turn int) []string {
				other.answers("two sessions")
				return []teacher{tr, other}[turn%2].answer("two sessions", 1)
			})
			check("read only", func(int) []string {
				other.db.Exec("begin read only")
				segment := other.next("read only")
				other.db.Exec("commit")
				other.db.Exec("select equivocal.label('d', 'read only', $1, $2)", segment, slices.Contains(tr.truth, segment))
				return []string{segment}
			})
		})
	}
}

func TestATaskSurvivesADumpAnExportAndAnotherImport(t *testing.T) {
	tr := taughtStreet(t)
	tr.start("t", `filter => '{"camera": ["north", "south"]}'`)
	tr.answer("t", 4)
	question, answers, labels := tr.next("t"), tr.answers("t"), labelsOf(tr.db, "t")

	restored := tr.on(tr.db.Server.NewEmptyDatabase(t))
	restored.db.Psql(pgtest.Run(t, exec.CommandContext(t.Context(), pgtest.Program(t, "pg_dump"), tr.db.URL)).OK()).OK()
	exported, path := tr.on(pgtest.NewDatabase(t)), filepath.Join(t.TempDir(), "d.jsonl.gz")
	tr.db.CLI("export", "d", path).OK()
	exported.db.CLI("import", "d", path).OK()
	importVideos(t, tr.db, "d", "", streetVideos()...)
	for name, after := range map[string]teacher{"restored": restored, "exported": exported, "imported again": tr} {
		wantSame(t, name+": labels", labelsOf(after.db, "t"), labels)
		wantSame(t, name+": answers", after.answers("t"), answers)
		after.db.Exec("select equivocal.label('d', 't', $1, false)", question)
		if last := labelsOf(after.db, "t")[len(labels)]; last != question+" false asked" {
			t.Errorf("%s: the open question was labelled %q", name, last)
		}
	}
}

func TestAFilterKeepsATaskToItsVideos(t *testing.T) {
	tr := taughtStreet(t)
	tr.start("t")
	last := tr.truth[len(tr.truth)-1]
	tr.db.Exec("select equivocal.label('d', 't', $1, true)", last)

	var notices []string
	ctx, c := client.WithNotices(t.Context(), func(notice string) { notices = append(notices, notice) }), driver(t, tr.db)
	if err := c.SetTask(ctx, "d", "t", client.TaskOptions{Filter: client.Filter{"camera": {"south"}}}); err != nil {
		t.Fatal(err)
	}
	if p, err := c.Progress(ctx, "d", "t", 0); err != nil || p.Positives != 1 || !strings.Contains(fmt.Sprint(notices), tr.truth[0]) {
		t.Errorf("got %+v, %v, with the notices %q", p, err, notices)
	}
	likely := pgtest.Column[string](tr.db, "select segment from equivocal.segment_probabilities('d', 't')")
	for _, segment := range append(tr.answer("t", 4), likely...) {
		if !strings.HasPrefix(segment, "street-0001:") {
			t.Errorf("%s is not the south camera's", segment)
		}
	}
	wantRefusal(t, tr.db, "select equivocal.label('d', 't', 'street-0000:0', true)", "22023", "street-0000:0", "filter")
	tr.db.Exec("select equivocal.set_task('d', 't', filter => '{}')")
	if n := pgtest.Value[int](tr.db, "select positives + negatives from equivocal.task_status('d', 't')"); n != 8 {
		t.Errorf("%d labels count again without the filter, want 8", n)
	}
}

func TestAStarterIsEnoughAndCanBeChanged(t *testing.T) {
	tr := taughtStreet(t)
	var notices []string
	ctx, c := client.WithNotices(t.Context(), func(notice string) { notices = append(notices, notice) }), driver(t, tr.db)
	tr.db.Exec("select equivocal.save_query('d', 'buses', 'Duration(Bus(a), 3, 900)')")
	for i, change := range []struct {
		apply          func(starter client.TaskOptions) error
		starter, class string
	}{
		{func(o client.TaskOptions) error { return c.CreateTask(ctx, "d", "t", o) }, "buses", "Bus("},
		{func(o client.TaskOptions) error { return c.SetTask(ctx, "d", "t", o) }, "Cyclist(a)", "Cyclist("},
	} {
		if err := change.apply(client.TaskOptions{Starter: &change.starter, Effort: new(0.05)}); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			tr.db.Exec("select equivocal.drop_query('d', 'buses')")
		}
		if p, err := c.Progress(ctx, "d", "t", 0); err != nil || !strings.Contains(p.Query, change.class) || tr.next("t") == "" {
			t.Errorf("from %s: got %+v, %v", change.starter, p, err)
		}
	}
	if len(notices) != 1 || !strings.Contains(notices[0], "longest durations") {
		t.Errorf("got the notices %q", notices)
	}
}

func TestAMistakeIsDoubted(t *testing.T) {
	tr := taughtStreet(t)
	buses := segmentsFound(tr.db, "d", "Bus(a)")
	tr.db.Exec("select equivocal.create_task('d', 't', effort => 0.05, vocabulary => '{class}', max_predicates => 1)")
	tr.db.Exec(`select equivocal.label('d', 't', segment, segment = any ($1), 'asked') from equivocal.segments`, buses[1:])
	wantSame(t, "doubted", pgtest.Column[string](tr.db, "select segment from equivocal.doubted_labels('d', 't') where not positive"), buses[:1])
}

func TestLabelsThatNoQueryExplainsGetNoAnswer(t *testing.T) {
	tr := taughtStreet(t)
	tr.db.Exec("select equivocal.create_task('d', 't', effort => 0.05)")
	tr.db.Exec("select equivocal.label('d', 't', segment, md5(segment) < '8', 'asked') from equivocal.segments")
	var notices []string
	ctx := client.WithNotices(t.Context(), func(notice string) { notices = append(notices, notice) })
	p, err := driver(t, tr.db).Progress(ctx, "d", "t", 1)
	if err != nil || p.Status != client.Unexplained || p.Query != "" || p.Confidence != 0 || p.Answers[0].Explains {
		t.Errorf("got %+v, %v", p, err)
	}
	if !strings.Contains(fmt.Sprint(notices), "no query explains these labels") {
		t.Errorf("got the notices %q", notices)
	}
	result := tr.db.CLI("synthesize", "d", "t")
	if result.Fails("no query explains these labels", "doubted:"); result.Stdout != "" {
		t.Errorf("a poor fit was printed: %s", result.Stdout)
	}
}

func TestExamplesAloneStoreNothingAndHaveNoOrder(t *testing.T) {
	tr := taughtStreet(t)
	const sql = `select query from equivocal.synthesize('d', $1::text[], '{street-0000:0}', method => 'beam', top_k => 3)`
	want := pgtest.Column[string](tr.db, sql, tr.truth[1:4])
	wantSame(t, "in another order", pgtest.Column[string](tr.db, sql, []string{tr.truth[3], tr.truth[1], tr.truth[2], tr.truth[1]}), want)
	if n := pgtest.Value[int](tr.db, "select count(*) from equivocal.tasks"); n != 0 || len(want) > 3 {
		t.Errorf("%d tasks were stored, and %d queries returned", n, len(want))
	}
}

func TestANewSessionKnowsZonesMetresAndDefinitions(t *testing.T) {
	tr := taughtStreet(t)
	c := driver(t, tr.db)
	if _, err := c.Calibrate(t.Context(), "d", client.Scope{Camera: "south"}, calibration.Survey(streetsim.Marks())); err != nil {
		t.Fatal(err)
	}
	tr.db.Exec(`select equivocal.set_zone('d', 'corner', '[[0,0],[600,0],[600,400]]', camera => 'south');
		create function public.east(a equivocal.box) returns boolean language sql return a.cx > 600;
		select equivocal.define_predicate('d', 'East', 'public.east');
		select equivocal.create_task('d', 't', effort => 0.05, filter => '{"camera": "south"}', starter => 'Inside(a, ''corner''), East(b), Far(a, b, 15m)')`)
	wantSame(t, "answers", tr.on(tr.db.For(t)).answers("t"), tr.answers("t"))
	// The other camera has no metres, so the SQL must keep to this one.
	best, err := c.Synthesize(t.Context(), "d", "t")
	if err != nil {
		t.Fatal(err)
	}
	wantSame(t, "the answer's SQL", pgtest.Column[string](tr.db, best[0].SQL+" order by video, first_frame"),
		pgtest.Column[string](tr.db, `select segment from equivocal.find_segments('d', $1, filter => '{"camera": "south"}')`, best[0].Query))

	tr.db.Exec("create or replace function public.east(a equivocal.box) returns boolean language sql return a.cx > 700")
	wantRefusal(t, tr.db, "select equivocal.synthesize('d', 't')", "55000", "East")
}
