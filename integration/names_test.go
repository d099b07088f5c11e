package integration

import (
	"slices"
	"testing"

	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

func TestNamesIgnoreLetterCaseInAnyAlphabet(t *testing.T) {
	db := pgtest.NewDatabase(t)
	video := passingVideo("v", 20, 10)
	video.Objects[0].Properties = []tracks.Attribute{{Key: tracks.Class, Value: "İnsan"}, {Key: "İl", Value: "İzmir"}, {Key: "street", Value: "ΟΔΟΣ"}}
	video.Objects[0].Numbers = []tracks.Numbers{{Name: "Speed", Values: slices.Repeat([]float64{4}, 20)}}
	video.Relationships = []tracks.Relationship{{Name: "İzler", Objects: []int{0, 1}, Spans: []tracks.Span{{Last: 19}}}}
	importVideos(t, db, "d", "", video)
	db.Exec("select equivocal.set_zone('d', 'İç', '[[0, 0], [99, 0], [99, 99], [0, 99]]')")

	for _, query := range []string{"İnsan(a)", "insan(a)", "İl(a, 'İzmir')", "Street(a, 'οδος')", "Street(a, 'ΟΔΟΣ')", "İzler(a, b)"} {
		wantSegments(t, db, "d", query, "v")
		relational := pgtest.Value[string](db, "select equivocal.query_sql('d', $1, 'relational')", query)
		if got := pgtest.Column[string](db, relational); !slices.Equal(got, []string{"v"}) {
			t.Errorf("%s in relational form: got %q", query, got)
		}
	}
	for _, query := range []string{"Inside(a, 'İç')", "NumberAbove(a, 'Speed', 3)", "NumberBelow(a, 'speed', 5)"} {
		wantSegments(t, db, "d", query, "v")
	}

	db.Exec(`create table boxes as select 'v' video, 1 frame, 1 id, 0 x1, 0 y1, 9 x2, 9 y2, 'ΟΔΟΣ' as "İsim"`)
	own := pgtest.Value[string](db, "select equivocal.table_sql('boxes', $1)", "İsim(a, 'οδος')")
	if got := pgtest.Column[string](db, own); !slices.Equal(got, []string{"v"}) {
		t.Errorf("in a table of boxes: got %q", got)
	}
}
