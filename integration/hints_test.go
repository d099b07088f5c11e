package integration

import (
	"os/exec"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// awkward is a name that needs quotes, and has the words of both kinds of hint.
const awkward = `it's --fps => %s "x"`

// hintOf is the hint in what psql or the CLI printed.
func hintOf(t *testing.T, result pgtest.Result) string {
	t.Helper()
	for line := range strings.Lines(result.Stderr) {
		if label, hint, _ := strings.Cut(line, ":"); strings.EqualFold(label, "hint") {
			return strings.TrimSpace(hint)
		}
	}
	t.Fatalf("no hint in %q", result.Stderr)
	return ""
}

// pasteInShell runs the command that a hint ends with.
func pasteInShell(t *testing.T, db *pgtest.Database, command string) {
	t.Helper()
	const script = `program=$0 db=$1; equivocal() { "$program" --db "$db" "$@"; }; `
	pgtest.Run(t, exec.CommandContext(t.Context(), "sh", "-c", script+command, pgtest.Binary(t), db.URL)).OK()
}

func TestAHintFromGoCanBePastedByWhoeverGotIt(t *testing.T) {
	t.Parallel()
	const query = "Duration(Near(a, b), 1s)"
	video := passingVideo("v", 20, 5)
	video.FPS = 0
	toPaste := strings.NewReplacer("set it with: ", "", "RATE", "10").Replace

	db := pgtest.NewDatabase(t)
	importVideos(t, db, awkward, "20f", video)
	db.Exec(toPaste(db.Refused("select equivocal.find($1, $2)", awkward, query).Hint))
	db.CLI("find", awkward, query).OK()

	db.Exec("delete from equivocal.videos")
	importVideos(t, db, awkward, "20f", video)
	pasteInShell(t, db, toPaste(hintOf(t, db.CLI("find", awkward, query))))
	db.CLI("find", awkward, query).OK()
}

func TestAHintFromSQLCanBePastedByWhoeverGotIt(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	const watch = `insert into equivocal.watches (dataset, source, slot, settings, announced, delivered)
		values ($1, 'boxes', 'none', '{}', 0, 0)`
	toPaste := strings.NewReplacer("first drop its replication slot with: ", "").Replace
	importVideos(t, db, awkward, "", passingVideo("v", 20, 5))

	db.Exec(watch, awkward)
	db.Exec(toPaste(db.Refused("select equivocal.drop_dataset($1)", awkward).Hint))
	db.Exec(watch, awkward)
	pasteInShell(t, db, toPaste(hintOf(t, db.CLI("drop", awkward))))
	db.CLI("drop", awkward).OK()
}

func TestTheNotesOfLoadNameItsArguments(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	const boxes = "frame,id,x1,y1,x2,y2,speed\n0,1,0,0,5,5,0.5\n"
	loaded := db.Psql(`select load('d', 'select 0 as frame, 1 as id, 0 as x1, 0 as y1, 5 as x2, 5 as y2, 0.5 as speed')`)
	wantTexts(t, loaded.Stderr, "columns => 'attribute=NAME'")
	wantTexts(t, db.CLI("import", "d", pgtest.WriteFile(t, "v.csv", boxes)).Stderr, "--columns attribute=NAME")
}
