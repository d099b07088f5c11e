package integration

import (
	"context"
	"encoding/json"
	"flag"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/watch"
)

var watchSeconds = flag.Int("watch-seconds", 30, "how long each case of BenchmarkWatch writes")

const (
	liveBoxesPerSecond = 50_000
	liveFPS            = 25 // and commits a second
)

// liveLoad is videos whose objects circle the frame, each at its own pace.
type liveLoad struct {
	videos, objects int // at once
	lifetime        int // frames
}

func (l liveLoad) framesPerCommit() int { return liveBoxesPerSecond / liveFPS / l.videos / l.objects }

func (l liveLoad) commit(number int) pgx.CopyFromSource {
	row := make([]any, 9)
	return pgx.CopyFromSlice(liveBoxesPerSecond/liveFPS, func(i int) ([]any, error) {
		object, video, frame := i%l.objects, i/l.objects%l.videos, number*l.framesPerCommit()+i/l.objects/l.videos
		id := (frame+(object*l.videos+video)*997%l.lifetime)/l.lifetime*l.objects + object
		pace, time := float64((id*7+video*3)%23+5)/2000, float64(frame+id*131+video*17)
		x, y := math.Round(6000+5500*math.Sin(time*pace))/10, math.Round(3300+3000*math.Cos(time*pace*0.7))/10
		row[0], row[1], row[2], row[3] = "camera-"+strconv.Itoa(video), frame, id, []string{"car", "cyclist", "car", "van"}[id%4]
		row[4], row[5], row[6], row[7], row[8] = x, y, x+30, y+20, 0.9
		return row, nil
	})
}

// BenchmarkWatch writes 50,000 boxes a second to a table on a server that syncs its commits, and times
// each event from the start of the commit that decides it to its notification. Run it with -benchtime 1x.
func BenchmarkWatch(b *testing.B) {
	b.Run("100 cameras", func(b *testing.B) { benchmarkWatch(b, liveLoad{videos: 100, objects: 20, lifetime: 20 * liveFPS}) })
	b.Run("20 crowds", func(b *testing.B) { benchmarkWatch(b, liveLoad{videos: 20, objects: 100, lifetime: 20 * liveFPS}) })
	// 10,000 frames a second are an hour of video every 9 s, in which no track ever ends.
	b.Run("one long video", func(b *testing.B) { benchmarkWatch(b, liveLoad{videos: 1, objects: 5, lifetime: math.MaxInt32}) })
}

func benchmarkWatch(b *testing.B, load liveLoad) {
	db := pgtest.NewServer(b, "fsync=on", "full_page_writes=on").NewDatabase(b)
	db.Exec(`create table boxes (video text, frame integer, track integer, class text, x1 float8, y1 float8, x2 float8, y2 float8, score real);
		alter table boxes replica identity full`)
	write := func(number int) {
		columns := []string{"video", "frame", "track", "class", "x1", "y1", "x2", "y2", "score"}
		if _, err := db.Conn().CopyFrom(b.Context(), pgx.Identifier{"boxes"}, columns, load.commit(number)); err != nil {
			b.Fatal(err)
		}
	}
	write(0)
	logStart := pgtest.Value[string](db, "select pg_current_wal_lsn()::text")
	arrivals := listenForMessages(b, db)
	const dwell = 2 * liveFPS
	w := startWatch(b, db, watch.Options{Dataset: "live", Table: "boxes", NotifyWhole: true, Settings: watch.Settings{FPS: liveFPS, Width: 1280, Height: 720}, Queries: map[string]string{
		"meeting": "Car(a), Cyclist(b), Far(a, b); Car(a), Cyclist(b), Near(a, b)",
		"corner":  "Duration((Van(a), Left(a), Top(a)), " + strconv.Itoa(dwell) + ")",
	}})
	began := make([]time.Time, *watchSeconds*liveFPS)
	began[0] = time.Now()
	for number := 1; number < len(began); number++ {
		time.Sleep(time.Until(began[0].Add(time.Duration(number) * time.Second / liveFPS)))
		began[number] = time.Now()
		write(number)
	}
	written := time.Now()
	w.commit("insert into boxes (video, frame) values ('end', 0)")
	behind := time.Since(written)
	w.settled()

	var delays [3][]float64 // by third of the run
	for _, m := range arrivals() {
		decided := m.LastFrame
		if m.Query == "corner" {
			decided = m.FirstFrame + dwell - 1
		}
		if number := decided / load.framesPerCommit(); number > 0 {
			third := &delays[3*number/len(began)]
			*third = append(*third, m.At.Sub(began[number]).Seconds()*1000)
		}
	}
	percentile := func(values []float64, share float64) float64 {
		return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1))]
	}
	all := slices.Concat(delays[:]...)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64((len(began)-1)*liveBoxesPerSecond/liveFPS)/written.Sub(began[0]).Seconds(), "boxes/s")
	b.ReportMetric(float64(behind.Milliseconds()), "behind-at-end-ms")
	b.ReportMetric(float64(wantEventsOfFind(b, db)), "events")
	b.ReportMetric(float64(len(began)*load.framesPerCommit())/liveFPS/60, "video-minutes")
	b.ReportMetric(pgtest.Value[float64](db, "select pg_current_wal_lsn() - $1::text::pg_lsn", logStart)/1e6/written.Sub(began[0]).Seconds(), "log-MB/s")
	b.ReportMetric(percentile(all, 0.5), "p50-ms")
	b.ReportMetric(percentile(all, 0.95), "p95-ms")
	b.ReportMetric(percentile(delays[0], 0.95), "p95-first-third-ms")
	b.ReportMetric(percentile(delays[2], 0.95), "p95-last-third-ms")
}

// listenForMessages gathers notifications until the function that it returns is called. Their At is when they arrived.
func listenForMessages(b *testing.B, db *pgtest.Database) func() []client.Message {
	listener := db.Connect()
	if _, err := listener.Exec(b.Context(), "listen "+client.Channel); err != nil {
		b.Fatal(err)
	}
	ctx, stop := context.WithCancel(b.Context())
	all := make(chan []client.Message, 1)
	go func() {
		var messages []client.Message
		for {
			var m client.Message
			notification, err := listener.WaitForNotification(ctx)
			if err != nil || json.Unmarshal([]byte(notification.Payload), &m) != nil {
				all <- messages
				return
			}
			m.At = time.Now()
			messages = append(messages, m)
		}
	}()
	return func() []client.Message {
		stop()
		return <-all
	}
}
