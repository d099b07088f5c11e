package integration

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/integration/pgtest"
	"equivocal/internal/match/matchtest"
	"equivocal/internal/query"
	"equivocal/tracks"
)

func TestFindSeesAnEventThatACutHidesFromFindSegments(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("across", 60, 20), passingVideo("inside", 60, 30))
	wantSegments(t, db, "d", carPasses, "inside:20")

	c, ids := driver(t, db), map[string]string{"a": "1", "b": "2"}
	want := []client.Event{
		{
			Video: "across", FirstFrame: 19, LastFrame: 20, Objects: ids, Steps: [][2]int{{0, 19}, {20, 59}},
			StartSeconds: new(1.9), Seconds: new(0.2),
		},
		{
			Video: "inside", FirstFrame: 29, LastFrame: 30, Objects: ids, Steps: [][2]int{{0, 29}, {30, 59}},
			StartSeconds: new(2.9), Seconds: new(0.2),
		},
	}
	if got, err := c.Find(t.Context(), "d", carPasses); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	listed, err := c.FindWith(t.Context(), "d", "Van(z), Car(mm)", client.FindOptions{ListObjects: true})
	if err != nil || listed[0].Objects != nil || !slices.Equal(listed[0].ObjectList, [][2]string{{"mm", "1"}, {"z", "2"}}) {
		t.Errorf("with a list of objects: got %v, %v", listed, err)
	}
	if got, err := c.Find(t.Context(), "d", carPasses, "inside"); err != nil || !reflect.DeepEqual(got, want[1:]) {
		t.Errorf("in one video: got %v, %v, want %v", got, err, want[1:])
	}
}

func TestAnEventsObjectsAndStepsEqualTheirOwnText(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 60, 20))
	for query, want := range map[string]string{
		"Car(z), Far(z, mm, 0.1); Near(mm, z, 99)": `{"mm": "2", "z": "1"}`,
		"AtLeast(1, p, Car(p))":                    "{}",
	} {
		const sql = `select bool_and(objects = $2 and objects @> $2 and steps = steps::text::jsonb)
			from equivocal.find('d', $1)`
		if !pgtest.Value[bool](db, sql, query, want) {
			t.Errorf("%s: not %q", query, want)
		}
	}
}

func TestAnEventsMeasuresAreTheSameBytesAsPostgreSQLsOwn(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", randomVideos(1, 6, 3, 40)...)
	measures, unknown := []string{}, 0
	for _, statistic := range []string{"max", "min", "mean"} {
		for _, measure := range []string{"X(a)", "Speed(a)", "Heading(a)", "Distance(a, b)"} {
			measures = append(measures, statistic+" "+measure)
			const found = " from equivocal.find('d', 'LeftOf(a, b)', measures => $1)"
			const same = "select bool_and(row(measured)::record *= row(measured::text::float8[])::record)"
			if !pgtest.Value[bool](db, same+found, measures) {
				t.Errorf("%q: not the same", measures)
			}
			unknown += pgtest.Value[int](db, "select count(array_position(measured, null))"+found, measures)
		}
	}
	if unknown == 0 {
		t.Error("no measure was unknown")
	}
}

func TestEventsTakeNoMoreRoomThanRowsThatPostgreSQLBuilt(t *testing.T) {
	db := pgtest.NewDatabase(t)
	var videos []*tracks.Video
	for _, length := range []int{1, 2, 3, 4, 125, 126, 127, 128} { // on both sides of the longest with a length of one byte
		videos = append(videos, passingVideo(strings.Repeat("v", length), 10, 5))
	}
	importVideos(t, db, "d", "", videos...)
	db.Exec("create table found as select * from equivocal.find('d', '" + carPasses + "')")
	const same = `select count(*) from found where pg_column_size(found) = pg_column_size(row(found.*))
		and video in (select video from equivocal.videos)`
	if n := pgtest.Value[int](db, same); n != len(videos) {
		t.Errorf("only %d rows are as PostgreSQL would build them", n)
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

func TestBadArgumentsAreNamed(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "street", "", passingVideo("north", 10, 5))
	for _, c := range []struct {
		call, code string
		texts      []string
	}{
		{"find('stret', 'Car(a)')", "42704", []string{`unknown dataset "stret"`, `did you mean "street"?`}},
		{"find_segments('other', 'Car(a)')", "42704", []string{`there are: "street"`}},
		{"find('street', 'Car(a)', '{nort}')", "42704", []string{`unknown video "nort"`, `"north"`}},
		{"find('street', 'Color(a, ''pink'')')", "42704", []string{`"pink"`, `"blue", "red"`}},
		{"find('street', 'Near(a, b')", "42601", nil},
		{"find('street', '')", "42601", nil},
		{"find(null, 'Car(a)')", "22023", []string{"dataset must not be null"}},
		{"find('street', null)", "22023", []string{"query must not be null"}},
		{"find('street', 'Car(a)', '{null}')", "22023", []string{"videos"}},
		{"query_sql('street', 'Car(a)', 'relatonal')", "42704", []string{`"relational"`}},
		{"query_sql('street', 'Car(a), Not(Left(a))', 'relational')", "0A000", []string{"Not(", "compact"}},
		{"query_sql('street', 'Stopped(a)', 'relational')", "0A000", []string{"Stopped", "compact"}},
		{"query_sql('street', 'Car(a); Gap(3); Van(b)', 'relational')", "0A000", []string{"gap"}},
		{"set_dataset('street')", "22023", []string{"nothing to set"}},
		{"set_dataset('street', width => 5)", "22023", []string{"height"}},
		{"set_dataset('street', fps => 'nan')", "22023", []string{"frame rate"}},
		{"set_dataset('street', segment_length => '5')", "22023", []string{"20f"}},
		{"set_dataset('nowhere', fps => 5)", "42704", []string{"unknown dataset"}},
		{"drop_dataset('nowhere')", "42704", []string{"unknown dataset"}},
	} {
		wantRefusal(t, db, "select from equivocal."+c.call, c.code, c.texts...)
	}
}

func TestAQueryErrorPointsAtItsPlace(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("v", 10, 5))
	const query = "Car(a), Naer(a, b)"
	_, err := driver(t, db).Find(t.Context(), "d", query)
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Position != 9 || refusal.Source != query {
		t.Errorf("got %#v", err)
	}
	db.CLI("find", "d", query).Fails(`unknown predicate "Naer"`, "  "+query+"\n          ^\n", `did you mean "Near"?`)
	db.Psql("select from find('d', '" + query + "')").Fails("LINE 1: " + query + "\n                ^")
}

func TestUsersTextStaysTextInGeneratedSQL(t *testing.T) {
	db := pgtest.NewDatabase(t)
	const dataset, color = `it's \' "d"`, "É');\n \\"
	video := passingVideo("v", 10, 5)
	video.Objects[0].Properties[1].Value = color
	importVideos(t, db, dataset, "", video, passingVideo("w", 10, 5))
	asked := query.Call("Color", []string{"a"}, query.Value{Text: strings.ToLower(color)}).String()
	for _, conforming := range []string{"on", "off"} {
		for _, form := range []client.Form{client.Compact, client.Relational} {
			sql := pgtest.Value[string](db, "select equivocal.query_sql($1, $2, $3)", dataset, asked, form)
			if got := db.Psql("set standard_conforming_strings = " + conforming + ";\n" + sql).OK(); got != "v" {
				t.Errorf("got %q from\n%s", got, sql)
			}
		}
	}
}

func TestRelationalSQLRoundsSecondsAsTheMatcherDoes(t *testing.T) {
	db := pgtest.NewDatabase(t)
	slow := passingVideo("slow", 10, 2)
	slow.FPS = 5
	importVideos(t, db, "d", "whole", passingVideo("2", 10, 2), passingVideo("3", 10, 3), slow)
	for query, want := range map[string][]string{
		"Duration((Car(a), Left(a)), 0.25s)":                  {"3", "slow"},
		"Within(Duration(Left(a), 2); Right(a), 0.25s)":       {"2", "3"},
		"Within(Duration(Left(a), 0.3s); Right(a), 1000000h)": {"3", "slow"},
	} {
		wantSegments(t, db, "d", query, want...)
		sql := pgtest.Value[string](db, "select equivocal.query_sql('d', $1, 'relational')", query)
		if got := pgtest.Column[string](db, sql+" order by 1"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
