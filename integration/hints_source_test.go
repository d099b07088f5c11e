package integration

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// reader is who sees a piece of text in the source.
type reader int

const (
	maybeNobody reader = iota // it may be a statement or a key
	everybody                 // it is in a hint or a note
	sqlUser
	cliUser
)

// wording checks pieces of text against the real commands and SQL functions.
type wording struct {
	t         *testing.T
	help      string // of every command
	functions []string
	cli, sql  *regexp.Regexp
	pairs     int
}

var (
	flagPattern = regexp.MustCompile(`(?:^|[^-\w])(--[a-z][-a-z]+)`)
	sqlName     = regexp.MustCompile(`equivocal\.(\w+)|(\w+) =>`)
)

func newWording(t *testing.T) *wording {
	t.Helper()
	w := &wording{t: t}
	commands := w.readHelp()
	db := pgtest.NewDatabase(t)
	w.functions = pgtest.Column[string](db, `
		select proname::text from pg_proc where pronamespace = 'equivocal'::regnamespace
		union select relname from pg_class where relnamespace = 'equivocal'::regnamespace and relkind = 'v'`)
	compound := slices.DeleteFunc(slices.Clone(w.functions), func(name string) bool {
		return !strings.Contains(name, "_")
	})
	w.cli = regexp.MustCompile(flagPattern.String() + `|\bequivocal (` + strings.Join(commands, "|") + `)\b`)
	w.sql = regexp.MustCompile(
		` => |equivocal\.(` + strings.Join(w.functions, "|") + `)\b|\b(` + strings.Join(compound, "|") + `)\b`)
	w.functions = append(w.functions, pgtest.Column[string](db, `
		select unnest(proargnames) from pg_proc where pronamespace = 'equivocal'::regnamespace
		union select 'memory'`)...)
	return w
}

// readHelp gathers the help of a command and of those below it, and returns the names of the latter.
func (w *wording) readHelp(command ...string) (below []string) {
	help := pgtest.Run(w.t, exec.Command(pgtest.Binary(w.t), append(command, "--help")...)).OK()
	w.help += help
	_, listing, _ := strings.Cut(help, "\nUsage:")
	for _, found := range regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z][a-z]`).FindAllStringSubmatch(listing, -1) {
		below = append(below, found[1])
		w.readHelp(append(slices.Clone(command), found[1])...)
	}
	return below
}

func (w *wording) check(place string, who reader, text string) {
	const cure = "give both wordings, with hint.Either or equivocal_internal.hint"
	if found := w.cli.FindString(text); who != cliUser && found != "" {
		w.t.Errorf("%s: a SQL caller would see %q; %s", place, found, cure)
	}
	if found := w.sql.FindString(text); (who == everybody || who == cliUser) && found != "" {
		w.t.Errorf("%s: the CLI's user would see %q; %s", place, found, cure)
	}
	for _, found := range flagPattern.FindAllStringSubmatch(text, -1) {
		if !strings.Contains(w.help, found[1]+" ") {
			w.t.Errorf("%s: no command has the flag %s", place, found[1])
		}
	}
	if who != sqlUser {
		return
	}
	w.pairs++
	for _, found := range sqlName.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(w.functions, found[1]+found[2]) {
			w.t.Errorf("%s: SQL has no %s", place, found[0])
		}
	}
}

func (w *wording) checkGo(files *token.FileSet, root ast.Node, who reader) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BasicLit:
			if text := strings.Trim(n.Value, "\"`"); text != "equivocal watch" { // the name of a connection
				w.check(files.Position(n.Pos()).String(), who, text)
			}
		case *ast.AssignStmt:
			if lastName(n.Lhs[0]) == "Hint" {
				w.checkGo(files, n.Rhs[0], everybody)
				return false
			}
		case *ast.CallExpr:
			switch lastName(n.Fun) {
			case "Either":
				w.checkGo(files, n.Args[0], sqlUser)
				w.checkGo(files, n.Args[1], cliUser)
				return false
			case "WithHint", "Notice", "Assume", "LeaveOut":
				w.checkGo(files, n.Fun, who)
				for _, argument := range n.Args {
					w.checkGo(files, argument, everybody)
				}
				return false
			}
		}
		return true
	})
}

func lastName(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

// sqlTokens are comments, texts, calls with both wordings, and the start and end of a RAISE.
var sqlTokens = regexp.MustCompile(
	`--.*|equivocal_internal\.hint\(\s*('(?:[^']|'')*'),\s*('(?:[^']|'')*')|'(?:[^']|'')*'|\bRAISE\b|;`)

func (w *wording) checkSQL(path, script string) {
	who := maybeNobody
	for _, found := range sqlTokens.FindAllStringSubmatch(script, -1) {
		switch text := found[0]; {
		case text == "RAISE":
			who = everybody
		case text == ";":
			who = maybeNobody
		case found[1] != "":
			w.check(path, sqlUser, found[1])
			w.check(path, cliUser, found[2])
		case text[0] == '\'':
			w.check(path, who, text)
		}
	}
}

func TestNoHintIsWordedForOneKindOfReaderOnly(t *testing.T) {
	t.Parallel()
	// Only the CLI runs these, or they are not the product.
	skipped := strings.Fields("gocli web localpg bench integration testdata node_modules build .git")
	w, files := newWording(t), token.NewFileSet()
	err := filepath.WalkDir(pgtest.Root(), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != pgtest.Root() && slices.Contains(skipped, entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(path, ".sql"):
			script, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			w.checkSQL(path, string(script))
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			w.checkGo(files, file, maybeNobody)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if w.pairs < 50 {
		t.Errorf("only %d hints with two wordings were found", w.pairs)
	}
}
