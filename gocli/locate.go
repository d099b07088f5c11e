package main

import "github.com/spf13/cobra"

func init() { register(locateCommand) }

func locateCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "locate DATASET SEGMENT SENTENCE",
		Short:   "List the objects of one segment that a description is about",
		Example: `  equivocal locate kitti 0005:150 "cars coming the other way"`,
		Args:    cobra.ExactArgs(3),
		RunE: func(command *cobra.Command, args []string) error {
			db, err := a.connect(command.Context())
			if err != nil {
				return err
			}
			objects, notes, err := db.Locate(command.Context(), args[0], args[1], args[2])
			if err != nil {
				return err
			}
			a.noteEach(notes)
			r := newResults("phrase", "object", "score")
			for _, o := range objects {
				r.add(textCell(o.Phrase), textCell(o.Object), floatCell(o.Score, 3))
			}
			return a.printCounted(r, "object")
		},
	}
}
