package integration

import (
	"reflect"
	"testing"

	"equivocal/integration/pgtest"
)

// segmentRowsRead counts the rows of equivocal.segments that finding reads.
func segmentRowsRead(db *pgtest.Database, query string) int {
	const read = "select seq_tup_read + idx_tup_fetch from pg_stat_xact_all_tables where relname = 'local_segments'"
	db.Exec("begin")
	defer db.Exec("commit")
	before := pgtest.Value[int](db, read)
	segmentsFound(db, "d", query)
	return pgtest.Value[int](db, read) - before
}

func TestADatasetIsReadOnceWhateverTheMemory(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "1f", passingVideo("v", 500, 250))
	db.Exec("set equivocal.cache = off")
	for _, step := range []struct {
		memory, query string
		rows          int
	}{
		{"1GB", "Near(a, b)", 500}, {"1GB", "Far(a, b)", 0},
		{"1GB", "Near(a, b, 2)", 500}, {"1GB", "Far(a, b, 2)", 0}, {"1GB", "Far(a, b)", 0}, // now with boxes
		{"64kB", "Near(a, b)", 0}, {"1GB", "Near(a, b)", 0},
	} {
		db.Exec("set equivocal.memory = '" + step.memory + "'")
		if rows := segmentRowsRead(db, step.query); rows != step.rows {
			t.Errorf("%s in %s read %d rows, want %d", step.query, step.memory, rows, step.rows)
		}
	}
}

func TestAnswersDependOnNeitherMemoryNorThreads(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "25f", randomVideos(1, 300, 5, 300)...)
	if bytes := pgtest.Value[int](db, "select sum(length(scene)) from equivocal.segments"); bytes < 5<<20 {
		t.Fatalf("%d bytes would be streamed in one batch", bytes)
	}
	answers := func(settings string) (all [][]string) {
		session := db.For(t)
		session.Exec("set equivocal.cache = off; " + settings)
		for _, query := range []string{"Far(a, b); Duration(Near(a, b), 5)", "Car(a), Near(a, b, 0.5)"} {
			all = append(all, segmentsFound(session, "d", query), pgtest.Column[string](session, "select e::text from equivocal.find('d', $1) e", query))
		}
		return all
	}
	want := answers("set equivocal.threads = 1")
	for _, settings := range []string{"set equivocal.memory = '1MB'", "set equivocal.threads = 5; set max_parallel_workers_per_gather = 8"} {
		if got := answers(settings); len(want[0]) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("the answers differ after: %s", settings)
		}
	}
}
