package integration

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// walkersPass is a MOT file in which 5 pairs of people slowly draw level and part again. A tracker
// shakes the boxes, and loses the first of each pair for 6 frames as they pass, after which it has a new id.
func walkersPass(tracker bool) string {
	r := rand.New(rand.NewPCG(1, 1))
	var rows strings.Builder
	for frame := 1; frame <= 300; frame++ {
		for person := range 10 {
			id, x, y := person+1, 200+2*float64(frame), 100+200*float64(person/2)
			if person%2 == 1 {
				x, y = x+0.6*float64(frame-150), y+20
			} else if tracker && frame > 153 {
				id += 100
			} else if tracker && frame > 147 {
				continue
			}
			if tracker {
				x, y = x+1.5*r.NormFloat64(), y+1.5*r.NormFloat64()
			}
			fmt.Fprintf(&rows, "%d,%d,%.2f,%.2f,40,100,0.9,-1,-1,-1\n", frame, id, x, y)
		}
	}
	return rows.String()
}

func TestCleaningRecoversGeneratedEvents(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	imported := func(tracker bool, options ...string) (objects, events, lasting int) {
		path := pgtest.WriteFile(t, "walkers.txt", walkersPass(tracker))
		db.CLI(append([]string{"import", "d", "--replace", path, "--fps", "30"}, options...)...).OK()
		const count = "select count(*) from equivocal.find('d', $1)"
		return pgtest.Value[int](db, "select object_count from equivocal.videos"),
			pgtest.Value[int](db, count, "Near(a, b)"), pgtest.Value[int](db, count, "Duration(Near(a, b), 3s)")
	}
	if objects, events, lasting := imported(false); objects != 10 || events != 5 || lasting != 5 {
		t.Errorf("the truth has %d objects and %d events, of which %d last", objects, events, lasting)
	}
	if objects, events, lasting := imported(true); objects != 15 || events <= 10 || lasting != 0 {
		t.Errorf("the tracker has %d objects and %d events, of which %d last", objects, events, lasting)
	}
	if objects, events, lasting := imported(true, "--stitch", "1s"); objects != 10 || events <= 5 || lasting != 5 {
		t.Errorf("stitching leaves %d objects and %d events, of which %d last", objects, events, lasting)
	}
	objects, events, lasting := imported(true, "--stitch", "30f", "--smooth", "0.5s")
	if objects != 10 || events != 5 || lasting != 5 {
		t.Errorf("smoothing too leaves %d objects and %d events, of which %d last", objects, events, lasting)
	}
}
