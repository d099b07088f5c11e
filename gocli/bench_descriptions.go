package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/gocli/internal/output"
	"equivocal/internal/describe/study"
	"equivocal/internal/formats"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

func benchDescriptionsCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "descriptions", Short: "Measure search by description"}
	command.AddCommand(benchSentenceTasksCommand(a), &cobra.Command{
		Use:   "kitti FOLDER [TRACKER_FOLDER]",
		Short: "Matching and retrieval on KITTI's tracking sequences 0000 to 0010, and on a tracker's output for them",
		Args:  cobra.RangeArgs(1, 2),
		RunE:  func(command *cobra.Command, args []string) error { return a.benchKITTI(command.Context(), args) },
	}, &cobra.Command{
		Use:   "coverage FILE...",
		Short: "The share of sentences that parse, in files of one to a line or in CityFlow-NL's JSON, and retrieval on the latter",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(command *cobra.Command, args []string) error { return a.benchCoverage(command.Context(), args) },
	}, &cobra.Command{
		Use:   "weights",
		Short: "Learn the default weights from generated street scenes, and write them as JSON",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			weights, err := study.DefaultWeights(command.Context())
			if err != nil {
				return err
			}
			encoder := json.NewEncoder(a.stdout)
			encoder.SetIndent("", "  ")
			return encoder.Encode(weights)
		},
	})
	return command
}

func (a *app) benchKITTI(ctx context.Context, folders []string) error {
	var videos [2][]*tracks.Video
	for i, folder := range folders {
		var err error
		if videos[i], err = readKITTI(ctx, folder); err != nil {
			return err
		}
	}
	results, err := study.KITTI(ctx, videos[0], videos[1])
	if err != nil {
		return err
	}
	columns := []string{"tracks", "sentences", "segments", "method", "words", "precision", "recall", "f1"}
	for _, measure := range []string{"hit", "relevance"} {
		for _, top := range study.Tops {
			columns = append(columns, fmt.Sprintf("%s_%d", measure, top))
		}
	}
	r := output.NewTable(columns...)
	for _, result := range results {
		row := []output.Cell{output.Text(result.Tracks), output.Int(result.Sentences), output.Int(result.Segments), output.Text(result.Method), output.Text(result.Config)}
		for _, figure := range slices.Concat([]float64{result.Precision(), result.Recall(), result.F1()}, result.HitRate[:], result.Relevance[:]) {
			row = append(row, output.Float(figure, 3))
		}
		r.Add(row...)
	}
	return a.print(r)
}

func readKITTI(ctx context.Context, folder string) ([]*tracks.Video, error) {
	collector := ingest.New(ingest.Options{Width: 1242, Height: 375})
	defer collector.Close()
	if err := formats.Read(ctx, collector, []string{folder}, formats.Options{}); err != nil {
		return nil, err
	}
	var videos []*tracks.Video
	for video, err := range collector.Videos(ctx) {
		if err != nil {
			return nil, err
		}
		videos = append(videos, video)
	}
	return videos, nil
}

func (a *app) benchCoverage(ctx context.Context, paths []string) error {
	r := output.NewTable("file", "sentences", "give_a_graph", "every_word_known", "mean_reciprocal_rank", "by_chance")
	for _, path := range paths {
		text, err := a.readText(path)
		if err != nil {
			return err
		}
		sentences := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
		var rank, byChance output.Cell
		if strings.HasSuffix(path, ".json") {
			city, err := study.ReadCityFlow(bytes.NewReader(text))
			if err != nil {
				return err
			}
			mean, chance, err := city.ReciprocalRank(ctx)
			if err != nil {
				return err
			}
			sentences, rank, byChance = city.Sentences(), output.Float(mean, 3), output.Float(chance, 3)
		}
		coverage := study.Cover(sentences)
		r.Add(output.Text(path), output.Int(coverage.Sentences), output.Int(coverage.Graphs), output.Int(coverage.Whole), rank, byChance)
	}
	return a.print(r)
}
