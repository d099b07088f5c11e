package importer_test

import (
	"context"
	"fmt"
	"log"

	"equivocal/client"
	"equivocal/importer"
	"equivocal/integration/pgtest"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleRun() {
	ctx := context.Background()
	db, err := client.Connect(ctx, pgtest.ExampleURL())
	check(err)
	defer db.Close()

	report, err := importer.Run(ctx, db, importer.Options{
		Dataset: "street",
		Paths:   []string{"testdata/north_20260504.csv"},
		Settings: importer.Settings{
			FPS: 10, Width: 1280, Height: 720,
			NamePattern: "{camera}_%Y%m%d",
			Fields:      client.VideoFields{"timezone": "Europe/Berlin"},
			Attributes:  []string{"testdata/owners.csv"},
			FillGaps:    &importer.Length{Seconds: 0.5},
			Rename:      map[string]string{"VAN": "car"},
		},
	})
	check(err)
	fmt.Println(report.Videos, "video,", report.Objects, "objects,", report.Boxes, "boxes")
	for _, note := range report.Notes {
		fmt.Println(note)
	}

	events, err := db.Find(ctx, "street", "Car(a), Owner(a, 'post'), Cyclist(b), LeftOf(a, b); RightOf(a, b)")
	check(err)
	for _, e := range events {
		fmt.Println(e.Camera, e.Start.Format("2006-01-02 MST"), e.Objects)
	}
	// Output:
	// 1 video, 2 objects, 24 boxes
	// changed: boxes filled in across gaps: 1
	// north 2026-05-04 CEST map[a:7 b:9]
}

func ExampleRun_dryRun() {
	report, err := importer.Run(context.Background(), nil, importer.Options{
		Paths: []string{"testdata/north_20260504.csv"}, DryRun: true, Settings: importer.Settings{Segment: "4f"},
	})
	check(err)
	for _, video := range report.Checked {
		fmt.Println(video.Name, "frames", video.Frames, "in", video.Segments, "segments")
	}
	fmt.Println("without a frame rate:", report.WithoutRate)
	// Output:
	// north_20260504 frames {0 11} in 3 segments
	// without a frame rate: 1
}
