package integration

import (
	"slices"
	"testing"

	"equivocal/integration/pgtest"
)

// Mouse 1 walks right at 20 px/s with its nose 10 px ahead, and reaches the tail of mouse 2, which sits at x = 210.
// The nose is hidden in frames 80 and 81. A ball, with no keypoints, lies at x = 150.5. Lanes are whole numbers.
const miceAndABall = `select 'cage' as video, f as frame, id, class, id as lane,
		x - 10 as x1, 90 as y1, x + 10 as x2, 110 as y2,
		case when class = 'mouse' and not (id = 1 and f in (80, 81)) then x + 10 end as nose_x,
		case when class = 'mouse' and not (id = 1 and f in (80, 81)) then 100 end as nose_y,
		case when class = 'mouse' then x - 10 end as tail_x, case when class = 'mouse' then 100 end as tail_y
	from generate_series(0, 89) f,
		lateral (values (1, 'mouse', 20 + 2 * f), (2, 'mouse', 220), (3, 'ball', 150.5)) o (id, class, x)`

func TestMeasuresAndKeypoints(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec("select equivocal.load('d', $1, 400, 200, 10, segment_length => '1s', keep_ids => true)", miceAndABall)
	db.Exec(`select equivocal.set_zone('d', 'arm', '[[101,0],[139,0],[139,200],[101,200]]'),
		equivocal.calibrate('d', '{"scale": "10px/cm"}')`)
	for query, want := range map[string][]string{
		"Distance(a.nose, b.tail) < 30px":                          {"76-79 1 2", "82-89 1 2"},
		"Distance(a.nose, b.tail) < 29mm":                          {"76-79 1 2", "82-89 1 2"},
		"Lane(a) = 1, Lane(b) = 2, Not(Near(a.nose, b.tail, 9px))": {"0-79 1 2", "82-85 1 2"},
		"Inside(a.nose, 'arm')":                                    {"36-54 1"},
		"Distance(a.nose, 'arm') < 1cm":                            {"31-59 1"},
		"Speed(a.nose) > 1.9cm/s":                                  {"0-79 1", "82-89 1"},
		"Change(X(a), 6s) >= 120px":                                {"30-59 1"},
		"Angle(a.tail, a.nose, b) = 180deg, Ball(b)":               {"0-60 1 3"},
		"Heading(a.nose, a.tail) = 180deg, Lane(a) > 1":            {"0-89 2"},
		"Nearest(a, b, Mouse(a)), Ball(b)":                         {"0-30 2 3", "31-89 1 3"},
		"Union(Inside(a.nose, 'arm'), Inside(a.tail, 'arm'))":      {"36-64 1"},
	} {
		got := pgtest.Column[string](db, `select concat_ws(' ', first_frame || '-' || last_frame, objects ->> 'a', objects ->> 'b')
			from equivocal.find('d', $1)`, query)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	db.Exec("update equivocal.videos set metadata = metadata") // so that nothing is in memory
	const wide = "Change(X(a), 6s) >= 120px"
	if !pgtest.Value[bool](db, "select holds from equivocal.explain('d', $1, 'cage:30')", wide) {
		t.Error("explain does not read beyond its segment")
	}
	wantSegments(t, db, "d", wide, "cage:30", "cage:40", "cage:50")
	wantRefusal(t, db, "select equivocal.segment_match(scene, boxes, equivocal.bind('d', '"+wide+"')) from equivocal.segments",
		"0A000", "find_segments")
	refusal := db.Refused("select equivocal.find('d', 'Ball(a), Speed(a.nose) > 0')")
	if refusal.Message != `no ball has the body part "nose"` || refusal.InternalPosition != 10 {
		t.Errorf("got %q at %d", refusal.Message, refusal.InternalPosition)
	}

	const define = "select equivocal.define_predicate('d', 'Low', "
	db.Exec("create function low(a equivocal.box) returns boolean return (a.numbers -> 'noze_y')::float8 > 99")
	wantRefusal(t, db, define+"'low')", "42704", `did you mean "nose_y"`)
	wantRefusal(t, db, define+"$$a.numbers ->> 'lane' = '1'$$)", "42704", "a.attributes")
	db.Exec(define + "$$a.attributes ? 'later'$$, any_keys => true)")
	db.Exec(define + "$$(a.numbers -> 'nose_y')::float8 > 99$$, replace => true)")
}
