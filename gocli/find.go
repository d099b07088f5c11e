package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
)

func init() { register(findCommand) }

func findCommand(a *app) *cobra.Command {
	var segments bool
	var videos []string
	command := &cobra.Command{
		Use:   "find DATASET QUERY",
		Short: "Find a query's events",
		Example: `  equivocal find kitti "Car(a), Cyclist(b), LeftOf(a, b); RightOf(a, b)"
  equivocal find kitti "Duration(Near(a, b), 2s)" --segments --output csv`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			db, err := a.connect(ctx)
			if err != nil {
				return err
			}
			if segments {
				names, err := db.FindSegments(ctx, args[0], args[1], videos...)
				if err != nil {
					return err
				}
				return a.printCounted(segmentResults(names), "segment")
			}
			events, err := db.Find(ctx, args[0], args[1], videos...)
			if err != nil {
				return err
			}
			if a.format == formatVTT {
				return a.printSubtitles(ctx, db, args[0], args[1], events)
			}
			return a.printCounted(eventResults(events), "event")
		},
	}
	command.Flags().BoolVar(&segments, "segments", false, "list the segments that hold the event instead")
	command.Flags().StringArrayVar(&videos, "video", nil, "look only in the video with this `NAME`; may be repeated")
	return command
}

func segmentResults(names []string) *results {
	r := newResults("segment")
	for _, name := range names {
		r.add(textCell(name))
	}
	return r
}

func eventResults(events []client.Event) *results {
	r := newResults("video", "first_frame", "last_frame", "objects", "steps")
	for _, e := range events {
		var steps []string
		for _, run := range e.Steps {
			steps = append(steps, fmt.Sprintf("%d-%d", run[0], run[1]))
		}
		r.add(textCell(e.Video), intCell(e.FirstFrame), intCell(e.LastFrame),
			objectsCell(e.Objects), jsonCell(e.Steps).shownAs(strings.Join(steps, "; ")))
	}
	return r
}

// objectsCell holds each variable's object id.
func objectsCell(ids map[string]string) cell {
	var objects []string
	for _, variable := range slices.Sorted(maps.Keys(ids)) {
		objects = append(objects, variable+"="+ids[variable])
	}
	return jsonCell(ids).shownAs(strings.Join(objects, " "))
}

// printCounted prints results and, after a table, says how many there are.
func (a *app) printCounted(r *results, noun string) error {
	err := a.print(r)
	if err == nil && a.showsTables() {
		a.note("%s", counted(len(r.rows), noun))
	}
	return err
}

func (a *app) showsTables() bool { return a.format != formatCSV && a.format != formatJSON }

// counted writes "1 video" or "2 videos".
func counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
