package integration

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"equivocal/integration/pgtest"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

var copies = flag.Int("copies", 2, "how many times BenchmarkShards stores its 10,000 segments")

// copyVideos stores dataset "d" so many times over, under other names.
const copyVideos = `
	with videos as (
		insert into equivocal.videos select (jsonb_populate_record(v, jsonb_build_object('video', n || '-' || video))).*
		from equivocal.videos v, generate_series(2, $1) n)
	insert into equivocal.segments
	select dataset, n || '-' || video, n || '-' || segment, first_frame, last_frame, object_count, box_count, masked, scene, boxes
	from generate_series(2, $1) n, lateral (select * from equivocal.segments where n > 0 order by dataset, video, first_frame offset 0) s`

func BenchmarkShards(b *testing.B) {
	const query = "Pedestrian(a), Car(b), Far(a, b); Duration(Near(a, b), 5)"
	f := newFleet(b, pgtest.NewServer(b), pgtest.NewServer(b))
	videos := make([]*tracks.Video, 100)
	for i := range videos {
		videos[i] = streetsim.Generate(streetsim.Options{Seconds: 500, FPS: 10}, i)
	}
	importVideos(b, f.Database, "d", "5s", videos...)
	f.Exec(copyVideos, *copies)
	f.Exec("vacuum analyze equivocal.videos, equivocal_parts.local_segments")
	b.Log(pgtest.Value[string](f.Database, `select format('%s segments, %s; a scene has %s bytes and its boxes %s', count(*),
		pg_size_pretty(pg_total_relation_size('equivocal_parts.local_segments')), avg(length(scene))::int, avg(length(boxes))::int) from equivocal.segments`))

	measure := func(place string, threads int, memory string, calls ...string) {
		for _, db := range []*pgtest.Database{f.Database, f.north, f.south} {
			db.Exec(fmt.Sprintf(`alter database %[1]s set equivocal.cache = off; alter database %[1]s set equivocal.threads = %[2]d;
				alter database %[1]s set equivocal.memory = '%[3]s'`, db.Name, threads, memory))
		}
		session := f.For(b)
		defer session.Conn().Close(b.Context())
		for _, function := range calls {
			sql, text := "select count(*) from equivocal."+function+"('d', $1)", query
			if function == "search" {
				text = "a red car stops near a pedestrian"
			}
			b.Run(fmt.Sprintf("%s/threads=%d/memory=%s/%s", place, threads, memory, function), func(b *testing.B) {
				start := time.Now()
				rows := pgtest.Value[float64](session, sql, text)
				first := time.Since(start)
				for b.Loop() {
					session.Exec(sql, text)
				}
				b.ReportMetric(first.Seconds(), "s/first")
				b.ReportMetric(rows, "rows")
			})
		}
	}
	const streamed, resident, half = "64MB", "10GB", "5GB"
	measure("one server", 1, streamed, "find_segments")
	measure("one server", 1, resident, "find_segments", "find", "search")
	measure("one server", 2, resident, "find_segments", "find")
	start := time.Now()
	f.CLI("shard", "move", "d").OK()
	b.Logf("moved in %.1f s: %v", time.Since(start).Seconds(), pgtest.Column[int](f.Database, "select segments from equivocal.list_shards()"))
	f.Exec("truncate equivocal_parts.local_segments") // or else autovacuum would be at work during what follows
	f.north.Exec("vacuum analyze")
	f.south.Exec("vacuum analyze")
	measure("two shards", 1, streamed, "find_segments")
	measure("two shards", 1, half, "find_segments", "find", "search")

	// What one shard takes with the machine to itself, as it would on a machine of its own.
	alone, bound := f.south.For(b), pgtest.Value[string](f.Database, "select equivocal.bind('d', $1)", query)
	for _, function := range []string{"find_segments", "find"} {
		b.Run("one of the two alone/"+function, func(b *testing.B) {
			const sql = "select length(equivocal.ask_part(part, $1 || '/sql', jsonb_build_object('Bound', $2::text)::text)) from equivocal.parts"
			bytes := pgtest.Value[float64](alone, sql, function, bound)
			for b.Loop() {
				alone.Exec(sql, function, bound)
			}
			b.ReportMetric(bytes, "B/answer")
		})
	}
}
