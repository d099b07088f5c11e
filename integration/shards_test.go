package integration

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// fleet is a coordinator with two shards, each database on a server of its own.
type fleet struct {
	*pgtest.Database
	t            testing.TB
	north, south *pgtest.Database
}

func newFleet(t testing.TB, north, south *pgtest.Server) fleet {
	t.Helper()
	f := fleet{pgtest.NewDatabase(t), t, north.NewDatabase(t), south.NewDatabase(t)}
	for name, shard := range map[string]*pgtest.Database{"north": f.north, "south": f.south} {
		options, err := client.ShardOptions(shard.PeerURL())
		if err != nil {
			t.Fatal(err)
		}
		f.Exec("select equivocal.add_shard($1, $2)", name, options)
	}
	return f
}

// withPasses puts dataset "d" on both shards, and returns the segments in which its cars pass.
func (f fleet) withPasses() []string {
	importVideos(f.t, f.Database, "d", "20f", passes(8, 30)...)
	want := segmentsFound(f.Database, "d", carPasses)
	f.Exec("select equivocal.move_dataset('d', '{north,south}')")
	return want
}

func passes(count, at int) (videos []*tracks.Video) {
	for i := range count {
		videos = append(videos, passingVideo(fmt.Sprint("v", i), 60, at))
	}
	return videos
}

// partOn names the table of a shard's one part.
func partOn(shard *pgtest.Database) string {
	return pgtest.Value[string](shard, "select 'equivocal_parts.' || part from equivocal.parts")
}

func partsOn(shard *pgtest.Database) int {
	return pgtest.Value[int](shard, "select count(*) from pg_tables where schemaname = 'equivocal_parts' and tablename ~ '^d[0-9a-f]{12}_'")
}

func TestShards(t *testing.T) {
	t.Parallel()
	north, south := pgtest.NewServer(t), pgtest.NewServer(t)
	t.Run("that are down are an error", func(t *testing.T) { shardsThatAreDownAreAnError(t, newFleet(t, north, south)) })
	for _, test := range []struct {
		name string
		run  func(*testing.T, fleet)
	}{
		{"give the answers of one server", shardsGiveTheAnswersOfOneServer},
		{"match at once and send only results", shardsSendOnlyResults},
		{"keep no stale answer", shardsKeepNoStaleAnswer},
		{"answer while imports commit", shardsAnswerWhileImportsCommit},
		{"that lost rows are an error", shardsThatLostRowsAreAnError},
		{"survive half a commit", shardsSurviveHalfACommit},
		{"survive a dump", shardsSurviveADump},
		{"keep passwords and rights", shardsKeepPasswordsAndRights},
		{"refuse what cannot work", shardsRefuseWhatCannotWork},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.run(t, newFleet(t, north, south))
		})
	}
}

func shardsGiveTheAnswersOfOneServer(t *testing.T, f fleet) {
	var videos []*tracks.Video
	for i := range 6 {
		videos = append(videos, streetsim.Generate(streetsim.Options{Seconds: 60, FPS: 10, Metres: true}, i))
		videos[i].Camera = []string{"east", "west"}[i%2]
	}
	twin := *videos[0] // ties with it in a search
	twin.Name = `a "twin" of it's \ é`
	videos = append(videos, &twin, &tracks.Video{Name: "empty", Info: twin.Info})
	questions := []string{
		"select segment from equivocal.find_segments('d', '" + carNearWalker + "')",
		`select segment from equivocal.find_segments('d', 'Inside(a, ''kerb''), Wider(a, b)', filter => '{"camera": "east"}')`,
		"select r::text from equivocal.find('d', '" + carNearWalker + "') r",
		"select r::text from equivocal.find('d', 'Car(a), Left(a); Right(a)', '{street-0001,street-0004}') r",
		`select count(*)::text from equivocal.find('d', 'Car(a)', '{}')`,
		"select segment from equivocal.find_segments('d', 'Change(Speed(a), 8s) < -5m/s, Nearest(b, a, Car(b))')",
		"select r::text from equivocal.find('d', 'Union(Speed(a) > 35km/h, Least(Height(a), 3s) > 90px)') r",
		"select r::text from equivocal.explain('d', 'Car(a), Mean(Speed(a), 12s) > 3m/s', 'street-0002:50') r",
		"select r::text from equivocal.find_severity('d', 'Car(a), Pedestrian(b), Near(a, b, 5m)') r",
		"select r::text from equivocal.count_events('d', 'Left(a); Right(a)', 'camera, class') r",
		"select r::text from equivocal.count_events('d', 'Moving(a)', '20s, zone, direction') r",
		"select r::text from equivocal.count_events('d', 'Near(a, b, 5m)', 'object, class') r",
		"select r::text from equivocal.count_movements('d', by => 'camera, class') r",
		"select r::text from equivocal.list_tracks('d', unit => 'km/h', measures => '{min Acceleration(a)}') r",
		"select r::text from equivocal.find('d', 'Near(a, b, 5m)', measures => array['p85 Mean(Distance(b, a), 2s)']) r",
		"select r::text from equivocal.measure_frames('d', '{Speed(a)}', 'Bus(a)') r",
		"select r::text from equivocal.search('d', 'a motor passes a pedestrian', 25) r",
		`select r::text from equivocal.search('d', 'a red car in the kerb', 5, filter => '{"camera": "east"}') r`,
		"select r::text from equivocal.explain('d', 'Car(a); Left(a)', 'street-0002:50') r",
		"select (segment, md5(scene), md5(boxes))::text from equivocal.segments where dataset = 'd' order by video, first_frame",
	}
	one := pgtest.NewDatabase(t)
	same := func(when string) {
		t.Helper()
		for _, question := range questions {
			wantSame(t, when+": "+question, pgtest.Column[string](f.Database, question), pgtest.Column[string](one, question))
		}
	}
	both := func(sql string) {
		one.Exec(sql)
		f.Exec(sql)
	}
	for _, db := range []*pgtest.Database{one, f.Database} {
		importVideos(t, db, "other", "20f", passingVideo("street-0001", 60, 30))
		importVideos(t, db, "d", "", videos[:5]...)
	}
	wantTexts(t, f.CLI("shard", "move", "d").Stderr, "moved 60 segments", "north, south")
	for _, db := range []*pgtest.Database{one, f.Database} {
		importVideos(t, db, "d", "", videos[3:]...)
	}
	both(`select equivocal.set_zone('d', 'kerb', '[[0,300],[640,300],[640,720],[0,720]]'), equivocal.set_word('d', 'motor', 'car'),
		equivocal.define_predicate('d', 'Wider', 'a.width > 2 * b.width')`)
	held := pgtest.Column[int](f.Database, "select segments from equivocal.list_shards()")
	if here := pgtest.Value[int](f.Database, "select count(*) from equivocal_parts.local_segments"); slices.Min(held) == 0 || held[0]+held[1] != 84 || here != 3 {
		t.Fatalf("the shards hold %v segments, and the coordinator %d", held, here)
	}
	same("on two shards")

	tr := teacher{one, segmentsFound(one, "d", carNearWalker)}
	tr.start("t")
	tr.on(f.Database).start("t")
	wantSame(t, "questions", tr.on(f.Database).answer("t", 5), tr.answer("t", 5))
	wantSame(t, "synthesis", tr.on(f.Database).answers("t"), tr.answers("t"))

	both("select equivocal.set_dataset('d', 1300, 730, only_videos => '{street-0001,street-0002}'); delete from equivocal.videos where video = 'street-0003'")
	both(`select equivocal.load('d', $$select 'loaded' as video, 0 as frame, 1 as id, 'car' as class, 0 as x1, 0 as y1, 5 as x2, 5 as y2, 1 as ground_x, 2 as ground_y$$, 1280, 720, 10)`)
	same("changed")
	f.CLI("shard", "move", "d", "south").OK()
	same("on one shard")
	f.CLI("shard", "drop", "south").Fails(`shard "south" holds part of "d"`)
	f.CLI("shard", "move", "d", "--here").OK()
	same("back")
	wantSegments(t, f.Database, "other", carPasses, "street-0001:20")

	f.CLI("shard", "move", "other").OK()
	f.CLI("drop", "other").OK()
	f.CLI("shard", "drop", "south").OK()
	if n := partsOn(f.north) + partsOn(f.south); n != 0 {
		t.Errorf("%d parts are left on the shards", n)
	}
}

func shardsSendOnlyResults(t *testing.T, f fleet) {
	want := f.withPasses()
	segmentsFound(f.Database, "d", "Car(a)") // the first call after a change also asks each shard's version
	for _, shard := range []*pgtest.Database{f.north, f.south} {
		shard.Exec("alter database " + shard.Name + " set log_statement = 'all'")
	}
	cursor := regexp.MustCompile(`DECLARE c\d+ CURSOR FOR\s+(.*)`)
	remoteSQL := func(sql string) (statements []string) {
		before := len(f.north.Server.Log(t))
		f.For(t).Exec(sql)
		eventually(t, "the shard's log", func() bool { return strings.Contains(f.north.Server.Log(t)[before:], "COMMIT TRANSACTION") })
		for _, found := range cursor.FindAllStringSubmatch(f.north.Server.Log(t)[before:], -1) {
			statements = append(statements, found[1])
		}
		return statements
	}
	for function, text := range map[string]string{"find_segments": carPasses, "find": carPasses, "search": "a red car"} {
		got := remoteSQL(fmt.Sprintf("select * from equivocal.%s('d', '%s')", function, text))
		if len(got) != 2 || !strings.HasPrefix(got[0], "SELECT 0, array_agg(version), min(segments), min(checksum) FROM equivocal.parts WHERE") ||
			!regexp.MustCompile(`^SELECT 0, equivocal.ask_part\(part, '`+function+`/sql'::text, .*\) FROM equivocal.parts WHERE`).MatchString(got[1]) {
			t.Errorf("%s sent %q", function, got)
		}
	}
	compact := pgtest.Value[string](f.Database, "select equivocal.query_sql('d', $1)", carPasses)
	if got := remoteSQL(compact); !regexp.MustCompile(`^SELECT segment FROM \S+ WHERE .*equivocal.segment_match\(scene, boxes,`).MatchString(got[len(got)-1]) {
		t.Errorf("the compact SQL sent %q", got)
	}

	for method, named := range map[string]string{"posterior": "segment = ANY", "auto": "(segment|video) = ANY"} {
		f.Exec("select equivocal.create_task('d', $1, method => $1, effort => 0.05), equivocal.label('d', $1, 'v0:20', true)", method)
		for _, sent := range remoteSQL("select equivocal.next_segment('d', '" + method + "')") {
			if !regexp.MustCompile("FROM equivocal.parts|" + named).MatchString(sent) {
				t.Errorf("%s reads segments that it has not named: %s", method, sent)
			}
		}
	}

	// With both parts locked, both shards must be seen to wait.
	for _, shard := range []*pgtest.Database{f.north, f.south} {
		inDataFolder(shard, "rm -rf "+copyFolder(shard)) // so that it must read its rows
		shard.Exec("begin; lock " + partOn(shard))
	}
	found := make(chan []string)
	session := f.Connect()
	go func() {
		var segments []string
		if err := session.QueryRow(t.Context(), "select array(select equivocal.find_segments('d', 'LeftOf(a, b), Car(a); RightOf(a, b), Van(b)'))").Scan(&segments); err != nil {
			segments = []string{err.Error()}
		}
		found <- segments
	}()
	const waiting = "select exists (select from pg_locks where not granted and database = (select oid from pg_database where datname = current_database()))"
	eventually(t, "both shards to be at work", func() bool { return pgtest.Value[bool](f.north, waiting) && pgtest.Value[bool](f.south, waiting) })
	f.north.Exec("commit")
	f.south.Exec("commit")
	wantSame(t, "segments", <-found, want)
}

func shardsKeepNoStaleAnswer(t *testing.T, f fleet) {
	want := f.withPasses()
	other := f.For(t)
	wantSegments(t, other, "d", carPasses, want...)
	importVideos(t, f.Database, "d", "", passes(1, 50)...)
	want[0] = "v0:40"
	wantSegments(t, other, "d", carPasses, want...)

	// Within a transaction, after it is undone, and through a change that only a shard sees.
	const blank = `update equivocal.segments s set (scene, boxes) =
		(select scene, boxes from equivocal.segments where segment = s.video || ':0') where segment = `
	f.Exec("begin;" + blank + "'v7:20'")
	wantSegments(t, f.Database, "d", carPasses, want[:7]...)
	f.Exec(blank + "'v6:20'")
	wantSegments(t, f.Database, "d", carPasses, want[:6]...)
	wantSegments(t, other, "d", carPasses, want...)
	f.Exec("rollback")
	wantSegments(t, f.Database, "d", carPasses, want...)
	f.Exec(blank + "'v7:20'")
	wantSegments(t, other, "d", carPasses, want[:7]...)

	other.Exec("begin isolation level repeatable read; select from equivocal.datasets")
	f.CLI("shard", "move", "d", "--here").OK()
	wantRefusal(t, other, "select equivocal.find_segments('d', 'Car(a)')", "40001", "was moved")
}

func shardsAnswerWhileImportsCommit(t *testing.T, f fleet) {
	want, c := f.withPasses(), driver(t, f.Database)
	idle := f.For(t) // a reader's open transaction keeps no import waiting
	idle.Exec("begin; select equivocal.find_segments('d', 'Car(a)')")
	imported := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 25 && err == nil; i++ {
			_, err = c.Import(t.Context(), "d", client.Videos(passes(8, 30)...), client.ImportOptions{})
		}
		imported <- err
	}()
	for len(imported) == 0 {
		wantSegments(t, f.Database, "d", carPasses, want...)
		f.Exec("select equivocal.search('d', 'a red car')")
	}
	if err := <-imported; err != nil {
		t.Error(err)
	}
}

func shardsKeepPasswordsAndRights(t *testing.T, f fleet) {
	reader, role := f.As("reader")
	stranger, other := f.As("stranger")
	f.Exec(fmt.Sprintf("grant usage on schema equivocal to %s, %s; grant select on all tables in schema equivocal to %[1]s", role, other))

	const secret = "s3cr3t-of-the-shard"
	_, owner := f.north.As("owner")
	f.north.Exec(fmt.Sprintf(`alter role %[1]s password '%[2]s'; grant create, usage on schema equivocal_parts to %[1]s;
		grant select on equivocal_parts.template to %[1]s; select equivocal.set_access('%[1]s', 'write')`, owner, secret))
	address := f.north.PeerURL()
	address = regexp.MustCompile(`&password=[^&]*`).ReplaceAllString(address, "")
	address = regexp.MustCompile(`user=[^&]*`).ReplaceAllString(address, "user="+owner) + "&password=" + secret
	f.CLI("shard", "add", "later", address).OK()
	importVideos(t, f.Database, "d", "20f", passes(4, 30)...)
	f.CLI("shard", "move", "d", "later", "south").OK()
	wantSegments(t, reader, "d", carPasses, "v0:20", "v1:20", "v2:20", "v3:20")
	importer, _ := withAccess(f.Database, "write")
	importVideos(t, importer, "d", "", passes(4, 30)...)
	for _, sql := range []string{"select equivocal.find('d', 'Car(a)')", "table equivocal.segments", "table equivocal.shard_south"} {
		wantRefusal(t, stranger, sql, "42501")
	}
	wantRefusal(t, reader, "select equivocal.move_dataset('d', '{}')", "42501")
	wantRefusal(t, reader, "table equivocal_parts.local_segments", "42501")

	exported := t.TempDir() + "/d.jsonl"
	f.CLI("export", "d", exported).OK()
	said := []string{fileText(t, exported), f.CLI("shard", "list").OK(), reader.CLI("shard", "list").OK(),
		reader.Psql("table pg_user_mappings; table pg_foreign_server").OK()}
	for want, args := range map[string][]string{
		"exists":                {"later", address},
		"invalid option":        {"x", address + "&colour=red"},
		"could not connect":     {"x", strings.Replace(address, f.north.Name+"?", "nothing?", 1)},
		"a shard's name":        {address, address},
		"must be a URL":         {"x", "password=" + secret},
		"write it as":           {"x", "postgresql://user:1/" + secret + "@"},
		"not have the equivoca": {"x", strings.Replace(address, f.north.Name+"?", f.north.Server.NewEmptyDatabase(t).Name+"?", 1)},
	} {
		result := f.CLI(append([]string{"shard", "add"}, args...)...)
		result.Fails(want)
		said = append(said, result.Stderr)
	}
	for _, text := range append(said, f.Server.Log(t)) {
		if strings.Contains(text, secret) {
			t.Errorf("the password is in %.2000s", text)
		}
	}
	f.CLI("shard", "add", "later", f.north.PeerURL(), "--replace").OK()
	wantSegments(t, reader, "d", carPasses, "v0:20", "v1:20", "v2:20", "v3:20")

	f.Exec("alter table equivocal.segments enable row level security")
	wantRefusal(t, reader, "select equivocal.find('d', 'Car(a)')", "0A000", "row security")
}

func shardsRefuseWhatCannotWork(t *testing.T, f fleet) {
	f.withPasses()
	f.CLI("shard", "move", "e").Fails(`unknown dataset "e"`)
	f.CLI("shard", "move", "d", "east").Fails(`unknown shard "east"`, "north, south")
	f.CLI("shard", "move", "d", "north", "north").Fails("twice")
	f.CLI("shard", "move", "d", "north", "--here").Fails("not both")
	wantTexts(t, f.CLI("shard", "move", "d", "south", "north").Stderr, "moved 0 segments")

	const watch = "insert into equivocal.watches (dataset, source, slot, settings, announced, delivered) values ('d', 'boxes', 's', '{}', 0, 0)"
	wantRefusal(t, f.Database, watch, "0A000", "is on shards")
	f.CLI("shard", "move", "d", "--here").OK()
	f.CLI("shard", "repair", "d").Fails("not on shards")
	f.Exec(watch)
	f.CLI("shard", "move", "d").Fails("follows a table")
}
