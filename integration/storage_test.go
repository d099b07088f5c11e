package integration

import (
	"context"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

// storedData is a digest of every row that an import may change.
func storedData(db *pgtest.Database) string {
	return pgtest.Value[string](db, `select md5(concat(
		array(select d from equivocal.datasets d order by 1), array(select v from equivocal.videos v order by 1),
		array(select s from equivocal.segments s order by 1), array(select f from equivocal.facts f order by 1),
		array(select l from equivocal.labels l order by 1)))`)
}

func addLabels(db *pgtest.Database, segments ...string) {
	db.Exec("insert into equivocal.tasks (dataset, task) values ('d', 'passing') on conflict do nothing")
	db.Exec("insert into equivocal.labels (dataset, task, segment, positive) select 'd', 'passing', unnest($1::text[]), true", segments)
}

func wantLabelled(t *testing.T, db *pgtest.Database, want string) {
	t.Helper()
	if got := strings.Join(pgtest.Column[string](db, "select segment from equivocal.labels order by 1"), " "); got != want {
		t.Errorf("labels are on %q, want %q", got, want)
	}
}

func wantFault(t *testing.T, err error, code fault.Code, text string) {
	t.Helper()
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != code || !strings.Contains(refusal.Error(), text) {
		t.Errorf("got %v, want a fault %s with %q", err, code, text)
	}
}

func TestAFailedImportChangesNothing(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("0", 10, 5))
	c, before := driver(t, db), storedData(db)
	broken := passingVideo("broken", 10, 5)
	broken.Objects[0].Frames[3] = 0
	errRead := errors.New("could not read")
	for name, fail := range map[string]func(cancel func()) (*tracks.Video, error){
		"the stream fails": func(func()) (*tracks.Video, error) { return nil, errRead },
		"a video is wrong": func(func()) (*tracks.Video, error) { return broken, nil },
		"a name repeats":   func(func()) (*tracks.Video, error) { return passingVideo("7", 2, 1), nil },
		"it is cancelled":  func(cancel func()) (*tracks.Video, error) { cancel(); return passingVideo("last", 2, 1), nil },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		written := 0
		_, err := c.Import(ctx, "d", func(yield func(*tracks.Video, error) bool) {
			for i := 0; written == 0; i++ {
				if !yield(passingVideo(strconv.Itoa(i), 2, 1), nil) {
					return
				}
			}
			yield(fail(cancel))
		}, client.ImportOptions{Progress: func(s client.ImportSummary) { written = s.Videos }})
		cancel()
		if err == nil || written == 0 || storedData(db) != before {
			t.Errorf("%s: got %v after %d videos, want an error and no change", name, err, written)
		}
	}
}

func TestNamesThatWouldClashAreRefused(t *testing.T) {
	c := driver(t, pgtest.NewDatabase(t))
	_, err := c.Import(t.Context(), "d", client.Videos(passingVideo("v", 9, 5), passingVideo("v", 9, 5)), client.ImportOptions{})
	wantFault(t, err, fault.Duplicate, `two videos named "v"`)
	_, err = c.Import(t.Context(), "d", client.Videos(passingVideo("v", 60, 5), passingVideo("v:20", 9, 5)), client.ImportOptions{Segment: "20f"})
	wantFault(t, err, fault.Duplicate, `"v:20"`)
	_, err = c.Import(t.Context(), "", client.Videos(passingVideo("v", 9, 5)), client.ImportOptions{})
	wantFault(t, err, fault.BadValue, "name")
}

func TestImportingAgainKeepsLabels(t *testing.T) {
	db := pgtest.NewDatabase(t)
	c := driver(t, db)
	again := func(frames int, options client.ImportOptions) (client.ImportSummary, error) {
		return c.Import(t.Context(), "d", client.Videos(passingVideo("v", frames, 10)), options)
	}
	importVideos(t, db, "d", "20f", passingVideo("v", 80, 30), passingVideo("w", 80, 30))
	addLabels(db, "v:0", "v:60", "w:60")

	if summary, err := again(70, client.ImportOptions{}); err != nil || summary.Replaced != 1 || summary.SegmentLength != "20f" {
		t.Fatalf("got %+v, %v", summary, err)
	}
	wantSegments(t, db, "d", carPasses, "v:0", "w:20")
	wantLabelled(t, db, "v:0 v:60 w:60")

	if summary, err := again(50, client.ImportOptions{}); err != nil || summary.LabelsDropped != 0 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	wantLabelled(t, db, "v:0 v:60 w:60")
	if _, err := again(80, client.ImportOptions{Segment: "50f"}); err != nil {
		t.Fatal(err)
	}
	wantLabelled(t, db, "v:0 v:50 w:60")
	wantRefusal(t, db, "select equivocal.drop_dataset('d')", "2BP01", `"passing"`, "drop_labels")

	summary, err := again(50, client.ImportOptions{Segment: "10f", DropLabels: true})
	if err != nil || summary.LabelsDropped != 1 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	wantLabelled(t, db, "v:0 w:60")
	db.Exec("select equivocal.drop_dataset('d', drop_labels => true)")
	if storedData(db) != storedData(pgtest.NewDatabase(t)) {
		t.Error("the dropped dataset left rows behind")
	}
}

func TestSetGivesWhatAFreshImportWould(t *testing.T) {
	db := pgtest.NewDatabase(t)
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	info := tracks.Info{
		Camera: "north", Start: time.Date(2024, 3, 31, 1, 59, 0, 0, berlin), StartFrame: 1,
		Footage: "a.mp4", Metadata: map[string]string{"weather": "rain"},
	}
	videos := randomVideos(1, 3, 4, 300)
	for _, v := range videos {
		v.Info = info
	}
	importVideos(t, db, "set", "", videos...)
	wantRefusal(t, db, "select from equivocal.find('set', 'Left(a)')", "55000", "set_dataset('set', width =>")
	wantRefusal(t, db, "select from equivocal.find('set', 'Duration(Car(a), 2s)')", "55000", "set_dataset('set', fps =>")
	db.CLI("set", "set", "--size", "200x120", "--fps", "12.5", "--segment", "3s").OK()

	info.Width, info.Height, info.FPS = 200, 120, 12.5
	for _, v := range videos {
		v.Info = info
	}
	importVideos(t, db, "fresh", "3s", videos...)
	for _, relation := range []string{"videos", "facts", "objects", "attributes", "relationships"} {
		digest := "select md5(array(select to_jsonb(r) - '{dataset,imported_at,facts}'::text[] from equivocal." + relation + " r where dataset = $1 order by 1)::text)"
		if pgtest.Value[string](db, digest, "set") != pgtest.Value[string](db, digest, "fresh") {
			t.Errorf("%s differ", relation)
		}
	}
	listed, err := driver(t, db).ListVideos(t.Context(), "set")
	if err != nil {
		t.Fatal(err)
	}
	got := listed[0].Info()
	if got.Start.String() != info.Start.String() {
		t.Errorf("it starts at %s, want %s", got.Start, info.Start)
	}
	if got.Start = info.Start; !reflect.DeepEqual(got, info) {
		t.Errorf("got %+v, want %+v", got, info)
	}
}

func TestValuesGoWithTheLastVideoThatHasThem(t *testing.T) {
	db := pgtest.NewDatabase(t)
	green := passingVideo("green", 10, 5)
	green.Objects[0].Properties[1].Value = "green"
	importVideos(t, db, "d", "", passingVideo("red", 10, 5), green)
	wantSegments(t, db, "d", "Color(a, 'green')", "green")
	db.Exec("delete from equivocal.videos where video = 'green'")
	wantRefusal(t, db, "select from equivocal.find('d', 'Color(a, ''green'')')", "42704", `"green"`, `"blue", "red"`)
	wantSegments(t, db, "d", "Color(a, 'blue')", "red")
}

func TestScenesStayInTheirRowsUncompressed(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "whole", randomVideos(1, 20, 5, 128)...)
	if n := pgtest.Value[int](db, "select count(*) from equivocal.segments where pg_column_size(scene) <> length(scene) + 4"); n > 0 {
		t.Errorf("%d scenes were compressed or moved", n)
	}
}

func TestDurationWindow(t *testing.T) {
	db := pgtest.NewDatabase(t)
	for _, c := range []struct{ frames, arguments, want string }{
		{"1,2,3,4,5,6,7,8,9,10", "3", "3"},
		{"1,2,3,4,5,6,7,8,9,10", "3, 5", "8"},
		{"9,1,8,2,2,2,7,7,NULL", "3", "9"},
		{"1,2,4,5", "3", "none"},
		{"5", "1", "5"},
		{"1,2,3", "1, 3", "none"},
		{"1,2,3", "1, null", "none"},
		{"", "1", "none"},
		{"-9223372036854775808,9223372036854775807", "2", "none"},
	} {
		sql := "select coalesce(equivocal.duration_window(f, " + c.arguments + ")::text, 'none') from unnest('{" + c.frames + "}'::bigint[]) f"
		if got := pgtest.Value[string](db, sql); got != c.want {
			t.Errorf("%s: got %s, want %s", sql, got, c.want)
		}
	}
	running := pgtest.Column[int](db, "select coalesce(equivocal.duration_window(f, 2) over (order by f desc), 0) from generate_series(1, 3) f")
	if !reflect.DeepEqual(running, []int{0, 3, 2}) {
		t.Errorf("as a window function: got %v", running)
	}
	wantRefusal(t, db, "select equivocal.duration_window(1, 0)", "22023", "at least 1")
}
