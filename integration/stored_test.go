package integration

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

var remake = flag.Bool("remake", false, "store this version's dump and answers in testdata/versions")

// storedQuestions read every part of the scene format, and each kind of users' data.
var storedQuestions = []string{
	"select count(*), md5(string_agg(r::text, '' order by r::text collate \"C\")) from (select video, frame, object, class, x1, y1, x2, y2, numbers from objects) r",
	"select video, key, value, count(*) from attributes group by 1, 2, 3 order by 1, key collate \"C\", value collate \"C\"",
	"select video, name, subject, object, min(frame), max(frame) from relationships where not defined group by 1, 2, 3, 4 order by 1, 2, 3, 4",
	"select video, first_frame, last_frame, objects, steps, start_time at time zone 'UTC' from find('d', 'pass')",
	"select * from find_segments('d', 'Duration(Near(a, b), 5)')",
	"select * from find_segments('d', 'Wider(a, b), Near(a, b, 3)')",
	"select video, first_frame, last_frame from find('d', 'Flashes(a, b), Inside(a, ''kerb'')', '{street}')",
	"select video, first_frame, last_frame from find('d', 'Car(a), Near(a, b, 4m)', '{street}')",
	"select task, segment, positive, source from labels order by ordinal",
	"select count(*) > 0 from synthesize('d', 'pass')",
	"select classes from sentence_graph('d', 'a motor')",
	"select examples from weights_of('d')",
}

// Each file of answers is a script of questions, with the rows of each after it as comments.
func withAnswers(db *pgtest.Database, questions []string) string {
	var script strings.Builder
	for _, question := range questions {
		fmt.Fprintf(&script, "%s\n-- %s\n", question, strings.ReplaceAll(db.Psql(question).OK(), "\n", "\n-- "))
	}
	return script.String()
}

func TestUpgradeFromTheStoredDumpOfEachVersionGivesItsAnswers(t *testing.T) {
	t.Parallel()
	if *remake {
		storeThisVersion(t)
	}
	dumps, _ := filepath.Glob("testdata/versions/*/dump.sql") // the pattern is valid
	if len(dumps) == 0 {
		t.Fatal("no dump is stored")
	}
	for _, dump := range dumps {
		db := pgtest.SharedServer(t).NewEmptyDatabase(t)
		db.Psql(fileText(t, dump)).OK()
		want := fileText(t, filepath.Join(filepath.Dir(dump), "answers.txt"))
		if got := withAnswers(db, regexp.MustCompile(`(?m)^select.*`).FindAllString(want, -1)); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", dump, got, want)
		}
	}
}

func storeThisVersion(t *testing.T) {
	t.Helper()
	db := pgtest.NewDatabase(t)
	fillDatabase(t, db)
	// Earlier releases of psql do not know the lines that restrict it.
	dump := regexp.MustCompile(`(?m)^(\\(un)?restrict .*|--.*|)\n`).ReplaceAllString(fileText(t, dumpTo(t, db, "--no-owner")), "")
	folder := "testdata/versions/" + pgtest.Value[string](db, "select extversion from pg_extension where extname = 'equivocal'")
	if _, err := os.Stat(filepath.Join(folder, "install.sql")); !os.IsNotExist(err) {
		t.Fatalf("%s is of a released version, and is never made again", folder)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"dump.sql": dump, "answers.txt": withAnswers(db, storedQuestions)} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
