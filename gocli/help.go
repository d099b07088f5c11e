package main

import (
	"slices"

	"github.com/spf13/cobra"
)

// helpGroups orders the list of commands by task. A command in none comes under "Additional Commands".
var helpGroups = []struct {
	title    string
	commands []string
}{
	{"Start here:", []string{"demo", "import", "serve"}},
	{"Ask by a query:", []string{"find", "explain", "query", "predicate", "sql"}},
	{"Ask by examples:", []string{"synthesize", "tasks"}},
	{"Ask by a description:", []string{"search", "locate", "words", "weights"}},
	{"Look after datasets:", []string{"datasets", "info", "set", "zone", "calibrate", "clips", "export", "drop"}},
	{"Run the database:", []string{"psql", "db", "watch", "shard"}},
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
