package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const referencePath = "../docs/cli.md"

var (
	update    = flag.Bool("update", false, "write the generated tables of "+referencePath)
	generated = regexp.MustCompile(`(?s)<!-- generated: commands -->\n(.*?)<!-- end -->`)
)

func TestReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	at := generated.FindSubmatchIndex(page)
	if at == nil {
		t.Fatal("the page has no place for the commands")
	}
	tables := commandTables(t)
	if *update {
		if err := os.WriteFile(referencePath, fmt.Append(nil, string(page[:at[2]]), tables, string(page[at[3]:])), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if tables != string(page[at[2]:at[3]]) {
		t.Error("docs/cli.md is out of date; run: go test ./gocli -run Reference -update")
	}
}

func commandTables(t *testing.T) string {
	a := &app{}
	root := newRoot(a)
	var tables strings.Builder
	for _, group := range a.commandGroups() {
		fmt.Fprintf(&tables, "\n### %s\n\n| Command | Does | Options |\n|---|---|---|\n", strings.TrimSuffix(group.title, ":"))
		for _, listed := range group.commands {
			command, _, err := root.Find([]string{listed.Name()})
			if err != nil {
				t.Fatal(err)
			}
			writeCommandRows(&tables, command)
		}
	}
	return tables.String() + "\n"
}

func writeCommandRows(table *strings.Builder, command *cobra.Command) {
	// docs/figures.md has the benchmarks, each beside its results.
	if command.HasSubCommands() && command.Name() != "bench" {
		for _, inner := range command.Commands() {
			writeCommandRows(table, inner)
		}
		return
	}
	var options []string
	command.Flags().VisitAll(func(f *pflag.Flag) {
		if command.Root().PersistentFlags().Lookup(f.Name) == nil {
			options = append(options, "`--"+f.Name+"`")
		}
	})
	usage := strings.TrimPrefix(command.Parent().CommandPath()+" "+command.Use, "equivocal ")
	fmt.Fprintf(table, "| `%s` | %s | %s |\n", strings.ReplaceAll(usage, "|", `\|`), command.Short, strings.Join(options, " "))
}
