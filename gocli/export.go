package main

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/fault"
	"equivocal/internal/atomicfile"
)

func exportCommand(a *app) *cobra.Command {
	var replace bool
	command := &cobra.Command{
		Use:   "export DATASET FILE",
		Short: "Write a dataset, with its labels, to a file that import reads back",
		Long: `Write a dataset to FILE, or to standard output for -, as JSON Lines; gzipped if FILE ends in .gz.

It holds the tracks, labels, verdicts, tasks, zones, calibrations, saved queries, words, weights
and user-defined predicates. Of the footage it holds only the paths.`,
		Example: "  equivocal export kitti kitti.jsonl.gz\n  equivocal import copy kitti.jsonl.gz",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, dataset, path := command.Context(), args[0], args[1]
			if strings.HasSuffix(path, ".csv") {
				return fault.New(fault.BadValue, "export writes a whole dataset as JSON Lines, not CSV").
					WithHint("name it .jsonl or .jsonl.gz; for events, run: equivocal find DATASET QUERY --output csv")
			}
			if err := checkFree(path, replace); err != nil {
				return err
			}
			db, err := a.connect(ctx)
			if err != nil {
				return err
			}
			if path == "-" {
				return db.Export(ctx, dataset, a.stdout)
			}
			err = writeWhole(path, func(file io.Writer) error {
				if !strings.HasSuffix(path, ".gz") {
					return db.Export(ctx, dataset, file)
				}
				zipped, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
				return errors.Join(db.Export(ctx, dataset, zipped), zipped.Close())
			})
			if err == nil {
				a.note("exported %s to %s", dataset, path)
			}
			return err
		},
	}
	command.Flags().BoolVar(&replace, "replace", false, "replace FILE if it exists")
	return command
}

// checkFree refuses to write over a file unasked. A path of - is standard output.
func checkFree(path string, replace bool) error {
	if _, err := os.Lstat(path); path != "-" && !replace && !errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Duplicate, "%s exists", path).WithHint("choose another name, or give --replace")
	}
	return nil
}

// writeWhole gives a file its name only once all of it is on the disk.
func writeWhole(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fault.New(fault.BadValue, "%s is not an ordinary file", path).WithHint("give - to write to standard output")
	}
	return atomicfile.Write(path, func(draft *os.File) error {
		buffered := bufio.NewWriterSize(draft, 1<<16)
		if err := write(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}
