package integration

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/match/matchtest"
	"equivocal/tracks"
	"equivocal/watch"
)

var watchSeeds = flag.Int("watch-seeds", 2, "how many random histories TestWatchEqualsLoadAndFind tries")

// stageRows fills the table staged with two long videos in which objects come and go, and one stays throughout.
func stageRows(t *testing.T, db *pgtest.Database, r *rand.Rand, frames int) {
	var rows [][]any
	for _, video := range []string{"north", "south"} {
		for start, id := 0, 0; start < frames; start += 40 + r.IntN(160) {
			length := 30 + r.IntN(250)
			if start == 0 && video == "north" {
				length = 2 * frames
			}
			for _, o := range matchtest.Video(r, video, 1+r.IntN(2), length).Objects {
				id++
				for i, frame := range o.Frames {
					class, light := o.Property(tracks.Class), matchtest.Lights[int(frame)/(20+50*(id%5))%2]
					if r.IntN(5) == 0 {
						class = []string{"car", "Car", "person", ""}[r.IntN(4)]
					} else if r.IntN(9) == 0 {
						light = strings.ToUpper(light)
					}
					// Some ids come back, long after they left.
					rows = append(rows, []any{video, start + int(frame), strconv.Itoa(id % 17), class, light, o.X1[i], o.Y1[i], o.X2[i], o.Y2[i], 0.5})
				}
			}
		}
	}
	stage(t, db, rows)
}

func stage(t *testing.T, db *pgtest.Database, rows [][]any) {
	db.Exec("create table staged (like boxes)")
	columns := strings.Fields("video frame track class light x1 y1 x2 y2 score")
	if _, err := db.Conn().CopyFrom(t.Context(), pgx.Identifier{"staged"}, columns, pgx.CopyFromRows(rows)); err != nil {
		t.Fatal(err)
	}
}

// randomQueries can be asked of the staged rows, and have at most a few thousand events there.
func randomQueries(db *pgtest.Database, r *rand.Rand) map[string]string {
	queries := map[string]string{
		"long": "Far(a, b); Near(a, b); Far(a, b)", "run": "Merge(Duration((Car(a), Left(a)), 3), 12)",
		"nobody": "Exactly(0, p, Person(p))", "apart": "Within(Appears(a); Disappears(b), 40)",
		"turn":  "Union(Abs(Change(Heading(a), 8s)) > 150deg, Mean(Count(p, Near(p, a, 2)), 3s) > 0.5)",
		"quiet": "Mean(Count(p, Car(p)), 5s) < 0.4",
	}
	db.Exec("select from equivocal.load('staged', 'staged', 200, 120, 10, keep_ids => true)")
	for len(queries) < 12 {
		text := matchtest.Query(r)
		if len(queries)%2 == 0 {
			text = matchtest.MeasuredQuery(r)
		}
		var events int
		err := db.Conn().QueryRow(context.Background(), "select count(*) from equivocal.find('staged', $1)", text).Scan(&events)
		unbounded := strings.HasPrefix(text, "Merge") && !strings.Contains(text, "Within") ||
			strings.HasPrefix(text, "Union") && strings.Contains(text, ";")
		if err == nil && !unbounded && events > 0 && events < 1000 {
			queries[fmt.Sprint("q", len(queries))] = text
		}
	}
	return queries
}

// Each of the disturbances changes rows around the frame $1, of the track $2.
var disturbances = []string{
	"delete from boxes where frame between $1 and $1 + 25 and track = $2",
	"delete from boxes where frame between $1 and $1 + 70 and track <> $2",
	"delete from boxes where frame >= $1 and track = $2",
	"update boxes set x1 = x1 + 60, x2 = x2 + 60 where frame between $1 and $1 + 40 and track <> $2",
	"update boxes set class = 'person', score = null where frame >= $1 and track = $2",
	"update boxes set frame = frame + 45 where frame between $1 and $1 + 9 and track <> $2",
	"update boxes set video = 'east', light = null where frame between $1 and $1 + 50 and track <> $2",
	"update boxes set track = $2 where frame between $1 and $1 + 30",
	"insert into boxes select * from staged where frame between $1 and $1 + 60 and track <> $2",
	"insert into boxes select video, frame, track, class, light, x1 + 30, y1, x2 + 30, y2, 0.9 from staged where frame between $1 and $1 + 20 and track <> $2",
	"delete from boxes where frame < $1 / 4 and $2 <> ''",
}

// Whatever happens to the table, the dataset is what load makes of it and the events are what find gives.
func TestWatchEqualsLoadAndFind(t *testing.T) {
	for seed := range uint64(*watchSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			const frames = 1800
			r, db := rand.New(rand.NewPCG(seed, 9)), liveDatabase(t)
			stageRows(t, db, r, frames)
			options := liveOptions(randomQueries(db, r))
			options.KeepIDs = true // the disturbances put ids in two places at once
			options.Segment = []string{"20f", "5s", "7f", "130f"}[seed%4]
			h := history{frames: frames, disturbances: disturbances, ids: 17, commitFrames: []int{120}}
			if events := h.follow(t, db, r, options); events < 100 {
				t.Errorf("only %d events", events)
			}
		})
	}
}

// history moves the staged rows to the table boxes, in commits of which half also disturb earlier rows.
type history struct {
	frames, ids  int
	commitFrames []int // the most that a commit may have: each takes one of these
	disturbances []string
}

// follow checks a watch along the way, restarts it once, and returns how many events it ends with.
func (h history) follow(t *testing.T, db *pgtest.Database, r *rand.Rand, options watch.Options) (events int) {
	const insert = "insert into boxes select * from staged where frame >= %d and frame < %d order by random();"
	db.Exec(fmt.Sprintf(insert, 0, 300))
	w := startWatch(t, db, options)
	var messages []client.Message
	for next, step := 300, 0; next < h.frames; step++ {
		until := next + 1 + r.IntN(h.commitFrames[step%len(h.commitFrames)])
		sql := fmt.Sprintf(insert, next, until)
		if next = until; r.IntN(2) == 0 {
			around := []int{next - r.IntN(100), r.IntN(next)}[r.IntN(2)]
			place := strings.NewReplacer("$1", fmt.Sprint(around), "$2", fmt.Sprintf("'%d'", r.IntN(h.ids)))
			sql += place.Replace(h.disturbances[r.IntN(len(h.disturbances))])
		}
		w.commit(sql + "; insert into boxes (video, frame) values ('no boxes', 1)")
		if step%8 == 7 || next >= h.frames {
			w.settled()
			wantEqualsLoad(t, db, "boxes")
			events = wantEventsOfFind(t, db)
		}
		if step == 17 {
			if err := w.stop(); err != nil {
				t.Fatal(err)
			}
			messages, w = w.delivered(), startWatch(t, db, options)
		}
	}
	if w.noted("again") > 0 || w.noted("not run") > 0 {
		t.Errorf("a second copy, or a query that was not run: %q", w.notes)
	}
	wantEachOnce(t, db, slices.Concat(messages, w.delivered()))
	return events
}
