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
)

func init() { register(searchCommand) }

func searchCommand(a *app) *cobra.Command {
	var options client.SearchOptions
	var graph, asQuery bool
	command := &cobra.Command{
		Use:   "search DATASET SENTENCE",
		Short: "Rank segments by an English description",
		Example: `  equivocal search kitti "a van is parked on the right while a cyclist rides ahead"
  equivocal search kitti "two oncoming cars" --graph
  equivocal find kitti "$(equivocal search kitti "a car brakes, then turns left" --query)"`,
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
		a.note("note: %s", printable(note))
	}
}

func hitResults(hits []client.Hit) *results {
	r := newResults("rank", "segment", "score", "objects")
	for _, hit := range hits {
		var phrases []string
		for _, phrase := range slices.Sorted(maps.Keys(hit.Objects)) {
			phrases = append(phrases, phrase+": "+strings.Join(hit.Objects[phrase], " "))
		}
		r.add(intCell(hit.Rank), textCell(hit.Segment), floatCell(hit.Score, 3), jsonCell(hit.Objects).shownAs(strings.Join(phrases, "; ")))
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
	r := newResults("node", "phrase", "count", "noun", "landmark", "facts", "classes", "checks")
	for _, n := range nodes {
		r.add(intCell(n.Number), textCell(n.Phrase), textCell(n.Count), textCell(n.Noun), boolCell(n.Landmark),
			textCell(n.Facts), jsonCell(n.Classes), jsonCell(n.Checks))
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
			fmt.Fprintf(&text, "\n   class: %s", printable(strings.Join(n.Classes, " or ")))
		}
		for _, check := range n.Checks {
			fmt.Fprintf(&text, "\n   %s", printable(check))
		}
		text.WriteString("\n")
	}
	_, err := io.WriteString(a.stdout, printableLines(text.String()))
	return err
}

func (a *app) showSentenceQuery(ctx context.Context, db *client.Client, dataset, sentence string) error {
	notes, err := db.SentenceNotes(ctx, dataset, sentence)
	if err != nil {
		return err
	}
	a.noteEach(notes)
	query, err := db.SentenceQuery(ctx, dataset, sentence)
	if err != nil {
		return err
	}
	if a.showsTables() {
		_, err = fmt.Fprintln(a.stdout, printable(query))
		return err
	}
	r := newResults("query")
	r.add(textCell(query))
	return a.print(r)
}
