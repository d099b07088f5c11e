package client_test

import (
	"context"
	"fmt"
	"slices"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/streetsim"
)

func ExampleClient_NextSegment() {
	ctx := context.Background()
	db, err := client.Connect(ctx, pgtest.ExampleURL())
	check(err)
	defer db.Close()
	_, err = db.Import(ctx, "street", client.Videos(streetsim.Generate(streetsim.Options{Seconds: 600}, 0)), client.ImportOptions{})
	check(err)

	// These segments stand in for a person, who would watch each one and answer.
	wanted, err := db.FindSegments(ctx, "street", "Bus(a), Cyclist(b)")
	check(err)

	check(db.CreateTask(ctx, "street", "bus and bike", client.TaskOptions{Budget: new(20), Vocabulary: []string{"class", "color"}}))
	check(db.Label(ctx, "street", "bus and bike", client.Label{Segment: wanted[0], Positive: true}))
	for {
		segment, err := db.NextSegment(ctx, "street", "bus and bike")
		check(err)
		if segment == "" {
			break
		}
		check(db.Label(ctx, "street", "bus and bike", client.Label{Segment: segment, Positive: slices.Contains(wanted, segment)}))
	}

	progress, err := db.Progress(ctx, "street", "bus and bike", 3)
	check(err)
	found, err := db.FindSegments(ctx, "street", progress.Query)
	check(err)
	fmt.Println(progress.Positives+progress.Negatives, "labels")
	fmt.Println("the query is the first answer:", progress.Query == progress.Answers[0].Query)
	fmt.Println("it finds the wanted segments:", slices.Equal(found, wanted))
	// Output:
	// 20 labels
	// the query is the first answer: true
	// it finds the wanted segments: true
}
