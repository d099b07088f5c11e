package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// track makes an object that moves right by so many pixels in each of 60 frames.
func track(id, class string, x, speed float64) tracks.Object {
	o := tracks.Object{ID: id, Properties: []tracks.Attribute{{Key: tracks.Class, Value: class}}}
	for frame := range int32(60) {
		o.Frames = append(o.Frames, frame)
		o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, x), append(o.Y1, 200), append(o.X2, x+40), append(o.Y2, 230)
		x += speed
	}
	return o
}

// street connects to a new database, in which a car passes a cyclist in the dataset "street".
func street(ctx context.Context) *client.Client {
	db, err := client.Connect(ctx, pgtest.ExampleURL())
	check(err)
	video := &tracks.Video{Name: "north", Objects: []tracks.Object{track("7", "car", 0, 10), track("9", "cyclist", 200, 2)}}
	_, err = db.Import(ctx, "street", client.Videos(video), client.ImportOptions{Segment: "20f"})
	check(err)
	return db
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleClient_Import() {
	ctx := context.Background()
	db, err := client.Connect(ctx, pgtest.ExampleURL())
	check(err)
	defer db.Close()

	videos := func(yield func(*tracks.Video, error) bool) {
		for _, name := range []string{"north", "south"} {
			video := &tracks.Video{Name: name, Info: tracks.Info{FPS: 10}, Objects: []tracks.Object{track("7", "car", 0, 10)}}
			if !yield(video, nil) {
				return
			}
		}
	}
	summary, err := db.Import(ctx, "street", videos, client.ImportOptions{Segment: "2s"})
	check(err)
	fmt.Println(summary.Videos, "videos,", summary.Segments, "segments,", summary.Boxes, "boxes")
	// Output: 2 videos, 6 segments, 120 boxes
}

func ExampleClient_Find() {
	ctx := context.Background()
	db := street(ctx)
	defer db.Close()

	events, err := db.Find(ctx, "street", "Car(a), Cyclist(b), LeftOf(a, b); RightOf(a, b)")
	check(err)
	for _, e := range events {
		fmt.Println(e.Video, e.FirstFrame, e.LastFrame, e.Objects, e.Steps)
	}
	// Output: north 24 26 map[a:7 b:9] [[0 24] [26 59]]
}

func ExampleClient_FindSegments() {
	ctx := context.Background()
	db := street(ctx)
	defer db.Close()

	segments, err := db.FindSegments(ctx, "street", "Duration(Far(a, b), 5)")
	check(err)
	fmt.Println(segments)
	// Output: [north:0 north:40]
}

func ExampleClient_Set() {
	ctx := context.Background()
	db := street(ctx)
	defer db.Close()

	_, err := db.FindSegments(ctx, "street", "Car(a), Right(a)")
	fmt.Println(err != nil)

	_, err = db.Set(ctx, "street", client.Changes{Width: 1000, Height: 500})
	check(err)
	fmt.Println(db.FindSegments(ctx, "street", "Car(a), Right(a)"))
	// Output:
	// true
	// [north:40] <nil>
}

func ExampleClient_SQL() {
	ctx := context.Background()
	db := street(ctx)
	defer db.Close()

	sql, err := db.SQL(ctx, "street", "Near(a, b)", client.Compact)
	check(err)
	var segment string
	check(db.Pool().QueryRow(ctx, sql).Scan(&segment))
	fmt.Println(segment)
	// Output: north:20
}

func Example_errors() {
	ctx := context.Background()
	db := street(ctx)
	defer db.Close()

	_, err := db.Find(ctx, "street", "Car(a), Naer(a, b)")
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		fmt.Println(refusal.Code, refusal.Position, refusal.Message)
		fmt.Println(refusal.Hint)
	}
	// Output:
	// 42704 9 unknown predicate "Naer"
	// did you mean "Near"?
}
