package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// In each video a car stops with its anchor just over a line from frame 20 to frame 320, and then drives off.
// In "on" it goes on and has crossed; in "back" it backs away and has not. In "hidden" it goes on after 20 s unseen.
const waitsOnALine = `select video, f as frame, 1 as id, 'car' as class,
		x - 40 as x1, 300 as y1, x + 40 as x2, 350 as y2
	from (values ('on', 1), ('back', -1), ('hidden', 1)) v (video, way), generate_series(0, 345) f,
		lateral (select 403 + 10 * least(f, 20) + way * 10 * greatest(f - 320, 0)) at (x)
	where video <> 'hidden' or f not between 110 and 310`

func TestACrossingAfterALongWaitIsInItsSegment(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec("select equivocal.load('d', $1, 1280, 720, 10)", waitsOnALine)
	db.Exec(`select equivocal.set_line('d', 'stop', '[[600,0],[600,720]]'),
		equivocal.set_zone('d', 'box', '[[600,0],[1200,0],[1200,700],[600,700]]')`)
	want := []string{"hidden:300", "on:300"}
	check := func(how, sql string, args ...any) {
		t.Helper()
		got := pgtest.Column[string](db, sql, args...)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s %q gives %q", how, args, got)
		}
	}
	const explained = `select segment from equivocal.segments
		where (select every(holds) from equivocal.explain('d', $1, segment))`
	for _, query := range []string{"Crosses(a, 'stop')", "Enters(a, 'box')"} {
		db.Exec("update equivocal.videos set metadata = metadata") // so that nothing is in memory
		check("explain", explained, query)
		check("find_segments of some videos", "select equivocal.find_segments('d', $1, '{on,back,hidden}')", query)
		check("find_segments", "select equivocal.find_segments('d', $1)", query)
		check("explain from memory", explained, query)
		check("compact SQL", pgtest.Value[string](db, "select equivocal.query_sql('d', $1)", query))
	}
	db.Exec("update equivocal.videos set metadata = metadata")
	check("search", "select segment from equivocal.search('d', 'a car enters the box', videos => '{on,back,hidden}')")

	db.Exec(`select equivocal.create_task('d', 't', starter => $1, effort => 0.1)`, "Crosses(a, 'stop')")
	db.Exec("select equivocal.label('d', 't', segment, segment = any ($1)) from equivocal.segments", want)
	db.Exec("update equivocal.videos set metadata = metadata")
	learned := pgtest.Value[string](db, "select query from equivocal.synthesize('d', 't') order by rank limit 1")
	if !strings.Contains(learned, "Crosses") && !strings.Contains(learned, "Enters") {
		t.Errorf("learned %s", learned)
	}
	check("the learned query", "select equivocal.find_segments('d', $1)", learned)
}

func TestATraversalRecallsAnEntryFromManySegmentsBefore(t *testing.T) {
	db := pgtest.NewDatabase(t)
	// Each waits for 25 s in the middle of the box. The car in "within" was there from the start, and that in
	// "late" is over the far edge before the last cut, and clear of it only afterwards.
	db.Exec("select equivocal.load('d', $1, 1280, 720, 10)", `
		select video, f as frame, 1 as id, 'car' as class, x - 40 as x1, 300 as y1, x + 40 as x2, 350 as y2
		from generate_series(0, 345) f, lateral (values
			('on', 300 + 10 * least(f, 40) + 10 * greatest(f - 300, 0)),
			('back', 300 + 10 * least(f, 40) - 10 * greatest(f - 300, 0)),
			('late', 300 + 10 * least(f, 40) + 10 * least(greatest(f - 270, 0), 21) + 10 * greatest(f - 315, 0)),
			('within', 700 + 10 * greatest(f - 300, 0))) at (video, x)`)
	db.Exec("select equivocal.set_zone('d', 'box', '[[500,0],[900,0],[900,700],[500,700]]')")
	const query = "Traverses(a, 'box')"
	wantSegments(t, db, "d", "Leaves(a, 'box')", "back:300", "late:300", "on:300", "within:300")
	wantSegments(t, db, "d", query, "late:300", "on:300", "within:300")
	for sql, want := range map[string]string{
		"select video from equivocal.find('d', $1)":                                                                   "late on within",
		"select video from equivocal.find('d', 'a car crosses the box') where $1 <> ''":                               "late on",
		"select segment from equivocal.segments where (select every(holds) from equivocal.explain('d', $1, segment))": "late:300 on:300 within:300",
	} {
		if got := pgtest.Column[string](db, sql+" order by 1", query); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s gives %q", sql, got)
		}
	}
	for _, video := range []string{"on", "late"} {
		wantRefusal(t, db, `select equivocal.segment_match(scene, boxes, equivocal.bind('d', 'Traverses(a, "box")'))
			from equivocal.segments where segment = '`+video+":300'", "55000", "from which side")
	}

	db.Exec("select equivocal.create_task('d', 't', starter => $1, effort => 0.1)", query)
	if first := pgtest.Value[string](db, "select equivocal.next_segment('d', 't')"); first == "back:300" || !strings.HasSuffix(first, ":300") {
		t.Errorf("a task first asks about %s", first)
	}
	db.Exec("select equivocal.create_task('d', 'back', starter => $1, effort => 0.1)", "Leaves(a, 'box'), Not("+query+")")
	for _, rule := range pgtest.Column[string](db, "select query from equivocal.synthesize('d', 'back')") {
		if strings.Contains(rule, "Not(Leaves") {
			t.Errorf("the rules start from %s, which finds nothing", rule)
		}
	}
}

func TestSegmentMatchRefusesOnlyASegmentThatDoesNotShowTheSide(t *testing.T) {
	db := pgtest.NewDatabase(t)
	// In "through" a car does not stop. In "lost" it waits just short of the line, and is lost as it goes over.
	db.Exec("select equivocal.load('d', $1, 1280, 720, 10)", waitsOnALine+`
		union all select video, f, 1, 'car', x - 40, 300, x + 40, 350 from (
			select 'through', f, 5 + 10 * f from generate_series(0, 110) f union all
			select 'lost', f, 395 + 10 * least(f, 20) + 3 * greatest(f - 320, 0) from generate_series(0, 324) f
		) at (video, f, x)`)
	db.Exec("select equivocal.set_line('d', 'stop', '[[600,0],[600,720]]')")
	const matching = `with chosen as materialized (select * from equivocal.segments where %s)
		select segment from chosen
		where equivocal.segment_match(scene, boxes, (select equivocal.bind('d', 'Crosses(a, "stop")')))`
	for _, video := range []string{"on", "back", "hidden", "lost"} {
		wantRefusal(t, db, fmt.Sprintf(matching, "segment = '"+video+":300'"), "55000", "from which side")
	}
	got := pgtest.Column[string](db, fmt.Sprintf(matching, "segment not like '%:300'"))
	if !slices.Equal(got, []string{"through:50"}) {
		t.Errorf("the other segments give %q", got)
	}
}
