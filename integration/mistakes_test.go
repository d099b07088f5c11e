package integration

import (
	"testing"

	"equivocal/integration/pgtest"
)

func TestFirstMistakesAreExplained(t *testing.T) {
	db := passingDataset(t)
	const rows = "frame,id,x1,y1,x2,y2\n0,1,10,10,20,20\n"
	db.CLI("import", pgtest.WriteFile(t, "a.csv", rows), pgtest.WriteFile(t, "b.csv", rows)).Fails("a.csv is a file", "dataset's name")
	db.CLI("import", "e", pgtest.WriteFile(t, "film.mp4", "\x00\x00\x00\x20ftypisom\x00\x00")).Fails("footage", "--video")
	db.CLI("export", "d", t.TempDir()+"/events.csv").Fails("find DATASET QUERY --output csv")
	db.CLI("find", "d", "a car turns lfet").Fails(`"lfet"`, "nearest")
	db.CLI("find", "d").Fails("too few arguments", "usage: equivocal find DATASET QUERY")
	db.CLI("search", "d", "a", "red", "car").Fails("too many arguments", "quotes")
	if n := pgtest.Value[int](db, "select count(*) from equivocal.datasets"); n != 1 {
		t.Errorf("there are %d datasets", n)
	}
}
