// A program in another module. It imports, draws zones and calibrates in a dataset that it then drops, and lists the
// database's other datasets.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"equivocal/client"
	"equivocal/importer"
)

const gate = `{"type": "Feature", "properties": {"name": "gate"},
	"geometry": {"type": "LineString", "coordinates": [[21, 0], [21, 90]]}}`

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	ctx := context.Background()
	db := must(client.Connect(ctx, os.Args[1]))
	defer db.Close()
	tryOut(ctx, db, "scratch")
	for _, dataset := range must(db.Datasets(ctx)) {
		fmt.Println(dataset.Name)
	}
}

func tryOut(ctx context.Context, db *client.Client, dataset string) {
	boxes := "frame,id,class,x1,y1,x2,y2\n"
	for frame := range 20 {
		boxes += fmt.Sprintf("%d,7,car,%d,10,%d,30\n", frame, 3*frame, 3*frame+20)
	}
	must(importer.Run(ctx, db, importer.Options{
		Dataset: dataset, Paths: []string{"-"}, Stdin: strings.NewReader(boxes),
		Settings: importer.Settings{FPS: 10, Name: "north", Box: importer.Corners, Units: importer.Pixels},
	}))
	corners := []client.Point{{X: 0, Y: 0}, {X: 100, Y: 0}, {X: 100, Y: 100}, {X: 0, Y: 100}}
	yard := client.ZoneShape{Name: "yard", Anchor: client.AnchorCentre, Paths: [][]client.Point{corners}}
	zones := must(client.ParseZones([]byte(gate), client.AnchorBottom, client.Scope{}))
	check(db.SetZones(ctx, dataset, append(zones, client.Zone{Zone: yard})...))
	var marks []client.Mark
	for _, pixel := range corners {
		marks = append(marks, client.Mark{Pixel: pixel, Ground: client.Point{X: pixel.X / 10, Y: -pixel.Y / 10}})
	}
	must(db.Calibrate(ctx, dataset, client.Scope{}, client.Survey(marks)))
	must(db.SetObjectSizes(ctx, dataset, client.ObjectSizes{"car": {4.4, 1.8}}))
	if len(must(db.Find(ctx, dataset, "Car(a), Inside(a, 'yard'), Moving(a, 1m/s)"))) != 1 {
		panic("the car is not found in the yard")
	}
	examples := []client.LabelledSentence{{Segment: "north", Sentence: "a car", Objects: []string{"7"}}}
	if must(db.TrainWeights(ctx, dataset, examples)).Weights[client.WeightBias] <= 0 {
		panic("the weights have no bias")
	}
	check(db.Drop(ctx, dataset, false))
}
