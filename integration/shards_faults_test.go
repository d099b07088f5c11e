package integration

import (
	"os/exec"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

// wantNoAnswer checks that each way of asking dataset "d" is refused.
func wantNoAnswer(t *testing.T, db *pgtest.Database, code string, texts ...string) {
	t.Helper()
	for _, call := range []string{
		"find_segments('d', '" + carPasses + "')", "find('d', '" + carPasses + "')", "search('d', 'a red car')",
		"next_segment('d', 't')", "move_dataset('d', '{}')", "set_dataset('d', fps => 20)",
	} {
		wantRefusal(t, db, "select equivocal."+call, code, texts...)
	}
}

func shardsThatLostRowsAreAnError(t *testing.T, f fleet) {
	want := f.withPasses()
	wantSegments(t, f.Database, "d", carPasses, want...) // now cached, and resident on the shards
	part := partOn(f.south)
	video := pgtest.Value[string](f.south, "select min(video) from "+part)
	f.south.Exec("delete from "+part+" where segment = $1", video+":20")
	wantNoAnswer(t, f.Database, "XX001", `shard "south"`, video, "repair_shards('d')")
	f.CLI("export", "d", t.TempDir()+"/d.jsonl").Fails(`shard "south"`)
	repair := f.CLI("shard", "repair", "d")
	repair.Fails("still lacks 1 video")
	wantTexts(t, repair.Stdout, video, "lost")
	importVideos(t, f.Database, "d", "", passingVideo(video, 60, 30))
	wantSegments(t, f.Database, "d", carPasses, want...)

	f.south.Exec("truncate " + part)
	wantRefusal(t, f.Database, "select equivocal.find('d', 'Car(a)')", "XX001", `shard "south"`)

	// A new, empty server takes the shard's place.
	f.CLI("shard", "add", "south", f.south.Server.NewDatabase(t).PeerURL(), "--replace").OK()
	wantNoAnswer(t, f.Database, "XX001", `shard "south" has lost its part`)
	wantTexts(t, f.CLI("shard", "list").OK(), "lost its part")
	f.CLI("shard", "repair", "d").Fails("still lacks")
	importVideos(t, f.Database, "d", "", passes(8, 30)...)
	wantSegments(t, f.Database, "d", carPasses, want...)
}

// halfCommit runs a change whose first shard commits, and whose second dies as it tries to.
// They commit in an order that postgres_fdw chooses, so it tries each as the second.
func (f fleet) halfCommit(change func() error) {
	f.t.Helper()
	for name, shard := range map[string]*pgtest.Database{"north": f.north, "south": f.south} {
		shard.Exec(`create or replace function die() returns trigger language plpgsql as 'begin perform pg_terminate_backend(pg_backend_pid()), pg_sleep(9); end';
			create constraint trigger die after update on equivocal.parts initially deferred for each row execute function die()`)
		if err := change(); err == nil || !strings.Contains(err.Error(), "cannot be reached") {
			f.t.Fatalf("with %s dying: got %v", name, err)
		}
		shard.Exec("drop trigger die on equivocal.parts")
		if pgtest.Value[bool](f.Database, "select exists (select from equivocal_internal.shard_faults('d'))") {
			return
		}
	}
	f.t.Fatal("no shard committed")
}

func shardsSurviveHalfACommit(t *testing.T, f fleet) {
	want, c := f.withPasses(), driver(t, f.Database)
	importing := func(videos []*tracks.Video) func() error {
		return func() error {
			_, err := c.Import(t.Context(), "d", client.Videos(videos...), client.ImportOptions{})
			return err
		}
	}
	f.halfCommit(importing(passes(16, 30)))
	wantNoAnswer(t, f.Database, "XX001", "from a later import", "unknown to this server")
	wantTexts(t, f.CLI("shard", "repair", "d").OK(), "adopted", "deleted")
	wantSegments(t, f.Database, "d", carPasses, want...)

	// These differ from what is stored in nothing that can be counted.
	f.halfCommit(importing(passes(8, 50)))
	wantRefusal(t, f.Database, "select equivocal.find('d', 'Car(a)')", "XX001", "run it again")
	f.halfCommit(importing(passes(16, 50)))
	if err := importing(passes(16, 50))(); err != nil {
		t.Fatal(err)
	}
	one := pgtest.NewDatabase(t)
	importVideos(t, one, "d", "20f", passes(16, 50)...)
	wantSame(t, "imported again", segmentsFound(f.Database, "d", carPasses), segmentsFound(one, "d", carPasses))
}

func restoredCopy(t *testing.T, db *pgtest.Database) *pgtest.Database {
	restored := db.Server.NewEmptyDatabase(t)
	restored.Psql(pgtest.Run(t, exec.CommandContext(t.Context(), pgtest.Program(t, "pg_dump"), db.URL)).OK()).OK()
	return restored
}

func shardsSurviveADump(t *testing.T, f fleet) {
	want := f.withPasses()
	importVideos(t, f.Database, "local", "20f", passes(1, 30)...)

	// A copy reads the original's shards, and harms nothing there.
	copied := restoredCopy(t, f.Database)
	wantSegments(t, copied, "d", carPasses, want...)
	wantSegments(t, copied, "local", carPasses, "v0:20")
	for _, sql := range []string{"select equivocal.set_dataset('d', fps => 20)", "delete from equivocal.videos", "truncate equivocal.videos",
		"select equivocal.define_predicate('d', 'Wide', 'a.width > 1')"} {
		wantRefusal(t, copied, sql, "55000", "belongs to another database", "take_over => true")
	}
	copied.CLI("shard", "move", "d", "--here").OK()
	wantSegments(t, copied, "d", carPasses, want...)
	wantSegments(t, f.Database, "d", carPasses, want...)

	// The coordinator and a shard are both replaced by their dumps.
	heir := restoredCopy(t, f.Database)
	heir.CLI("shard", "add", "north", restoredCopy(t, f.north).PeerURL(), "--replace").OK()
	heir.CLI("shard", "repair", "d", "--take-over").OK()
	importVideos(t, heir, "d", "", passes(9, 30)...)
	wantSegments(t, heir, "d", carPasses, append(want, "v8:20")...)
	wantRefusal(t, f.Database, "select equivocal.find('d', 'Car(a)')", "XX001", `shard "south"`)
}

func shardsThatAreDownAreAnError(t *testing.T, f fleet) {
	want, c := f.withPasses(), driver(t, f.Database)
	importVideos(t, f.Database, "local", "20f", passes(1, 30)...)
	importVideos(t, f.Database, "doomed", "20f", passes(4, 30)...)
	f.CLI("shard", "move", "doomed").OK()
	wantSegments(t, f.Database, "d", carPasses, want...)

	more := passes(10, 30)
	_, err := c.Import(t.Context(), "d", func(yield func(*tracks.Video, error) bool) {
		f.south.Server.Kill(t)
		client.Videos(more...)(yield)
	}, client.ImportOptions{})
	if err == nil || !strings.Contains(err.Error(), `shard "south" cannot be reached`) {
		t.Errorf("the import gave %v", err)
	}
	wantNoAnswer(t, f.Database, "08001", `"shard_south"`)
	f.CLI("find", "d", carPasses).Fails(`shard "south" cannot be reached`)
	f.CLI("shard", "move", "local").Fails(`shard "south" cannot be reached`)
	if states := pgtest.Column[bool](f.Database, "select problem is null from equivocal.list_shards()"); !states[0] || states[1] {
		t.Errorf("north and south are up: %v", states)
	}
	importVideos(t, f.Database, "local", "", passes(2, 30)...)
	wantSegments(t, f.Database, "local", carPasses, "v0:20", "v1:20")
	wantTexts(t, f.CLI("drop", "doomed").Stderr, `shard "south" still has rows`, "dropped")

	f.south.Server.Start(t)
	wantSegments(t, f.Database, "d", carPasses, want...)
	importVideos(t, f.Database, "d", "", more...)
	wantSegments(t, f.Database, "d", carPasses, append(want, "v8:20", "v9:20")...)
	wantTexts(t, f.CLI("shard", "sweep").Stderr, "swept 1 part")
	if north, south := partsOn(f.north), partsOn(f.south.For(t)); north != 1 || south != 1 {
		t.Errorf("the shards have %d and %d parts", north, south)
	}
}
