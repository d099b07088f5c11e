package integration

import (
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// reusedID is a car that drives for 3 s, and another that takes its id on the far side of the frame.
const reusedID = `insert into boxes (video, frame, track, class, x1, y1, x2, y2)
	select 'v', f, '1', 'car', x, 50, x + 10, 60 from generate_series(0, 59) f,
	lateral (values (case when f < 30 then 10 + f else 120 + f end)) o (x)`

func TestLoadRepairsIDsUnlessToldToKeepThem(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(reusedID)
	const objects = "select objects from equivocal.load('d', 'boxes', 200, 120, 10, keep_ids => $1)"
	repaired, kept := pgtest.Value[int](db, objects, false), pgtest.Value[int](db, objects, true)
	if repaired != 2 || kept != 1 {
		t.Errorf("%d objects, and %d with the ids kept", repaired, kept)
	}
}

func TestWatchRefusesIDsThatItCannotRepair(t *testing.T) {
	t.Parallel()
	const sharedID = `insert into boxes (video, frame, track, class, x1, y1, x2, y2)
		select 'v', f, '1', class, x, 50, x + 10, 60 from generate_series(0, 19) f,
		(values ('car', 10), ('dog', 90)) o (class, x)`
	const twins = `insert into boxes (video, frame, track, class, x1, y1, x2, y2)
		select 'v', f, track, 'car', 10 + f, 50, 40 + f, 60 from generate_series(0, 19) f, unnest('{1,2}'::text[]) track`
	const takenName = reusedID + `;
		insert into boxes (video, frame, track, x1, y1, x2, y2) values ('v', 5, '1-2', 1, 1, 5, 5)`
	causes := map[string]string{twins: "are one object", sharedID: "within each class", takenName: `"1-2" is taken`}
	for rows, cause := range causes {
		db := liveDatabase(t)
		db.Exec(rows)
		command := strings.Fields("watch live boxes --fps 10 --size 200x120 --segment 20f --once")
		db.CLI(command...).Fails(cause, "--keep-ids")
		db.CLI(append(command, "--keep-ids")...).OK()
		wantEqualsLoad(t, db, "boxes")
	}
}
