package main

import (
	"github.com/spf13/cobra"

	"equivocal/fault"
	"equivocal/gocli/internal/output"
)

func wordsCommand(a *app) *cobra.Command {
	var remove bool
	command := &cobra.Command{
		Use:   "words DATASET [WORD MEANING]",
		Short: "List or add your own words for descriptions",
		Example: `  equivocal words kitti artic truck
  equivocal words kitti dawdle "move slowly"
  equivocal words kitti artic --drop`,
		Args: cobra.RangeArgs(1, 3),
		RunE: func(command *cobra.Command, args []string) error {
			if remove != (len(args) == 2) {
				return fault.New(fault.BadValue, "give a word and its meaning, or a word and --drop")
			}
			ctx := command.Context()
			db, err := a.connect(ctx)
			if err == nil && remove {
				err = db.RemoveWord(ctx, args[0], args[1])
			} else if err == nil && len(args) == 3 {
				err = db.SetWord(ctx, args[0], args[1], args[2])
			}
			if err != nil {
				return err
			}
			words, err := db.Words(ctx, args[0])
			if err != nil {
				return err
			}
			r := output.NewTable("word", "meaning")
			for _, w := range words {
				r.Add(output.Text(w.Word), output.Text(w.Meaning))
			}
			return a.printCounted(r, "word")
		},
	}
	command.Flags().BoolVar(&remove, "drop", false, "remove the word")
	return command
}
