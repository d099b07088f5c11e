package integration

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

func TestARunningWatchInventsNoCrossingFromAJump(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(reusedID + " where f < 10")
	w := startWatch(t, db, liveOptions(nil))
	db.Exec(`select equivocal.set_line('live', 'gate', '[[100, 0], [100, 120]]'),
		equivocal.save_query('live', 'crossing', $$Crosses(a, 'gate')$$), equivocal.save_query('live', 'car', 'Car(a)')`)
	for frame := 10; frame < 60; frame += 3 {
		w.commit(reusedID+" where f between $1 and $1 + 2", frame)
	}
	w.settled()
	var announced []string
	for _, m := range w.delivered() {
		announced = append(announced, fmt.Sprint(m.Change, " ", m.Query, " ", m.Objects["a"], " ", m.FirstFrame))
	}
	if got := strings.Join(announced, ", "); got != "found car 1 0, found car 1-2 30" {
		t.Errorf("announced: %s", got)
	}
	wantEqualsLoad(t, db, "boxes")
}

// stageReusedIDs fills the table staged with objects that take over a few ids: at once, after a short or a long
// absence, or for a moment. Each id keeps to its own lane, so none is another's twin.
func stageReusedIDs(t *testing.T, db *pgtest.Database, r *rand.Rand, frames int) {
	var rows [][]any
	for id := range 5 {
		name := strconv.Itoa(id + 1)
		for frame := r.IntN(50); frame < frames; frame += []int{0, 0, 3, 15, 150}[r.IntN(5)] {
			x, speed := float64(10+r.IntN(170)), []float64{-0.5, 0.1, 0.25, 0.5}[r.IntN(4)]
			class := []string{"car", "car", "van", "person", "ball"}[r.IntN(5)]
			scored, lent := r.IntN(2) == 0, frame+r.IntN(200)
			for end := frame + 1 + r.IntN(130); frame < end; frame, x = frame+1, max(0, min(192, x+speed)) {
				left, y, score := x, float64(5+22*id), (*float64)(nil)
				if frame >= lent && frame < lent+1+id {
					left = float64(int(x+90) % 190)
				}
				if scored {
					score = new(0.5)
				}
				if r.IntN(12) > 0 {
					light := []string{"red", "green"}[frame/70%2]
					rows = append(rows, []any{"v", frame, name, class, light, left, y, left + 8, y + 8, score})
				}
			}
		}
	}
	stage(t, db, rows)
}

// Each makes or undoes jumps around the frame $1, of the track $2.
var jumpDisturbances = []string{
	"delete from boxes where frame between $1 and $1 + 4 and track = $2",
	"delete from boxes where frame between $1 and $1 + 150 and track = $2",
	"delete from boxes where frame < $1 and track = $2",
	"update boxes set x1 = 192 - x1, x2 = 200 - x1 where frame between $1 and $1 + 40 and track = $2",
	"update boxes set x1 = frame * 37 % 190, x2 = frame * 37 % 190 + 8 where frame between $1 and $1 + 9 and track = $2",
	"update boxes set class = 'person' where frame between $1 and $1 + 50 and track = $2",
	"insert into boxes select * from staged s where frame < $1 and track = $2 and " +
		"not exists (select from boxes b where (b.frame, b.track) = (s.frame, s.track))",
}

// In whatever order rows come and go, a watch splits ids as an import of the same rows does.
func TestWatchSplitsIDsAsAnImportDoes(t *testing.T) {
	for seed := range uint64(*watchSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			const frames = 1200
			r, db := rand.New(rand.NewPCG(seed, 4)), liveDatabase(t)
			stageReusedIDs(t, db, r, frames)
			options := liveOptions(map[string]string{
				"fast": "Speed(a) > 4px/s", "life": "Appears(a); Gap(0, 8s); Disappears(a)", "pair": "Near(a, b, 30px)",
			})
			sized := seed%2 == 0
			if !sized {
				options.Width, options.Height = 0, 0
			}
			h := history{frames: frames, disturbances: jumpDisturbances, ids: 6, commitFrames: []int{4, 120}}
			events := h.follow(t, db, r, options)
			const countObjects = "select count(distinct object) from equivocal.objects where dataset = 'live'"
			if objects := pgtest.Value[int](db, countObjects); objects < 10 || events < 20 {
				t.Errorf("only %d objects and %d events", objects, events)
			}
			if sized {
				db.Exec("select from equivocal.load('whole', 'boxes', 200, 120, 10)")
				const boxes = "select frame, object, class, x1, y1 from equivocal.objects where dataset = "
				wantSameRows(t, db, "boxes", boxes+"'live'", boxes+"'whole'")
			}
		})
	}
}
