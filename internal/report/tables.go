package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/gauge"
	"equivocal/internal/query"
)

const mostClasses = 8 // with a column of their own

// Table is ready to show. One that could not be made has no rows, and a caption that says why.
type Table struct {
	Title, Caption string
	Columns        []string
	Names          int // how many of the first columns are not numbers
	Rows           [][]string
}

// dropEmptyColumns removes the numbers that no row has, such as rates where there is no frame rate.
func (t *Table) dropEmptyColumns() {
	for i := len(t.Columns) - 1; i >= t.Names; i-- {
		if slices.ContainsFunc(t.Rows, func(row []string) bool { return row[i] != "" }) {
			continue
		}
		t.Columns = slices.Delete(t.Columns, i, i+1)
		for r, row := range t.Rows {
			t.Rows[r] = slices.Delete(row, i, i+1)
		}
	}
}

// SiteTables sum up all that moves at a site.
type SiteTables struct {
	Tables []Table
	Counts map[string]int // the entries of each zone, and the crossings of each line
	Arms   []string       // between which movements were counted
}

// tabulator makes the tables of one site.
type tabulator struct {
	SiteTables
	db        *client.Client
	dataset   string
	in        client.Selection
	zones     []client.Zone
	speedUnit string
}

// Tables counts at each of a site's zones and lines, the movements between some of them, and speeds.
// Without arms, movements are between the lines if there are several, and else between all.
func (s Site) Tables(ctx context.Context, db *client.Client, dataset string, arms []string) (SiteTables, error) {
	zones, err := db.Zones(ctx, dataset, client.Scope{Video: s.Videos[0].Name})
	if err != nil {
		return SiteTables{}, err
	}
	t := tabulator{db: db, dataset: dataset, in: selectionOf(s.Videos), zones: zones}
	t.Counts, t.Arms = map[string]int{}, arms
	if len(arms) == 0 {
		if t.Arms = t.names(true); len(t.Arms) < 2 {
			t.Arms = append(t.names(false), t.Arms...)
		}
	}
	// Speeds come first, since they choose the unit.
	for _, fill := range []func(context.Context, *Table) error{t.speeds, t.movements, t.occupancy, t.crossings} {
		var table Table
		reason, err := refusal(fill(ctx, &table))
		if err != nil {
			return SiteTables{}, err
		}
		if reason != "" {
			table.Caption, table.Rows = "Not available: "+reason+".", nil
		}
		if reason != "" || table.Rows != nil {
			table.dropEmptyColumns()
			t.Tables = slices.Insert(t.Tables, 0, table)
		}
	}
	return t.SiteTables, nil
}

func (t *tabulator) names(ofLines bool) (names []string) {
	for _, z := range t.zones {
		if z.Line == ofLines {
			names = append(names, z.Name)
		}
	}
	return names
}

// count asks a predicate of any object and one zone or line.
func (t *tabulator) count(ctx context.Context, predicate, zone string, o client.CountOptions) ([]client.Count, error) {
	o.Selection = t.in
	call := query.Call(predicate, []string{"a"}, query.Value{Text: zone})
	return t.db.CountEventsWith(ctx, t.dataset, call.String(), o)
}

func (t *tabulator) crossings(ctx context.Context, table *Table) error {
	*table = Table{
		Title: "Lines", Caption: "Left and right are as seen from a line's first point.",
		Columns: []string{"Line", "To the", "Crossings", "Per hour"}, Names: 2,
	}
	options := client.CountOptions{By: []string{"direction"}}
	if t.speedUnit != "" {
		options.Measures = []string{"median Speed(a) in " + t.speedUnit, "p85 Speed(a) in " + t.speedUnit}
		table.Columns = append(table.Columns, "Median "+t.speedUnit, "85th percentile")
	}
	for _, line := range t.names(true) {
		counts, err := t.count(ctx, "Crosses", line, options)
		if err != nil {
			return err
		}
		t.Counts[line] = 0
		if len(counts) == 0 {
			counts = []client.Count{{Measured: make([]*float64, len(options.Measures))}}
		}
		for _, c := range counts {
			t.Counts[line] += c.Events
			row := []string{line, c.Direction, whole(c.Events), amount(c.PerHour)}
			for _, speed := range c.Measured {
				row = append(row, amount(speed))
			}
			table.Rows = append(table.Rows, row)
		}
	}
	return nil
}

func (t *tabulator) occupancy(ctx context.Context, table *Table) error {
	*table = Table{
		Title: "Zones", Caption: "An object that first appears in a zone occupies it, but has not entered it.",
		Columns: []string{"Zone", "Entries", "Per hour", "Occupied", "Mean objects", "Most at once"}, Names: 1,
	}
	for _, zone := range t.names(false) {
		entries, err := t.count(ctx, "Enters", zone, client.CountOptions{})
		if err != nil {
			return err
		}
		stays, err := t.count(ctx, "Inside", zone, client.CountOptions{})
		if err != nil || len(entries) == 0 || len(stays) == 0 {
			return err
		}
		entered, inside := entries[0], stays[0]
		t.Counts[zone] = entered.Events
		table.Rows = append(table.Rows, []string{
			zone, whole(entered.Events), amount(entered.PerHour),
			percent(inside.Occupancy), amount(inside.MeanObjects), whole(inside.MaxObjects),
		})
	}
	return nil
}

func (t *tabulator) movements(ctx context.Context, table *Table) error {
	*table = Table{
		Title: "Movements", Columns: []string{"From", "To", "Tracks", "Per hour"}, Names: 2,
		Caption: "Each track counts once, by the first and the last that it meets of " + fault.List(t.Arms) + ".",
	}
	if len(t.Arms) < 2 {
		return nil
	}
	options := client.CountOptions{Selection: t.in, Zones: t.Arms, By: []string{"class"}}
	movements, err := t.db.CountMovements(ctx, t.dataset, options)
	if err != nil {
		return err
	}
	routes, totals := map[[2]string]map[string]int{}, map[string]int{}
	for _, m := range movements {
		route := [2]string{m.Origin, m.Destination}
		if routes[route] == nil {
			routes[route] = map[string]int{}
		}
		routes[route][m.Class] += m.Events
		totals[m.Class] += m.Events
	}
	var classes []string
	if len(totals) > 1 {
		classes = commonest(totals)[:min(len(totals), mostClasses)]
	}
	for _, class := range classes {
		table.Columns = append(table.Columns, cmp.Or(class, "no class"))
	}
	for _, route := range slices.SortedFunc(maps.Keys(routes), wholeRoutesFirst) {
		tracks := 0
		for _, n := range routes[route] {
			tracks += n
		}
		row := []string{cmp.Or(route[0], "(none)"), cmp.Or(route[1], "(none)"), whole(tracks), ""}
		if hours := movements[0].HoursObserved; hours != nil && *hours > 0 {
			row[3] = amount(new(float64(tracks) / *hours))
		}
		for _, class := range classes {
			row = append(row, whole(routes[route][class]))
		}
		table.Rows = append(table.Rows, row)
	}
	return nil
}

func wholeRoutesFirst(a, b [2]string) int {
	missing := func(route [2]string) int {
		return len(slices.DeleteFunc(route[:], func(z string) bool { return z != "" }))
	}
	return cmp.Or(missing(a)-missing(b), slices.Compare(a[:], b[:]))
}

func commonest(totals map[string]int) []string {
	return slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(totals[b]-totals[a], strings.Compare(a, b))
	})
}

func (t *tabulator) speeds(ctx context.Context, table *Table) error {
	table.Title = "Speeds"
	tracks, err := t.db.ListTracks(ctx, t.dataset, client.TrackOptions{Selection: t.in})
	if err != nil {
		return err
	}
	var all []float64
	byClass, totals := map[string][]float64{}, map[string]int{}
	for _, track := range tracks {
		if track.MeanSpeed != nil {
			all, byClass[track.Class] = append(all, *track.MeanSpeed), append(byClass[track.Class], *track.MeanSpeed)
			totals[track.Class]++
		}
	}
	if all == nil {
		return nil
	}
	var factor float64
	t.speedUnit, factor = usualUnit(tracks[0].SpeedUnit, gauge.Statistic(85).Of(all))
	table.Caption = "Of each track's mean speed, with its stops, in " + t.speedUnit + "."
	table.Columns = []string{"Class", "Tracks", "15th percentile", "Median", "85th percentile", "Fastest"}
	table.Names = 1
	for _, class := range commonest(totals) {
		row := []string{cmp.Or(class, "no class"), whole(totals[class])}
		for _, rank := range []gauge.Statistic{15, gauge.Median, 85, gauge.Max} {
			row = append(row, amount(new(factor*rank.Of(byClass[class]))))
		}
		table.Rows = append(table.Rows, row)
	}
	return nil
}

// usualUnit suits traffic, people on foot, or small animals, by a brisk speed of theirs.
func usualUnit(unit string, brisk float64) (usual string, factor float64) {
	switch {
	case unit == "m/s" && brisk > 2.5:
		return "km/h", 3.6
	case unit == "m/s" && brisk < 0.3:
		return "cm/s", 100
	}
	return unit, 1
}
