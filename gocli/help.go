package main

import (
	"slices"

	"github.com/spf13/cobra"
)

// helpGroups orders the list of commands by task.
var helpGroups = []struct {
	title    string
	commands []string
}{
	{"Start here:", []string{"demo", "import", "serve"}},
	{"Ask by a query:", []string{"find", "clips", "explain", "query", "predicate", "sql"}},
	{"Ask by examples:", []string{"synthesize", "tasks"}},
	{"Ask by a description:", []string{"search", "locate", "words", "weights"}},
	{"Look after datasets:", []string{"datasets", "info", "set", "zone", "calibrate", "export", "drop"}},
	{"Follow a live table:", []string{"watch", "watches", "unwatch"}},
	{"Run the database:", []string{"psql", "db", "shard", "bench"}},
}

func groupCommands(root *cobra.Command) {
	for _, topic := range helpGroups {
		root.AddGroup(&cobra.Group{ID: topic.title, Title: topic.title})
		for _, command := range root.Commands() {
			if slices.Contains(topic.commands, command.Name()) {
				command.GroupID = topic.title
			}
		}
	}
}
