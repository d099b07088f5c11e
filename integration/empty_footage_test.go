package integration

import (
	"fmt"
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

func TestAWatchSeesFootageWithoutBoxes(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(passRows, "v", 50, 150, 100)
	w := startWatch(t, db, liveOptions(map[string]string{
		"quiet": "No(c, Car(c))", "left": "Car(a); Duration(No(c, Car(c)), 3s)", "brief": "Duration(No(c, Car(c)), 1s, 6s)",
	}))
	want := func(quiet ...string) {
		t.Helper()
		const frames = `select first_frame || '-' || last_frame from equivocal.events
			where query = 'quiet' and withdrawal is null order by first_frame`
		w.until(fmt.Sprint(quiet), func() bool { return slices.Equal(pgtest.Column[string](db, frames), quiet) })
		w.settled()
		wantEventsOfFind(t, db)
	}
	want()
	db.CLI("set", "live", "--start", "2026-05-04T08:00:00Z").OK()
	want("0-49")
	db.CLI("set", "live", "--duration", "200").OK()
	want("0-49", "151-1999")
	w.commit(passRows, "v", 151, 160, 0)
	want("0-49", "161-1999")
	w.commit(passRows, "v", 1500, 1510, 0)
	want("0-49", "161-1499", "1511-1999")
	w.commit("delete from boxes where frame >= 1500")
	want("0-49", "161-1999")
	db.CLI("set", "live", "--duration", "20").OK()
	want("0-49", "161-199")
}

func TestAZoneThatAVideoLacksIsNotEmpty(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	blank := &tracks.Video{Name: "night", Info: tracks.Info{FPS: 10, Duration: time.Second}}
	importVideos(t, db, "d", "", passingVideo("drawn", 20, 5), passingVideo("other", 20, 5), blank)
	db.Exec("select equivocal.set_zone('d', 'bay', '[[0,0],[30,0],[30,30],[0,30]]', video => 'drawn')")
	const find = "select video from equivocal.find('d', $$%s$$, videos => '{%s}')"
	for _, query := range []string{"No(c, Inside(c, 'bay'))", "Not(AtLeast(1, c, Inside(c, 'bay')))"} {
		for _, video := range []string{"other", "night"} {
			wantRefusal(t, db, fmt.Sprintf(find, query, video), "55000", video, `"bay"`, "filter =>")
		}
		if got := pgtest.Column[string](db, fmt.Sprintf(find, query, "drawn")); len(got) != 1 {
			t.Errorf("%s holds in %q", query, got)
		}
	}
	got := pgtest.Column[string](db, fmt.Sprintf(find, "AtLeast(1, c, Inside(c, 'bay'))", "drawn,other,night"))
	if !slices.Equal(got, []string{"drawn"}) {
		t.Errorf("the bay is taken in %q", got)
	}
}
