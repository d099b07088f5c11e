package main

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
)

func reviewCommand(a *app) *cobra.Command {
	var objects, note string
	command := &cobra.Command{
		Use:   "review DATASET QUERY VIDEO FIRST_FRAME [yes|no|none]",
		Short: "Give one of a query's events a verdict or a note",
		Example: `  equivocal review roads near-miss north 4310 yes --note "the van brakes late"
  equivocal review roads near-miss north 5120 no --objects "a=7 b=9"
  equivocal find roads near-miss --verdict yes --output csv`,
		Args: cobra.RangeArgs(4, 5),
	}
	command.RunE = a.connected(func(ctx context.Context, db *client.Client, args []string) error {
		var change client.ReviewChange
		if len(args) == 5 {
			change.Verdict = &args[4]
		}
		if command.Flags().Changed("note") {
			change.Note = &note
		}
		if change == (client.ReviewChange{}) {
			return fault.New(fault.BadValue, "there is nothing to store").WithHint("add yes, no or none, or --note TEXT")
		}
		events, err := db.Find(ctx, args[0], args[1], args[2])
		if err != nil {
			return err
		}
		event, err := oneEvent(events, args[3], objects)
		if err != nil {
			return err
		}
		if err := db.Review(ctx, args[0], args[1], event, change); err != nil {
			return err
		}
		a.note("reviewed frames %d to %d of %q", event.FirstFrame, event.LastFrame, event.Video)
		return nil
	})
	command.Flags().StringVar(&objects, "objects", "",
		"where several events start in that frame, the `OBJECTS` of the one that is meant, as find shows them")
	command.Flags().StringVar(&note, "note", "", "`TEXT` to keep with the event; an empty one removes the note")
	return command
}

// oneEvent picks the event that starts in a frame and, unless they are "", has some objects.
func oneEvent(events []client.Event, firstFrame, objects string) (client.Event, error) {
	shown := func(e client.Event) string { return output.Pairs(e.Objects).Shown() }
	events = slices.DeleteFunc(events, func(e client.Event) bool { return strconv.Itoa(e.FirstFrame) != firstFrame })
	if len(events) == 0 {
		return client.Event{}, fault.New(fault.Unknown, "no event of the query starts in frame %q", firstFrame).
			WithHint("give the video and first_frame as equivocal find lists them")
	}
	var choices []string
	for _, e := range events {
		if shown(e) == objects || objects == "" && len(events) == 1 {
			return e, nil
		}
		choices = append(choices, shown(e))
	}
	return client.Event{}, fault.New(fault.BadValue, "frame %s starts %s, of %s",
		firstFrame, output.Counted(len(events), "event"), fault.List(choices)).
		WithHint("give one of those to --objects, as it is written here")
}

// noteHiddenVerdicts is only advice, so it says nothing of a query that cannot be asked.
func (a *app) noteHiddenVerdicts(ctx context.Context, db *client.Client, dataset, query string, in client.Selection) {
	if hidden, err := db.CountHiddenVerdicts(ctx, dataset, query, in); err == nil && hidden > 0 {
		a.note("note: %s no longer finds %s with the same frames and ids; what was said is kept, but not shown",
			output.Printable(output.OneLine(query)), output.Counted(hidden, "reviewed event"))
	}
}

// noteAllHiddenVerdicts follows a change to a dataset's tracks.
func (a *app) noteAllHiddenVerdicts(ctx context.Context, db *client.Client, dataset string) {
	queries, _ := db.ReviewedQueries(ctx, dataset) // the change is made, so it must not seem to have failed
	for _, query := range queries {
		a.noteHiddenVerdicts(ctx, db, dataset, query, client.Selection{})
	}
}

// addVerdictFlag lets --verdict choose events.
func addVerdictFlag(command *cobra.Command, verdicts *[]string) {
	const usage = "only the events with these `VERDICTS`: any of yes, no and none, or all"
	command.Flags().Func("verdict", usage, func(text string) error {
		if text == "all" {
			*verdicts = client.VerdictWords()
		} else {
			*verdicts = append(*verdicts, strings.Split(text, ",")...)
		}
		return nil
	})
}
