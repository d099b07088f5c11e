package main

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
	"equivocal/watch"
)

func watchCommand(a *app) *cobra.Command {
	options := watch.Options{Queries: map[string]string{}, Note: func(text string) { a.note("%s", text) }}
	var size frameSize
	var file string
	command := &cobra.Command{
		Use:   "watch DATASET [TABLE]",
		Short: "Follow a live table of boxes, and announce its events",
		Long: `Keeps a dataset equal to one of your tables, which has a row for each box, and runs the dataset's
saved queries on it. Each event goes once to the table equivocal.events, by NOTIFY to the channel
` + client.Channel + `, and as a line of JSON to standard output.

It runs until it is interrupted. Run again, it goes on where it stopped, and needs only DATASET.`,
		Example: `  equivocal watch street boxes --fps 25 --size 1280x720 --query "close=Car(a), Cyclist(b), Near(a, b)"
  equivocal watch street --append events.jsonl`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			options.Dataset, options.Table = args[0], strings.Join(args[1:], "")
			options.Width, options.Height = size.width, size.height
			out := a.stdout
			if file != "" {
				log, last, err := openMessageLog(file, options.Dataset)
				if err != nil {
					return err
				}
				defer log.Close()
				out, options.After = log, &last
			}
			options.Deliver = func(messages []client.Message) error { return writeMessages(out, messages) }
			db, err := a.connect(command.Context())
			if err != nil {
				return err
			}
			return watch.Run(command.Context(), db, options)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Func("query", "save a query as `NAME=QUERY`, even one that the rows so far cannot answer; may be repeated", func(text string) error {
		name, query, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("write NAME=QUERY; queries that are saved already run without it")
		}
		options.Queries[strings.TrimSpace(name)] = strings.TrimSpace(query)
		return nil
	})
	flags.Var(&size, "size", "frame size in pixels")
	addRateFlag(flags, &options.FPS)
	flags.StringVar(&options.Segment, "segment", "", "segment `LENGTH`: 5s or 20f (default: as before, or 5s)")
	flags.StringVar(&options.Columns, "columns", "", "roles of the table's `COLUMNS`, such as frame=step,id=fish,skip=note")
	addBoxFlags(flags, &options.Box, &options.Units)
	addKeepIDsFlag(flags, &options.KeepIDs)
	flags.StringVar(&options.Video, "name", "", "`NAME` for the video of a table with no column for it (default: the table's)")
	flags.StringVar(&options.Camera, "camera", "", "`NAME` of the camera of videos whose rows name none")
	flags.StringVar(&options.NamePattern, "name-pattern", "",
		"take that camera from each video's name, by a `PATTERN` such as {camera}_%Y%m%d")
	flags.StringVar(&file, "append", "", "add the lines to this `FILE` instead, each exactly once")
	flags.Func("after", "print the messages that follow this `NUMBER` (default: the last one printed)", func(text string) error {
		number, err := strconv.ParseUint(text, 10, 63)
		if options.After = new(int64(number)); err != nil {
			return errors.New("give a message's number, or 0 for all")
		}
		return nil
	})
	flags.BoolVar(&options.NotifyWhole, "notify-whole", false, "put the whole message in each notification, though any role may listen")
	flags.BoolVar(&options.Once, "once", false, "catch up with the table, and then stop")
	flags.DurationVar(&options.Interval, "interval", watch.DefaultInterval, "least `TIME` between batches")
	flags.DurationVar(&options.Settle, "settle", watch.DefaultSettle, "`TIME` without rows after which a video's newest events are taken as they are")
	flags.BoolVar(&options.DropLabels, "drop-labels", false, "delete the labels of segments whose rows are deleted")
	command.MarkFlagsMutuallyExclusive("append", "after")
	return command
}

// writeMessages writes JSON lines in one piece, so that a kill seldom parts them.
func writeMessages(out io.Writer, messages []client.Message) error {
	var lines bytes.Buffer
	for _, message := range messages {
		line, err := output.EncodeJSON(message)
		if err != nil {
			return err
		}
		lines.WriteString(line + "\n")
	}
	_, err := out.Write(lines.Bytes())
	return err
}
