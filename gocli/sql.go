package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
)

func sqlCommand(a *app) *cobra.Command {
	var relational, ownTable bool
	var size frameSize
	var fps float64
	command := &cobra.Command{
		Use:   "sql DATASET QUERY",
		Short: "Print the SQL that finds the segments which hold a query's event",
		Example: `  equivocal sql kitti "Car(a), Near(a, b)" | equivocal psql
  equivocal sql --table public.boxes "Left(a); Right(a)" --size 1920x1080`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if !ownTable && (size.width != 0 || fps != 0) {
				return fault.New(fault.BadValue, "--size and --fps describe a table").WithHint("add --table, or change a dataset with equivocal set")
			}
			ctx := command.Context()
			db, err := a.connect(ctx)
			if err != nil {
				return err
			}
			var sql string
			switch {
			case ownTable:
				sql, err = db.TableSQL(ctx, client.Table{Rows: args[0], Width: size.width, Height: size.height, FPS: fps}, args[1])
			case relational:
				sql, err = db.SQL(ctx, args[0], args[1], client.Relational)
			default:
				sql, err = db.SQL(ctx, args[0], args[1], client.Compact)
			}
			if err != nil {
				return err
			}
			return a.printSQL(sql)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&relational, "relational", false, "join the views of boxes instead of calling segment_match")
	flags.BoolVar(&ownTable, "table", false, "take the first argument as your own table of boxes, and list its videos")
	flags.Var(&size, "size", "the table's frame size in pixels")
	addRateFlag(flags, &fps)
	return command
}

func (a *app) printSQL(sql string) error {
	if !a.showsTables() {
		r := output.NewTable("sql")
		r.Add(output.Text(sql))
		return a.print(r)
	}
	if output.IsTerminal(a.stdout) {
		sql = output.PrintableLines(sql)
	}
	_, err := fmt.Fprintln(a.stdout, sql+";")
	return err
}
