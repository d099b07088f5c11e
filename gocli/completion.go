package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/gocli/internal/output"
)

// completeDatasets lets a shell complete the first argument of every command that is used as "name DATASET ...".
func (a *app) completeDatasets(command *cobra.Command) {
	for _, child := range command.Commands() {
		a.completeDatasets(child)
	}
	if words := strings.Fields(command.Use); len(words) > 1 && strings.Trim(words[1], "[]") == "DATASET" && command.ValidArgsFunction == nil {
		command.ValidArgsFunction = a.datasetNames
	}
}

func (a *app) datasetNames(command *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	a.stderr = io.Discard
	db, err := a.connect(command.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	datasets, err := db.Datasets(command.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	for _, dataset := range datasets {
		names = append(names, output.Printable(dataset.Name))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
