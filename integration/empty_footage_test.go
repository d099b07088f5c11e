package integration

import (
	"slices"
	"testing"
	"time"

	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

// seenFrom is a passingVideo of 2 s whose boxes start at a frame, in footage of some seconds.
func seenFrom(name string, frame int32, seconds int) *tracks.Video {
	v := passingVideo(name, 20, 5)
	v.Duration = time.Duration(seconds) * time.Second
	for _, o := range v.Objects {
		for i := range o.Frames {
			o.Frames[i] += frame
		}
	}
	return v
}

func TestFootageWithoutBoxesIsEmpty(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	addShardsAndPart(t, db)
	blank := func(name string) *tracks.Video {
		return &tracks.Video{Name: name, Info: tracks.Info{FPS: 10, Duration: 8 * time.Second}}
	}
	started := seenFrom("started", 30, 0)
	started.Start = time.Date(2026, 5, 4, 8, 0, 0, 0, time.UTC)
	for _, dataset := range []string{"d", "far"} {
		importVideos(t, db, dataset, "1s", seenFrom("middle", 100, 60), seenFrom("offset", 9000, 5), seenFrom("bare", 100, 0),
			started, blank("night"), blank("z"))
		for text, want := range map[string][]string{
			"No(c, Car(c))": {
				"middle 0 99", "middle 120 599", "night 0 79", "offset 9020 9049", "started 0 29", "z 0 79",
			},
			"Duration(No(c, Car(c)), 5s, 9s)":                    {"night 0 79", "z 0 79"},
			"Duration(No(c, Car(c)), 4s); Car(a); No(c, Car(c))": {"middle 60 120"},
			"Duration(No(c, Car(c)), 7s); No(v, Van(v))":         {"middle 0 70", "middle 30 120", "night 0 70", "z 0 70"},
		} {
			got := pgtest.Column[string](db,
				"select concat_ws(' ', video, first_frame, last_frame) from equivocal.find($1, $2)", dataset, text)
			if !slices.Equal(got, want) {
				t.Errorf("%s in %s: got %q, want %q", text, dataset, got, want)
			}
		}
	}
	const count = "select events from equivocal.count_events('d', 'No(c, Car(c))', videos => '{middle,night}')"
	if events := pgtest.Value[int](db, count); events != 3 {
		t.Errorf("%d events are counted, want 3", events)
	}
}

func TestAWatchSeesTheFootageBeforeTheFirstBox(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	db.Exec(`create table boxes (frame int, id int, class text, x1 real, y1 real, x2 real, y2 real, primary key (frame, id));
		insert into boxes select f, 1, 'car', 10, 10, 20, 20 from generate_series(50, 150) f`)
	db.CLI("watch", "d", "boxes", "--fps", "10", "--once").OK()
	t.Cleanup(func() { db.Exec("select equivocal.unwatch('d')") })
	db.CLI("set", "d", "--start", "2026-05-04T08:00:00Z").OK()
	db.CLI("watch", "d", "--query", "quiet=No(c, Car(c))", "--once").OK()
	got := pgtest.Column[string](db, "select first_frame || '-' || last_frame from equivocal.events where withdrawal is null")
	if !slices.Equal(got, []string{"0-49"}) {
		t.Errorf("got %q", got)
	}
}
