package integration

import "testing"

func TestAWatchedVideoRefusesWhatItsWatchWouldUndo(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(passRows, "v", 0, 39, 20)
	if _, err := watchOnce(t, db, liveOptions(nil)); err != nil {
		t.Fatal(err)
	}
	changes := []string{
		"select equivocal.add_attributes('live', $$select 'v' video, 1 as object, 'plate' as key, 'AB' as value$$)",
		"select equivocal.remove_attributes('live', $$select 'plate' as key$$)",
		`select equivocal.set_object_sizes('live', '{"car": [4, 2]}')`,
	}
	for _, change := range changes {
		wantRefusal(t, db, change, "2BP01", `video "v" follows a table`, "unwatch('live')")
	}
	db.Exec("select equivocal.unwatch('live')")
	for _, change := range changes {
		db.Exec(change)
	}
}
