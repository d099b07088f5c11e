package integration

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/match/matchtest"
)

func TestFindSeesAnEventThatACutHidesFromFindSegments(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("across", 60, 20), passingVideo("inside", 60, 30))
	wantSegments(t, db, "d", carPasses, "inside:20")

	c, ids := driver(t, db), map[string]string{"a": "1", "b": "2"}
	want := []client.Event{
		{Video: "across", FirstFrame: 19, LastFrame: 20, Objects: ids, Steps: [][2]int{{0, 19}, {20, 59}}},
		{Video: "inside", FirstFrame: 29, LastFrame: 30, Objects: ids, Steps: [][2]int{{0, 29}, {30, 59}}},
	}
	if got, err := c.Find(t.Context(), "d", carPasses); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if got, err := c.Find(t.Context(), "d", carPasses, "inside"); err != nil || !reflect.DeepEqual(got, want[1:]) {
		t.Errorf("in one video: got %v, %v, want %v", got, err, want[1:])
	}
}

func TestEveryFormOfAQueryAgrees(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec("set jit = off")
	importVideos(t, db, "cut", "40f", randomVideos(1, 2, 4, 130)...)
	importVideos(t, db, "long", "whole", randomVideos(2, 3, 3, 200)...)
	r, matched := rand.New(rand.NewPCG(3, 0)), 0
	const rounds = 80
	for round := range rounds {
		dataset, query := []string{"cut", "long"}[round%2], matchtest.PaperQuery(r)
		want := segmentsFound(db, dataset, query)
		matched += min(len(want), 1)
		slices.Sort(want)
		for _, form := range []client.Form{client.Compact, client.Relational} {
			sql := pgtest.Value[string](db, "select equivocal.query_sql($1, $2, $3)", dataset, query, form)
			if got := slices.Sorted(slices.Values(pgtest.Column[string](db, sql))); !slices.Equal(got, want) {
				t.Fatalf("%s in %s form: got %q, want %q\n%s", query, form, got, want, sql)
			}
		}
	}
	if matched < rounds/4 || matched > rounds*9/10 {
		t.Errorf("%d of %d queries matched, which proves little", matched, rounds)
	}
}
