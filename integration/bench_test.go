package integration

import (
	"strings"
	"testing"

	"equivocal/integration/pgtest"
	"equivocal/internal/bench/speed"
	"equivocal/internal/formats"
)

func TestSpeedBenchTimesEveryPartAndCleansUp(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	table := db.CLI("bench", "speed", "--segments", "100", "--seed", "1", "--input", "small,street,demo,drive", "--output", "csv").OK() +
		db.CLI("bench", "speed", "--segments", "300", "--seed", "1", "--input", "usual", "--part", "synthesis,sharing", "--output", "csv").OK()
	for _, name := range append(append(speed.Parts(), formats.Names()...), "SQL", "driver", "CLI", "page") {
		if !strings.Contains(table, ","+name+",") {
			t.Errorf("%s was not timed:\n%s", name, table)
		}
	}
	db.CLI("bench", "speed", "--part", "serch").Fails(`"search"`)
	db.CLI("bench", "speed", "--folder", pgtest.WriteFile(t, "notes.txt", "no tracks")).Fails("notes.txt")
	if left := pgtest.Column[string](db, "select datname::text from pg_database where datname like 'equivocal_bench%'"); len(left) > 0 {
		t.Errorf("it left the databases %q", left)
	}
}
