package find

import (
	"errors"
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/pgext/internal/engine/argument"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
	"equivocal/tracks"
)

// TableSQL is table_sql.
func TableSQL(c *pgcall.Call) error {
	var rows, text string
	var footage argument.Footage
	if err := c.Args(&rows, &text, &footage.Width, &footage.Height, &footage.FPS); err != nil {
		return err
	}
	info, err := footage.Info()
	if err != nil {
		return err
	}
	q, err := query.Parse(text)
	if err != nil {
		return err
	}
	table, err := describeTable(c, rows, info)
	if err != nil {
		return err
	}
	catalog, err := tableCatalog(c, table, q)
	if err != nil {
		return err
	}
	bound, err := match.Bind(q, catalog)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.NotReady {
		refusal.Message, _, _ = strings.Cut(refusal.Message, ", which video")
		refusal.Hint = "a table of boxes can be given a size and a rate (width, height, fps); " +
			"for more, load it into a dataset"
	}
	if err != nil {
		return err
	}
	sql, err := sqlgen.OverTable(bound.Query, catalog, table)
	if err != nil {
		return err
	}
	return c.Return(sql)
}

// describeTable finds the columns of the user's rows by the names that load knows.
func describeTable(c *pgcall.Call, rows string, info tracks.Info) (sqlgen.Table, error) {
	source, err := argument.ParseRows(c, rows)
	if err != nil {
		return sqlgen.Table{}, err
	}
	table := sqlgen.Table{
		From: source.From(), Attributes: map[string]string{}, Width: info.Width, Height: info.Height, FPS: info.FPS,
	}
	empty := c.RunRow(pgcall.AsCaller|pgcall.AsText,
		"select source.* from (select) one left join "+table.From+" source on false")
	if err := empty.Err(); err != nil {
		return table, err
	}
	var names []string
	for _, column := range empty.Columns {
		names = append(names, column.Name)
		table.Attributes[tracks.Fold(column.Name)] = column.Name
	}
	for _, wanted := range []struct {
		role   string
		column *string
	}{
		{"video", &table.Video}, {"frame", &table.Frame}, {"id", &table.Object},
		{"x1", &table.X1}, {"y1", &table.Y1}, {"x2", &table.X2}, {"y2", &table.Y2},
	} {
		if *wanted.column = ingest.ColumnFor(ingest.Role(wanted.role), names); *wanted.column == "" {
			return table, fault.New(fault.BadValue,
				"%s has no column for %s, among %s", source.Name(), wanted.role, fault.List(names)).
				WithHint("give a query that names its columns video, frame, id, x1, y1, x2 and y2")
		}
		delete(table.Attributes, tracks.Fold(*wanted.column))
	}
	if class := ingest.ColumnFor(ingest.RoleClass, names); class != "" {
		delete(table.Attributes, tracks.Fold(class))
		table.Attributes[tracks.Class] = class
	}
	return table, nil
}

// tableCatalog says what a table offers. It reads the values of only those attributes that the query may mean.
func tableCatalog(c *pgcall.Call, table sqlgen.Table, q *query.Query) (*predicate.Catalog, error) {
	catalog := &predicate.Catalog{Attributes: map[string][]string{}}
	has := predicate.BoxSize | predicate.FixedCamera | predicate.Steady
	if table.Width > 0 {
		has |= predicate.FrameSize
	}
	if table.FPS > 0 {
		has |= predicate.FrameRate
	}
	catalog.Note(table.From, has)
	for key, column := range table.Attributes {
		var values []string
		if key == tracks.Class || strings.Contains(tracks.Fold(q.Source), key) {
			const maxValues = 100_000
			sql := fmt.Sprintf(
				"select array(select distinct %s::text from %s source where %[1]s is not null order by 1 limit %[3]d)",
				sqlgen.Identifier(column), table.From, maxValues)
			if err := c.RunRow(pgcall.AsCaller, sql).Scan(&values); err != nil {
				return nil, err
			}
		}
		catalog.Attributes[key] = values
	}
	return catalog, nil
}
