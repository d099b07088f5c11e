// Command descriptions is for developers. It measures search by description in memory, with no server, and makes the
// default weights. docs/figures.md has its results.
package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"equivocal/internal/bench/study"
	"equivocal/internal/formats"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

var errUsage = errors.New(`usage: go run ./internal/bench/descriptions COMMAND

  kitti FOLDER [TRACKER_FOLDER]  matching and retrieval on KITTI's sequences 0000 to 0010, and on a tracker's output
  coverage FILE...               the share of sentences that parse, in files of one to a line or CityFlow-NL's JSON
  weights                        the default weights, learned from generated street scenes`)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	switch {
	case (len(args) == 2 || len(args) == 3) && args[0] == "kitti":
		return writeKITTI(ctx, args[1:], out)
	case len(args) >= 2 && args[0] == "coverage":
		return writeCoverage(ctx, args[1:], out)
	case len(args) == 1 && args[0] == "weights":
		return writeWeights(ctx, out)
	}
	return errUsage
}

func rounded(figure float64) string { return strconv.FormatFloat(figure, 'f', 3, 64) }

func writeKITTI(ctx context.Context, folders []string, out io.Writer) error {
	var videos [2][]*tracks.Video
	for i, folder := range folders {
		read, err := readKITTI(ctx, folder)
		if err != nil {
			return err
		}
		videos[i] = read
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
	rows := [][]string{columns}
	for _, r := range results {
		row := []string{r.Tracks, strconv.Itoa(r.Sentences), strconv.Itoa(r.Segments), r.Method, r.Config}
		figures := slices.Concat([]float64{r.Precision(), r.Recall(), r.F1()}, r.HitRate[:], r.Relevance[:])
		for _, figure := range figures {
			row = append(row, rounded(figure))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(out).WriteAll(rows)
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

func writeCoverage(ctx context.Context, paths []string, out io.Writer) error {
	rows := [][]string{{"file", "sentences", "give_a_graph", "every_word_known", "mean_reciprocal_rank", "by_chance"}}
	for _, path := range paths {
		text, err := formats.ReadText(ctx, path, os.Stdin)
		if err != nil {
			return err
		}
		isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
		sentences := slices.DeleteFunc(strings.Split(string(text), "\n"), isBlank)
		var rank, byChance string
		if strings.HasSuffix(path, ".json") {
			city, err := study.ReadCityFlow(bytes.NewReader(text))
			if err != nil {
				return err
			}
			mean, chance, err := city.ReciprocalRank(ctx)
			if err != nil {
				return err
			}
			sentences, rank, byChance = city.Sentences(), rounded(mean), rounded(chance)
		}
		c := study.Cover(sentences)
		rows = append(rows, []string{
			path, strconv.Itoa(c.Sentences), strconv.Itoa(c.Graphs), strconv.Itoa(c.Whole), rank, byChance,
		})
	}
	return csv.NewWriter(out).WriteAll(rows)
}

func writeWeights(ctx context.Context, out io.Writer) error {
	weights, err := study.DefaultWeights(ctx)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(weights)
}
