package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
)

func searchCommand(a *app) *cobra.Command {
	var options client.SearchOptions
	var graph, asQuery bool
	command := &cobra.Command{
		Use:   "search DATASET SENTENCE",
		Short: "Rank segments by an English description, or by a query's events",
		Example: `  equivocal search kitti "a van is parked on the right while a cyclist rides ahead"
  equivocal search kitti "two oncoming cars" --graph
  equivocal search kitti "a car brakes hard, then turns left" --query
  equivocal search kitti "Duration(Stopped(a), 10s)"`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, dataset, sentence := command.Context(), args[0], args[1]
			db, err := a.connect(ctx)
			if err != nil {
				return err
			}
			switch {
			case graph:
				return a.showGraph(ctx, db, dataset, sentence)
			case asQuery:
				return a.showSentenceQuery(ctx, db, dataset, sentence)
			case options.Top < 1:
				return fault.New(fault.BadValue, "--top must be at least 1, not %d", options.Top)
			}
			hits, notes, err := db.Search(ctx, dataset, sentence, options)
			if err != nil {
				return err
			}
			a.noteEach(notes)
			return a.printCounted(hitResults(hits), "segment")
		},
	}
	flags := command.Flags()
	flags.IntVar(&options.Top, "top", 10, "list the best `N` segments")
	flags.BoolVar(&graph, "graph", false, "show how the sentence is understood instead")
	flags.BoolVar(&asQuery, "query", false, "rewrite the sentence as a query for find instead")
	flags.StringArrayVar(&options.Videos, "video", nil, "look only in the video with this `NAME`; may be repeated")
	addWhereFlag(command, &options.Filter)
	command.MarkFlagsMutuallyExclusive("graph", "query")
	return command
}

func (a *app) noteEach(notes []string) {
	for _, note := range notes {
		a.note("note: %s", output.Printable(note))
	}
}

func hitResults(hits []client.Hit) *output.Table {
	r := output.NewTable("rank", "segment", "score", "objects")
	for _, hit := range hits {
		var phrases []string
		for _, phrase := range slices.Sorted(maps.Keys(hit.Objects)) {
			phrases = append(phrases, phrase+": "+strings.Join(hit.Objects[phrase], " "))
		}
		r.Add(output.Int(hit.Rank), output.Text(hit.Segment), output.Float(hit.Score, 3), output.JSON(hit.Objects).ShownAs(strings.Join(phrases, "; ")))
	}
	return r
}

func (a *app) showGraph(ctx context.Context, db *client.Client, dataset, sentence string) error {
	notes, err := db.SentenceNotes(ctx, dataset, sentence)
	if err != nil {
		return err
	}
	a.noteEach(notes)
	nodes, err := db.Graph(ctx, dataset, sentence)
	if err != nil {
		return err
	}
	if a.showsTables() {
		return a.writeGraph(nodes)
	}
	r := output.NewTable("node", "phrase", "count", "noun", "landmark", "facts", "classes", "checks")
	for _, n := range nodes {
		r.Add(output.Int(n.Number), output.Text(n.Phrase), output.Text(n.Count), output.Text(n.Noun), output.Bool(n.Landmark),
			output.Text(n.Facts), output.JSON(n.Classes), output.JSON(n.Checks))
	}
	return a.print(r)
}

func (a *app) writeGraph(nodes []client.Node) error {
	var text strings.Builder
	for _, n := range nodes {
		fmt.Fprintf(&text, "#%d %q: %s %s", n.Number, n.Phrase, n.Count, cmp.Or(n.Noun, "?"))
		if n.Landmark {
			text.WriteString(", a landmark")
		}
		if len(n.Classes) > 0 {
			fmt.Fprintf(&text, "\n   class: %s", output.Printable(strings.Join(n.Classes, " or ")))
		}
		for _, check := range n.Checks {
			fmt.Fprintf(&text, "\n   %s", output.Printable(check))
		}
		text.WriteString("\n")
	}
	_, err := io.WriteString(a.stdout, output.PrintableLines(text.String()))
	return err
}

func (a *app) showSentenceQuery(ctx context.Context, db *client.Client, dataset, sentence string) error {
	query, err := db.SentenceQuery(a.showNotices(ctx), dataset, sentence)
	if err != nil {
		return err
	}
	if a.showsTables() {
		_, err = fmt.Fprintln(a.stdout, output.Printable(query))
		return err
	}
	r := output.NewTable("query")
	r.Add(output.Text(query))
	return a.print(r)
}
