package main

import "github.com/spf13/cobra"

// commandGroup is the commands for one kind of task, under a heading of the help.
type commandGroup struct {
	title    string
	commands []*cobra.Command
}

// commandGroups is the table of all commands.
func (a *app) commandGroups() []commandGroup {
	return []commandGroup{
		{"Start here:", []*cobra.Command{demoCommand(a), importCommand(a), serveCommand(a)}},
		{"Ask by a query:", []*cobra.Command{
			findCommand(a), explainCommand(a), queryCommand(a), predicateCommand(a), sqlCommand(a),
		}},
		{"Review and hand over:", []*cobra.Command{reviewCommand(a), reportCommand(a), clipsCommand(a)}},
		{"Make tables:", []*cobra.Command{countCommand(a), movementsCommand(a), tracksCommand(a), framesCommand(a)}},
		{"Ask by examples:", []*cobra.Command{synthesizeCommand(a), tasksCommand(a)}},
		{"Ask by a description:", []*cobra.Command{
			searchCommand(a), locateCommand(a), wordsCommand(a), weightsCommand(a),
		}},
		{"Look after datasets:", []*cobra.Command{
			datasetsCommand(a), infoCommand(a), setCommand(a), zoneCommand(a), calibrateCommand(a),
			exportCommand(a), dropCommand(a),
		}},
		{"Follow a live table:", []*cobra.Command{watchCommand(a), watchesCommand(a), unwatchCommand(a)}},
		{"Run the database:", []*cobra.Command{psqlCommand(a), dbCommand(a), shardCommand(a), benchCommand(a)}},
	}
}

func (a *app) addCommands(root *cobra.Command) {
	for _, group := range a.commandGroups() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
}
