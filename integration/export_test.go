package integration

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"equivocal/integration/pgtest"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// notExported are the tables of users' data that an export leaves out on purpose.
var notExported = []string{
	"parts", "placements", // where a dataset is stored is no part of it
	"events", // their numbers belong to one dataset's stream of messages
}

// fillEveryTable makes dataset "d", with something in every table that an export carries.
func fillEveryTable(t *testing.T, db *pgtest.Database) {
	t.Helper()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	street := passingVideo("street", 60, 25)
	street.Camera, street.Footage, street.Metadata = "north", "/films/street.mp4", map[string]string{"weather": "rain"}
	street.Start, street.StartFrame = time.Date(2026, 3, 29, 1, 59, 58, 0, zone), 1
	street.Relationships = []tracks.Relationship{{Name: "flashes", Objects: []int{0, 1}, Spans: []tracks.Span{{First: 5, Last: 30}}}}
	street.Objects[0].States = []tracks.State{{Attribute: tracks.Attribute{Key: "light", Value: `'on' "é"`}, Spans: []tracks.Span{{First: 18, Last: 22}}}}
	street.Objects[0].Numbers = []tracks.Numbers{{Name: tracks.Score, Values: slices.Repeat([]float64{0.1 + 0.2, math.NaN()}, 30)}}
	importVideos(t, db, "d", "whole", streetsim.Generate(streetsim.Options{Seed: 1, Seconds: 8, Jitter: 1, Metres: true, Moving: true}, 0))
	importVideos(t, db, "d", "2s", street, passingVideo("lane", 60, 45))
	db.Psql(`
		select set_zone('d', 'kerb', '[[0,0],[40,0],[40,40],[0,40]]', camera => 'north');
		select calibrate('d', '[{"x":0,"y":0,"ground_x":0,"ground_y":9},{"x":99,"y":0,"ground_x":9,"ground_y":9},
			{"x":99,"y":99,"ground_x":9,"ground_y":0},{"x":0,"y":99,"ground_x":0,"ground_y":0}]', camera => 'north');
		select save_query('d', 'pass', 'Car(a), LeftOf(a, b); RightOf(a, b)');
		select review('d', 'pass', video, first_frame, last_frame, objects, 'yes', 'it''s "é"') from find('d', 'pass', '{street}');
		select define_predicate('d', 'Wider', 'a.width > b.width');
		insert into words values ('d', 'motor', 'car');
		insert into weights values ('d', '{}', 0);
		select label('d', 'pass', s, s in ('street:20', 'lane:40')) from unnest('{street:20,lane:0,lane:40,street:0}'::text[]) s;
		select skip('d', 'pass', 'street:40');
		select count(*) from synthesize('d', '{street:20,lane:40}', '{lane:0}', method => 'model');
		select next_segment('d', 'pass');`).OK()
}

func TestAnExportImportsBackToTheSameAnswers(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	fillEveryTable(t, db)
	db.Exec("select equivocal.synthesize('d', 'pass')") // which stores its model
	path := filepath.Join(t.TempDir(), "d.jsonl.gz")
	db.CLI("export", "d", path).OK()
	db.CLI("export", "d", path).Fails("exists", "--replace")
	db.CLI("import", "copy", path, "--dry-run").OK()
	wantTexts(t, db.CLI("import", "copy", path, "--run-sql").Stderr, "restored 3 videos", "labels: 5")

	questions := []string{
		"select r::text from equivocal.find($1, 'pass') r",
		"select r::text from equivocal.find($1, 'Wider(a, b), Near(a, b, 3)') r",
		"select r::text from equivocal.find($1, 'Flashes(a, b)') r",
		"select r::text from equivocal.synthesize($1, 'pass') s, lateral (select rank, query, score) r",
		"select segment from equivocal.labels where dataset = $1 order by ordinal",
	}
	for _, table := range pgtest.Column[string](db, `select attrelid::regclass::text from pg_extension, unnest(extconfig) t, pg_attribute
		where extname = 'equivocal' and attrelid = t and attname = 'dataset'`) {
		if !slices.Contains(notExported, strings.TrimPrefix(table, "equivocal.")) {
			const remade = "'{dataset,version,imported_at,defined_at,ordinal,search_path,defined}'::text[]"
			questions = append(questions, fmt.Sprintf("select (to_jsonb(t) - %s)::text from %s t where dataset = $1 order by 1", remade, table))
		}
	}
	for _, question := range questions {
		want, got := pgtest.Column[string](db, question, "d"), pgtest.Column[string](db, question, "copy")
		if len(want) == 0 {
			t.Errorf("nothing to compare; give fillEveryTable a row and name the table in client.exportedTables, or add it to notExported: %s", question)
		} else if !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %.600q\nwant %.600q", question, got, want)
		}
	}
}

func TestAnExportIsNotTrusted(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	fillEveryTable(t, db)
	path := filepath.Join(t.TempDir(), "d.jsonl")
	db.CLI("export", "d", path).OK()
	text := fileText(t, path)
	db.CLI("import", "d", path).Fails(`dataset "d" exists`)
	db.CLI("import", "copy", path, "--fps", "5").Fails("--fps does not apply")
	for want, damaged := range map[string]string{
		"cut short":                  text[:strings.LastIndex(text, "\n{")+1],
		"nothing that a dataset has": strings.Replace(text, `"table":"words"`, `"table":"defined_predicates"`, 1),
		"frames out of order":        strings.Replace(text, `"frames":[0,1,`, `"frames":[1,0,`, 1),
	} {
		db.CLI("import", "copy", pgtest.WriteFile(t, "damaged.jsonl", damaged)).Fails("damaged.jsonl", want)
	}
	wantTexts(t, db.CLI("import", "copy", path).Stderr, "--run-sql", "Wider: a.width > b.width")
	db.CLI("find", "copy", "Wider(a, b)").Fails("unknown predicate")
}

func TestExportRefusesSegmentsThatItWouldLeaveOut(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("a", 20, 10), passingVideo("b", 20, 10))
	for _, change := range []string{"video = 'z'", "fps = 50", "width = 9", "moving = true"} {
		wantRefusal(t, db, "update equivocal.videos set "+change+" where video = 'a'", "0A000", "set_dataset")
	}
	db.Exec("update equivocal.videos set fps = fps, camera = 'north'")
	db.Exec("set session_replication_role = replica; update equivocal.videos set video = 'z' where video = 'a'")
	db.CLI("export", "d", "-").Fails(`video "a" has segments but no row`)
}
