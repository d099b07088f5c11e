package predicate_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

const referencePath = "../../docs/language.md"

var (
	update    = flag.Bool("update", false, "write the generated tables of "+referencePath)
	generated = regexp.MustCompile(`(?s)(<!-- generated: (\w+) -->\n).*?(<!-- end -->)`)
)

func TestReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	tables := map[string]string{
		"keywords": keywordTable(), "predicates": predicateTables(), "limits": limitTable(),
		"measures": measureTable(), "folds": foldTable(),
	}
	if found := len(generated.FindAll(page, -1)); found != len(tables) {
		t.Fatalf("the page has %d places for %d tables", found, len(tables))
	}
	want := generated.ReplaceAllStringFunc(string(page), func(block string) string {
		parts := generated.FindStringSubmatch(block)
		return parts[1] + tables[parts[2]] + parts[3]
	})
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if want != string(page) {
		t.Error("docs/language.md is out of date; run: go test ./internal/predicate -run Reference -update")
	}
}

func keywordTable() string {
	var table strings.Builder
	table.WriteString("| Keyword | Means |\n|---|---|\n")
	for _, k := range query.Keywords {
		fmt.Fprintf(&table, "| `%s` | %s |\n", k.Usage, k.Doc)
	}
	return table.String()
}

func predicateTables() string {
	var tables strings.Builder
	var topic predicate.Topic
	for _, d := range predicate.All() {
		if d.Topic != topic {
			topic = d.Topic
			fmt.Fprintf(&tables, "\n### %s%s\n\n| Predicate | True when | t |\n|---|---|---|\n", strings.ToUpper(string(topic[:1])), topic[1:])
		}
		names := "`" + d.Usage() + "`"
		for _, alias := range d.Aliases {
			names += ", also `" + alias + "`"
		}
		threshold := d.Thresholds()
		if len(d.Scales) == 1 && d.Scales[0].Dimension == query.Plain && !d.Required && !d.InWidths {
			threshold += " (a ratio)"
		}
		if d.Largest > 0 {
			threshold += ", at most " + query.Of(d.Largest, d.Scales[0].Dimension).String()
		}
		fmt.Fprintf(&tables, "| %s | %s | %s |\n", names, d.Doc, threshold)
	}
	return tables.String() + "\n"
}

func measureTable() string {
	var table strings.Builder
	table.WriteString("| Measure | Is | In |\n|---|---|---|\n")
	for _, m := range predicate.Measures() {
		names := "`" + m.Usage() + "`"
		for _, alias := range m.Aliases {
			names += ", also `" + alias + "`"
		}
		fmt.Fprintf(&table, "| %s | %s | %s |\n", names, m.Doc, m.Units())
	}
	return table.String() + "| `Count(p, condition)` | how many objects satisfy it | a number |\n"
}

func foldTable() string {
	var table strings.Builder
	table.WriteString("| Of a measure m | Is |\n|---|---|\n")
	for _, f := range predicate.Folds {
		names := "`" + f.Usage() + "`"
		if f.Alias != "" {
			names += ", also `" + f.Alias + "`"
		}
		fmt.Fprintf(&table, "| %s | %s |\n", names, f.Doc)
	}
	return table.String()
}

func limitTable() string {
	return fmt.Sprintf(`| At most | |
|---|---|
| %d | bytes in a query |
| %d | levels of parentheses |
| %d | steps, in each form |
| %d | forms in a union |
| %d | predicates and measures |
| %ds, or %d frames | in a window, with any that it holds |
| %d | variables, and as many again owned by nested counts |
| %d | as the n of a count |
| %d | events from one call |
`, query.MaxLength, query.MaxDepth, query.MaxSteps, query.MaxForms, query.MaxPredicates,
		predicate.MaxWindowSeconds, predicate.MaxWindowFrames, query.MaxVariables, query.MaxCount, match.MaxEvents)
}
