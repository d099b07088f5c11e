package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

const groupsOfFootage = "an interval (15min, hour, day), elapsed, camera, video, class, a key of the metadata"

func countCommand(a *app) *cobra.Command {
	var options client.CountOptions
	command := &cobra.Command{
		Use:   "count DATASET QUERY...",
		Short: "Count and time events by groups: flows, occupancy, queues and bouts",
		Example: `  equivocal count roads "Crosses(a, 'gate')" --by 15min,direction,class
  equivocal count roads "Car(a), Stopped(a)" --by 1min,zone --zones lane1,lane2
  equivocal count mice grooming rearing --by object,5min,elapsed`,
		Args: cobra.MinimumNArgs(2),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			var counts []client.Count
			var queries []string // of each count
			for _, query := range args[1:] {
				some, err := db.CountEventsWith(ctx, args[0], query, options)
				if err != nil {
					return err
				}
				if options.Verdicts != nil {
					a.noteHiddenVerdicts(ctx, db, args[0], query, options.Selection)
				}
				counts, queries = append(counts, some...), append(queries, slices.Repeat([]string{query}, len(some))...)
			}
			headings, err := db.MeasureHeadings(ctx, args[0], options.Measures, options.Selection)
			if err != nil {
				return err
			}
			t := countResults(counts, options.By)
			addTimeColumns(t)
			addMeasureColumns(t, headings, func(c *client.Count) []*float64 { return c.Measured })
			if len(args) > 2 {
				t.Insert(0, "query", func(row int) output.Cell {
					return output.Text(queries[row]).ShownAs(output.OneLine(queries[row]))
				})
			}
			return a.print(t.Table)
		}),
	}
	command.Flags().StringSliceVar(&options.By, "by", nil,
		"any of these `GROUPS`: "+groupsOfFootage+", object, zone, direction")
	command.Flags().StringSliceVar(&options.Zones, "zones", nil, "count by only the zones and lines with these `NAMES`")
	addMeasureFlag(command, &options.Measures, "the events")
	addVerdictFlag(command, &options.Verdicts)
	addSelectionFlags(command, &options.Selection)
	return command
}

func movementsCommand(a *app) *cobra.Command {
	var options client.CountOptions
	command := &cobra.Command{
		Use:     "movements DATASET",
		Short:   "Count turning movements: tracks by origin and destination",
		Example: "  equivocal movements roads --zones north,east,south,west --by 15min,class",
		Args:    cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			movements, err := db.CountMovements(ctx, args[0], options)
			if err != nil {
				return err
			}
			headings, err := db.MeasureHeadings(ctx, args[0], options.Measures, options.Selection)
			if err != nil {
				return err
			}
			return a.print(movementResults(movements, options.By, headings))
		}),
	}
	command.Flags().StringSliceVar(&options.By, "by", []string{"class"}, "any of these `GROUPS`: "+groupsOfFootage)
	command.Flags().StringSliceVar(&options.Zones, "zones", nil,
		"the `NAMES` of the junction's zones or lines (default: all)")
	addMeasureFlag(command, &options.Measures, "the tracks")
	addSelectionFlags(command, &options.Selection)
	return command
}

func countResults(counts []client.Count, by []string) output.Columns[client.Count] {
	t := output.TableOf(counts)
	whole := func(c *client.Count) *client.Count { return c }
	addGroupColumns(t, whole, by)
	addCountColumns(t, whole, by, "events")
	return t
}

func movementResults(movements []client.Movement, by, measures []string) *output.Table {
	t := output.TableOf(movements)
	count := func(m *client.Movement) *client.Count { return &m.Count }
	addGroupColumns(t, count, by)
	t.Column("origin", func(m *client.Movement) output.Cell { return noneIfEmpty(m.Origin) })
	t.Column("destination", func(m *client.Movement) output.Cell { return noneIfEmpty(m.Destination) })
	addCountColumns(t, count, by, "tracks")
	addMeasureColumns(t, measures, func(m *client.Movement) []*float64 { return m.Measured })
	return t.Table
}

func noneIfEmpty(name string) output.Cell {
	if name == "" {
		return output.Cell{}.ShownAs("(none)")
	}
	return output.Text(name)
}

func isAsked(by []string, group string) bool {
	return slices.ContainsFunc(by, func(given string) bool {
		return strings.EqualFold(strings.TrimSpace(given), group)
	})
}

// addGroupColumn adds a group's column if it was asked for, in whatever way.
func addGroupColumn[Row any](t output.Columns[Row], by []string, group string, cell func(*Row) output.Cell) {
	if isAsked(by, group) {
		t.Column(group, cell)
	} else {
		t.IfAny(group, cell)
	}
}

// addGroupColumns adds one for each thing that the rows were counted by, but for their class.
func addGroupColumns[Row any](t output.Columns[Row], count func(*Row) *client.Count, by []string) {
	localTime := func(row *Row) output.Cell { return output.Optional(count(row).LocalTime) }
	switch clock := !isAsked(by, "elapsed"); {
	case clock && isAsked(by, "hour"):
		t.Column("hour", localTime)
	case clock && isAsked(by, "day"):
		t.Column("day", func(row *Row) output.Cell {
			day, _, _ := strings.Cut(count(row).LocalTime, " ")
			return output.Text(day)
		})
	default:
		t.IfAny("local_time", localTime)
		t.IfAny("start_seconds", func(row *Row) output.Cell { return output.OptionalFloat(count(row).StartSeconds, 0) })
	}
	addGroupColumn(t, by, "camera", func(row *Row) output.Cell { return output.Optional(count(row).Camera) })
	if len(t.Items) > 0 {
		for _, key := range slices.Sorted(maps.Keys(count(&t.Items[0]).Metadata)) {
			t.Column(key, func(row *Row) output.Cell { return output.Optional(count(row).Metadata[key]) })
		}
	}
	addGroupColumn(t, by, "video", func(row *Row) output.Cell { return output.Optional(count(row).Video) })
	addGroupColumn(t, by, "object", func(row *Row) output.Cell { return output.Optional(count(row).Object) })
	addGroupColumn(t, by, "zone", func(row *Row) output.Cell { return noneIfEmpty(count(row).Zone) })
	addGroupColumn(t, by, "direction", func(row *Row) output.Cell { return noneIfEmpty(count(row).Direction) })
}

func addCountColumns[Row any](t output.Columns[Row], count func(*Row) *client.Count, by []string, counted string) {
	addGroupColumn(t, by, "class", func(row *Row) output.Cell { return output.Optional(count(row).Class) })
	t.Column(counted, func(row *Row) output.Cell { return output.Int(count(row).Events) })
	t.Number("hours_observed", 2, func(row *Row) *float64 { return count(row).HoursObserved })
	t.Number("per_hour", 1, func(row *Row) *float64 { return count(row).PerHour })
}

func addTimeColumns(t output.Columns[client.Count]) {
	t.Number("seconds", 1, func(c *client.Count) *float64 { return c.Seconds })
	t.Number("mean_seconds", 2, func(c *client.Count) *float64 { return c.MeanSeconds })
	t.Number("latency", 2, func(c *client.Count) *float64 { return c.Latency })
	t.Number("occupancy", 3, func(c *client.Count) *float64 { return c.Occupancy })
	t.Number("mean_objects", 2, func(c *client.Count) *float64 { return c.MeanObjects })
	t.Column("max_objects", func(c *client.Count) output.Cell { return output.Int(c.MaxObjects) })
}
