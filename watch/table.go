package watch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
)

// table is a watched table, and the way to read its rows.
type table struct {
	Definition definition `json:"definition"`
	Sample     [][]string `json:"sample"` // the rows by which the columns were understood
	// Publication is the revision of the publication through which it was copied.
	Publication string `json:"publication"`

	reader  *ingest.PartReader
	key     []int  // the columns that place a row
	skipped []bool // by column: its cells are not kept
}

// inspect looks at a table as it is now, and refuses one that cannot be followed.
func inspect(ctx context.Context, conn *pgx.Conn, name string, settings Settings, report *ingest.Report) (*table, error) {
	d, err := readDefinition(ctx, conn, name)
	if err != nil {
		return nil, err
	}
	t := &table{Definition: d}
	if err := t.checkKind(); err != nil {
		return nil, err
	}
	if err := t.skipColumns(settings); err != nil {
		return nil, err
	}
	if err := t.addToSample(ctx, conn, fmt.Sprint("limit ", ingest.SampleRows)); err != nil {
		return nil, err
	}
	if len(t.Sample) == ingest.SampleRows {
		if err := t.sampleFractions(ctx, conn, settings); err != nil {
			return nil, err
		}
	}
	return t, t.understand(settings, report)
}

func (t *table) checkKind() error {
	d := &t.Definition
	useLoad := "import it once " + hint.Either("with equivocal.load", "from a file, with equivocal import")
	switch {
	case d.Kind != "r" && d.Kind != "p":
		return fault.New(fault.Unsupported, "%s is not a table, so its changes cannot be followed", d.Name).WithHint("watch the table beneath it, or %s", useLoad)
	case d.Inherits:
		return fault.New(fault.Unsupported, "other tables inherit from %s", d.Name).WithHint("watch each of them, or make them partitions")
	}
	for _, l := range d.Leaves {
		if !l.Logged {
			return fault.New(fault.NotReady, "changes to %s are not written to the log", l.Name).WithHint("run: ALTER TABLE %s SET LOGGED; or %s", l.Name, useLoad)
		}
	}
	return nil
}

// skipColumns notes the columns that the user leaves out, unless one is needed to tell rows apart.
func (t *table) skipColumns(settings Settings) error {
	columns, err := ingest.ParseColumns(settings.Columns)
	if err != nil {
		return err
	}
	if len(columns.Names) > 0 {
		return fault.New(fault.BadValue, "a table's columns have their own names").WithHint("write ROLE=NAME, as in frame=step,id=fish")
	}
	t.skipped = nil
	for _, c := range t.Definition.Columns {
		if c.Generated && !columns.Skips(c.Name) {
			return fault.New(fault.Unsupported, "the generated column %q cannot be followed", c.Name).
				WithHint("leave it out with %s", skipping(c.Name))
		}
		identifies := slices.ContainsFunc(t.Definition.Leaves, func(l leaf) bool { return slices.Contains(l.Identity, c.Name) })
		t.skipped = append(t.skipped, c.Generated || columns.Skips(c.Name) && !identifies)
	}
	return nil
}

// understand works out what each column holds, and checks that updates and deletes will say which box they mean.
func (t *table) understand(settings Settings, report *ingest.Report) error {
	columns, err := ingest.ParseColumns(settings.Columns)
	if err != nil {
		return err
	}
	var header []string
	for _, c := range t.Definition.Columns {
		header = append(header, c.Name)
	}
	options := ingest.TableOptions{Columns: columns, Shape: settings.Box, Decimal: ingest.DecimalPoint, Video: settings.Video}
	frame := ingest.Options{Units: settings.Units, Width: settings.Width, Height: settings.Height}
	if t.reader, err = ingest.NewPartReader(t.Definition.Name, header, t.Sample, options, frame, report); err != nil {
		return err
	}
	t.reader.KeepIDs, t.key = settings.KeepIDs, t.reader.Key()
	return t.Definition.checkIdentity(t.keyColumns())
}

// checkIdentity refuses a replica identity that lacks a needed column, or with which PostgreSQL
// would refuse the table's updates and deletes once it is published.
func (d *definition) checkIdentity(needed []string) error {
	virtual := slices.IndexFunc(d.Columns, func(c column) bool { return c.Virtual })
	quoted := make([]string, len(needed))
	for i, name := range needed {
		quoted[i] = pgx.Identifier{name}.Sanitize()
	}
	var fixes []string
	for _, l := range d.Leaves {
		keyed := !slices.ContainsFunc(needed, func(name string) bool { return !slices.Contains(l.Identity, name) })
		switch {
		case keyed || l.Full && virtual < 0:
		case virtual < 0:
			fixes = append(fixes, "ALTER TABLE "+l.Name+" REPLICA IDENTITY FULL;")
		default:
			return fault.New(fault.NotReady, "%s has the virtual column %q, so its replica identity must be a key",
				l.Name, d.Columns[virtual].Name).
				WithHint("make (%s) its primary key and run: ALTER TABLE %s REPLICA IDENTITY DEFAULT; "+
					"or make that column STORED", strings.Join(quoted, ", "), l.Name)
		}
	}
	if len(fixes) == 0 {
		return nil
	}
	refusal := fault.New(fault.NotReady,
		"the replica identity of %s does not say which box an update or delete means", d.Name)
	refusal.Detail = "it must be the whole row, or a primary key that includes " + fault.List(needed)
	return refusal.WithHint("run: %s", strings.Join(fixes, " "))
}

func (t *table) keyColumns() []string {
	names := make([]string, len(t.key))
	for i, at := range t.key {
		names[i] = t.Definition.Columns[at].Name
	}
	return names
}

// eachRow selects the table's rows as text, which is how the stream spells them.
func (t *table) eachRow(ctx context.Context, conn *pgconn.PgConn, clause string, visit func(row) error) error {
	selected := make([]string, len(t.skipped))
	for i, c := range t.Definition.Columns {
		if selected[i] = "null"; !t.skipped[i] {
			selected[i] = pgx.Identifier{c.Name}.Sanitize()
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	result := conn.ExecParams(ctx, "select "+strings.Join(selected, ", ")+" from "+t.Definition.Name+" "+clause, nil, nil, nil, nil)
	for result.NextRow() {
		if err := visit(rowOf(result.Values())); err != nil {
			stop()
			_, _ = result.Close() // it reports the cancel
			return err
		}
	}
	_, err := result.Close()
	return err
}

// skipping is the option that leaves a column out, for hints.
func skipping(column string) string {
	return hint.Either("Columns set to ", "--columns ") + hint.Name("skip="+column)
}
