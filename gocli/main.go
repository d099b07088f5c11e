// Command equivocal finds events in video from object tracks stored in PostgreSQL.
//
// Each command has a file of its own, and a place in the table of commands.go.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"equivocal/gocli/internal/output"
	"equivocal/internal/hint"
)

// version is the extension's. The Makefile sets it.
var version = "unknown"

const (
	exitFailed      = 1
	exitMisused     = 2
	exitInterrupted = 130
)

func main() {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C asks the command to stop; a second one ends it.
	context.AfterFunc(ctx, restoreSignals)
	os.Exit(run(ctx, &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, os.Args[1:]))
}

// checkFlagGroups rewords cobra's refusal, which has no type and ends with the flags that clash.
func checkFlagGroups(command *cobra.Command) error {
	err := command.ValidateFlagGroups()
	if err == nil {
		return nil
	}
	_, clashing, _ := strings.Cut(err.Error(), "; [")
	if names, found := strings.CutSuffix(clashing, "] were all set"); found {
		return fmt.Errorf("--%s cannot be used together", strings.ReplaceAll(names, " ", " and --"))
	}
	return err
}

func run(ctx context.Context, a *app, args []string) (exitCode int) {
	hint.SetCLI(true)
	root := newRoot(a)
	root.SetArgs(guardPoints(args))
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		if err := command.ValidateRequiredFlags(); err != nil {
			return err
		}
		if a.format == output.FormatVTT && command.Name() != "find" {
			return output.ErrNotEvents
		}
		err := checkFlagGroups(command)
		started = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	a.close()
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		a.note("interrupted")
		return exitInterrupted
	case started:
		a.printError(err)
		return exitFailed
	default:
		a.printMisuse(command, err)
		return exitMisused
	}
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "equivocal",
		Short: "Find events in video from object tracks",
		Long: `equivocal finds events in video from object tracks: by a query, by examples or by a description.

It keeps its data in PostgreSQL. Unless --db or EQUIVOCAL_DB names a server, it starts
a private one in EQUIVOCAL_HOME and leaves it running for the next command.`,
		Example:       "  equivocal demo\n  equivocal import roads tracks.csv --fps 25\n  equivocal find roads 'Far(a, b); Near(a, b)'",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("equivocal {{.Version}}\n")
	a.format = output.FormatTable
	flags := root.PersistentFlags()
	flags.StringVar(&a.db, "db", "", "`URL` of a PostgreSQL database (default: $EQUIVOCAL_DB, or the private server)")
	flags.VarP(&a.format, "output", "o", "how to print results: table, csv or json; for events also vtt")
	cobra.CheckErr(root.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(output.Formats, cobra.ShellCompDirectiveNoFileComp)))
	a.addCommands(root)
	a.completeDatasets(root)
	return root
}

// group makes a command that only holds others.
func group(command *cobra.Command, members ...*cobra.Command) *cobra.Command {
	command.Args = cobra.NoArgs
	command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	command.AddCommand(members...)
	return command
}
