package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
)

func shardCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "shard COMMAND",
		Short: "Spread datasets over other PostgreSQL servers",
		Example: `  equivocal shard add north postgresql://postgres@north/equivocal --password-stdin < north.secret
  equivocal shard add south postgresql://postgres@south/equivocal --password-stdin < south.secret
  equivocal shard move city`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(shardAddCommand(a), shardListCommand(a), shardMoveCommand(a), shardRepairCommand(a), shardSweepCommand(a), shardDropCommand(a))
	return command
}

// onCoordinator makes a RunE that connects first, and shows the server's notices.
func (a *app) onCoordinator(run func(ctx context.Context, db *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return a.connected(func(ctx context.Context, db *client.Client, args []string) error {
		return run(a.showNotices(ctx), db, args)
	})
}

func shardAddCommand(a *app) *cobra.Command {
	var replace, passwordStdin bool
	command := &cobra.Command{
		Use:   "add NAME URL",
		Short: "Name another database that has the extension, by the URL at which this server reaches it",
		Args:  cobra.ExactArgs(2),
		RunE: a.onCoordinator(func(ctx context.Context, db *client.Client, args []string) error {
			options, err := client.ShardOptions(args[1])
			if err == nil && passwordStdin {
				var password []byte
				password, err = io.ReadAll(a.stdin)
				options["password"] = strings.TrimRight(string(password), "\r\n")
			}
			if err == nil {
				err = db.AddShard(ctx, args[0], options, replace)
			}
			if err == nil {
				a.note("added shard %q", args[0])
			}
			return err
		}),
	}
	command.Flags().BoolVar(&passwordStdin, "password-stdin", false, "read the password from standard input")
	command.Flags().BoolVar(&replace, "replace", false, "change the address or password of the shard that has this name")
	return command
}

func shardListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the shards, what they hold and whether they are up",
		Args:  cobra.NoArgs,
		RunE: a.onCoordinator(func(ctx context.Context, db *client.Client, _ []string) error {
			shards, err := db.Shards(ctx)
			if err != nil {
				return err
			}
			r := output.NewTable("shard", "host", "port", "database", "datasets", "segments", "state")
			for _, s := range shards {
				var segments output.Cell
				if s.Segments != nil {
					segments = output.Int(*s.Segments)
				}
				if s.Problem == "" {
					s.Problem = "up"
				}
				r.Add(output.Text(s.Name), output.Text(s.Host), output.Text(s.Port), output.Text(s.Database),
					output.JSON(s.Datasets).ShownAs(strings.Join(s.Datasets, ", ")), segments, output.Text(s.Problem))
			}
			return a.print(r)
		}),
	}
}

func shardMoveCommand(a *app) *cobra.Command {
	var here bool
	command := &cobra.Command{
		Use:   "move DATASET [SHARD...]",
		Short: "Spread a dataset over some shards or all, or bring it back",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.onCoordinator(func(ctx context.Context, db *client.Client, args []string) (err error) {
			shards, place := args[1:], "this server"
			switch {
			case here && len(shards) > 0:
				return fault.New(fault.BadValue, "give shards or --here, not both")
			case !here && len(shards) == 0:
				if shards, err = allShards(ctx, db); err != nil {
					return err
				}
			}
			if !here {
				place = strings.Join(shards, ", ")
			}
			moved, err := db.MoveDataset(ctx, args[0], shards...)
			if err == nil {
				a.note("moved %s; dataset %q is on %s", output.Counted(moved, "segment"), args[0], place)
			}
			if err == nil && !here {
				a.note("note: a dump of this database does not hold them, so back up the shards too")
			}
			return err
		}),
	}
	command.Flags().BoolVar(&here, "here", false, "bring it back to this server")
	return command
}

func allShards(ctx context.Context, db *client.Client) (names []string, err error) {
	shards, err := db.Shards(ctx)
	if err == nil && len(shards) == 0 {
		err = fault.New(fault.NotReady, "there are no shards").WithHint("add one with: equivocal shard add NAME URL")
	}
	for _, s := range shards {
		names = append(names, s.Name)
	}
	return names, err
}

func shardRepairCommand(a *app) *cobra.Command {
	var takeOver bool
	command := &cobra.Command{
		Use:   "repair DATASET",
		Short: "Bring a dataset and its shards back into agreement after a fault",
		Args:  cobra.ExactArgs(1),
		RunE: a.onCoordinator(func(ctx context.Context, db *client.Client, args []string) error {
			repairs, err := db.RepairShards(ctx, args[0], takeOver)
			if err != nil {
				return err
			}
			r, lost := output.NewTable("video", "outcome"), 0
			for _, repair := range repairs {
				if r.Add(output.Text(repair.Video), output.Text(repair.Outcome)); repair.Outcome == client.RepairLost {
					lost++
				}
			}
			if len(repairs) > 0 {
				err = a.print(r)
			}
			if lost > 0 {
				return fault.New(fault.Incomplete, "dataset %q still lacks %s", args[0], output.Counted(lost, "video")).
					WithHint("import what is lost again, or delete it from equivocal.videos")
			}
			a.note("dataset %q and its shards agree", args[0])
			return err
		}),
	}
	command.Flags().BoolVar(&takeOver, "take-over", false, "make this database the one that may change the dataset, as after a restore")
	return command
}

func shardSweepCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "sweep",
		Short: "Delete what a move or a drop left on a shard that was down",
		Args:  cobra.NoArgs,
		RunE: a.onCoordinator(func(ctx context.Context, db *client.Client, _ []string) error {
			swept, err := db.SweepShards(ctx)
			if err == nil {
				a.note("swept %s", output.Counted(swept, "part"))
			}
			return err
		}),
	}
}

func shardDropCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "drop NAME",
		Short: "Forget a shard that holds no dataset",
		Args:  cobra.ExactArgs(1),
		RunE: a.onCoordinator(func(ctx context.Context, db *client.Client, args []string) error {
			err := db.DropShard(ctx, args[0])
			if err == nil {
				a.note("dropped shard %q", args[0])
			}
			return err
		}),
	}
}
