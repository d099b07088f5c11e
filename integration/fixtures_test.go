package integration

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/match/matchtest"
	"equivocal/tracks"
)

// driver connects the Go driver to a test's database.
func driver(t testing.TB, db *pgtest.Database) *client.Client {
	t.Helper()
	c, err := client.Connect(t.Context(), db.URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// importVideos stores videos in a dataset, cut to the given length.
func importVideos(t testing.TB, db *pgtest.Database, dataset, length string, videos ...*tracks.Video) {
	t.Helper()
	c := driver(t, db)
	defer c.Close()
	if _, err := c.Import(t.Context(), dataset, client.Videos(videos...), client.ImportOptions{Segment: length}); err != nil {
		t.Fatal(err)
	}
}

// randomVideos makes videos named v0, v1 and so on.
func randomVideos(seed uint64, count, objects, frames int) []*tracks.Video {
	r := rand.New(rand.NewPCG(seed, 0))
	videos := make([]*tracks.Video, count)
	for i := range videos {
		videos[i] = matchtest.Video(r, "v"+strconv.Itoa(i), objects, frames)
	}
	return videos
}

// passingVideo is 100x100 at 10 fps, with frames from 0. A red car, "1", is left of
// a blue van, "2", until the frame passesAt, and right of it from then on.
func passingVideo(name string, frames, passesAt int) *tracks.Video {
	track := func(id, class, color string, left func(frame int) float64) tracks.Object {
		o := tracks.Object{ID: id, Properties: []tracks.Attribute{{Key: tracks.Class, Value: class}, {Key: "color", Value: color}}}
		for frame := range frames {
			o.Frames = append(o.Frames, int32(frame))
			o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, left(frame)), append(o.Y1, 10), append(o.X2, left(frame)+10), append(o.Y2, 20)
		}
		return o
	}
	return &tracks.Video{Name: name, Info: tracks.Info{FPS: 10, Width: 100, Height: 100}, Objects: []tracks.Object{
		track("1", "car", "red", func(frame int) float64 {
			if frame < passesAt {
				return 10
			}
			return 80
		}),
		track("2", "van", "blue", func(int) float64 { return 45 }),
	}}
}

// carPasses is the event in a passingVideo.
const carPasses = "Car(a), LeftOf(a, b); RightOf(a, b)"

func segmentsFound(db *pgtest.Database, dataset, query string) []string {
	return pgtest.Column[string](db, "select segment from equivocal.find_segments($1, $2)", dataset, query)
}

func wantSegments(t testing.TB, db *pgtest.Database, dataset, query string, want ...string) {
	t.Helper()
	if got := segmentsFound(db, dataset, query); !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", query, got, want)
	}
}

// wantRefusal checks a statement's SQLSTATE, and that its message, detail or hint has each text.
func wantRefusal(t testing.TB, db *pgtest.Database, sql, code string, texts ...string) {
	t.Helper()
	refusal := db.Refused(sql)
	said := refusal.Message + "\n" + refusal.Detail + "\n" + refusal.Hint
	if refusal.Code != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
		t.Errorf("%s: got %s %q, want %s with %q", sql, refusal.Code, said, code, texts)
	}
}
