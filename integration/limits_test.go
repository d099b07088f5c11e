package integration

import (
	"testing"

	"equivocal/integration/pgtest"
)

func TestWhatWouldSwampABackendIsRefused(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 20_000, 10))
	wantRefusal(t, db, "select equivocal.set_dataset('d', fps => 10000)", "54000", "too short", "segment_length => '5s'")
	wantRefusal(t, db, `select equivocal.add_attributes('d', $$select 'v' video, 1 as object, 'speed' as key, n * 0.37 as value, n frame
		from generate_series(0, 19999) n$$)`, "54000", "more than 250 values of speed")
	wantRefusal(t, db, `select equivocal.add_attributes('d', $$select 'v' video, 1 as object, 'note' as key, repeat('x', 1001) as value$$)`,
		"54000", "row 1", "longer than 1000 bytes")
	wantRefusal(t, db, `set equivocal.memory = '1MB';
		select equivocal.load('d', 'select n / 10 frame, n % 10 id, 1 x1, 1 y1, 5 x2, 5 y2 from generate_series(1, 300000) n')`,
		"54000", "equivocal.memory")
	wantSegments(t, db, "d", carPasses, "v:0")
}

func TestAnOrdinaryRoleStaysWithinTheOwnersLimits(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", randomVideos(1, 40, 6, 200)...)
	reader, role := withAccess(db, "read")
	db.Exec("alter role " + role + " set equivocal.max_memory = '64kB'; alter role " + role + " set equivocal.max_threads = 2")
	reader.URL += "&equivocal.memory=8GB"
	const gather = `select equivocal.synthesize('d', '{v0:50}', '{v1:0}')`
	wantRefusal(t, reader, gather, "54000", "equivocal.memory")
	wantRefusal(t, reader, "set equivocal.memory = '1GB'", denied, "equivocal.max_memory")
	wantRefusal(t, reader, "set equivocal.threads = 3", denied, "equivocal.max_threads")
	wantRefusal(t, reader, "set equivocal.max_threads = 3", denied)
	reader.Exec("set equivocal.threads = 2; set equivocal.memory = '64kB'")
	db.Exec("select equivocal.check_dataset('d'); set equivocal.threads = 64; set equivocal.memory = '64GB'")
}
