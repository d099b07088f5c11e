package task

import (
	"strconv"
	"testing"

	"equivocal/synth"
)

func TestASampleOfManyScoredSegmentsFavoursTheYeses(t *testing.T) {
	for _, c := range []struct{ yes, no, keptYes int }{
		{100, 100, 100}, {100, 20_000, 100}, {9000, 20_000, mostUnwatched / 2}, {9000, 10, mostUnwatched - 10},
	} {
		known := make([]synth.Known, c.yes+c.no)
		for i := range known {
			known[i] = synth.Known{Segment: strconv.Itoa(i), Verdict: verdictOf(new(i < c.yes))}
		}
		dropped, keptYes := surplus(known), 0
		for _, k := range known[:c.yes] {
			if !dropped[k.Segment] {
				keptYes++
			}
		}
		if keptYes != c.keptYes || len(known)-len(dropped) != min(len(known), mostUnwatched) {
			t.Errorf("%+v: %d are kept, with %d yeses", c, len(known)-len(dropped), keptYes)
		}
	}
}
