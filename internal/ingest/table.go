package ingest

import (
	"maps"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// table is what is known while a Layout is worked out.
type table struct {
	source   *Source
	header   []string
	sample   [][]string
	meanings []meaning
	used     []bool
}

func newTable(source *Source, header []string, sample [][]string, columns Columns) (*table, error) {
	t := &table{source: source, sample: sample}
	var kept []string
	for _, name := range header {
		name = strings.Clone(strings.TrimSpace(name))
		meaning := columns.meaning(name)
		t.header, t.meanings = append(t.header, name), append(t.meanings, meaning)
		t.used = append(t.used, meaning.role == roleSkip || IsUnnamed(name))
		if meaning.role == roleSkip {
			name = ""
		}
		kept = append(kept, name)
	}
	if err := CheckHeader(kept); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(columns.Roles)) {
		if !slices.ContainsFunc(t.header, func(h string) bool { return strings.EqualFold(h, name) }) {
			return nil, fault.NotFound("column", name, t.header)
		}
	}
	return t, nil
}

// IsUnnamed is true of a column that is never read.
// A data frame writes its index under no name, and reads that back as "Unnamed: 0".
func IsUnnamed(name string) bool {
	return name == "" || name == "-" || strings.HasPrefix(strings.ToLower(name), "unnamed: ")
}

// CheckHeader refuses too many columns, and two of one name.
func CheckHeader(header []string) error {
	if len(header) > MaxKeys {
		return fault.New(fault.OverLimit, "the table has more than %d columns", MaxKeys)
	}
	seen := map[string]bool{}
	for _, name := range header {
		folded := strings.ToLower(name)
		if seen[folded] && !IsUnnamed(name) {
			return fault.New(fault.Duplicate, "two columns are named %q", name).WithHint("rename one")
		}
		seen[folded] = true
	}
	return nil
}

// candidates returns the unused columns of a role, best first.
func (t *table) candidates(role Role) []int {
	var columns []int
	for i, meaning := range t.meanings {
		if meaning.role == role && !t.used[i] {
			columns = append(columns, i)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return t.meanings[a].rank - t.meanings[b].rank })
	return columns
}

// take returns the best column for a role, or -1.
func (t *table) take(role Role) int {
	columns := t.candidates(role)
	if len(columns) == 0 {
		return -1
	}
	best := columns[0]
	if len(columns) > 1 && t.meanings[best].rank > 0 {
		t.source.Report().Assume("the %s is in column %q, not %q; %s chooses",
			role, t.header[best], t.header[columns[1]], hint.Columns(string(role)+"=NAME"))
	}
	t.used[best] = true
	return best
}

// takeClass prefers a column of names to one of numbers.
func (t *table) takeClass() int {
	columns := t.candidates(RoleClass)
	if len(columns) == 0 {
		return -1
	}
	best := columns[0]
	if t.meanings[best].rank > 0 && t.survey(best).numeric {
		// Ultralytics has the number under "class" and the word under "name".
		if name := slices.IndexFunc(t.header, func(name string) bool { return PlainName(name) == "name" }); name >= 0 && t.meanings[best].name == "class" {
			columns = append(columns, name)
		}
		if i := slices.IndexFunc(columns, func(column int) bool { return !t.used[column] && t.survey(column).worded }); i >= 0 {
			best = columns[i]
			t.source.Report().Assume("the class is in column %q; %s chooses", t.header[best], hint.Columns("class=NAME"))
		}
	}
	t.used[best] = true
	return best
}

// takeRest makes numbers of the other columns that hold measurements, and attributes of the rest.
func (t *table) takeRest(l *Layout) {
	for i, name := range t.header {
		if t.used[i] {
			continue
		}
		role, cells, folded := t.meanings[i].role, t.survey(i), worldName(strings.ToLower(name))
		if folded == tracks.Class || folded == tracks.Score { // another column won the role
			name, folded = name+"_column", folded+"_column"
		}
		restless := cells.distinct > restlessSample && t.changesWithEachBox(l, i)
		if restless && cells.worded && role != roleAttribute && role != roleNumber {
			t.source.Report().Assume("column %q is not kept, since it changes with every box; %s keeps it",
				name, hint.Columns("attribute=NAME"))
			continue
		}
		measured := restless || cells.fractional || cells.distinct > MaxValues && role != RoleID ||
			slices.Contains(coordinateRoles, role) || slices.Contains(understoodNumbers, folded)
		if role == roleNumber || role != roleAttribute && !cells.worded && measured {
			l.numbers = append(l.numbers, namedColumn{folded, i})
			t.source.Report().Assume("column %q is a number for each box, not an attribute; %s chooses",
				name, hint.Columns("attribute=NAME"))
		} else {
			l.attributes = append(l.attributes, namedColumn{name, i})
		}
	}
}

var understoodNumbers = []string{tracks.GroundX, tracks.GroundY, tracks.Heading, tracks.Length, tracks.Breadth, latitude, longitude}

// restlessSample is the fewest values, and pairs of boxes, that show a column to change with each box.
const restlessSample = 20

// changesWithEachBox is true of a column such as a file name or a time, which says nothing of the object.
func (t *table) changesWithEachBox(l *Layout, column int) bool {
	previous := map[[2]string]string{}
	pairs, changes := 0, 0
	for _, row := range t.sample {
		object, cell := [2]string{cellOf(row, l.video), cellOf(row, l.id)}, cellOf(row, column)
		if before, seen := previous[object]; seen && !isNoID(object[1]) {
			if pairs++; before != cell {
				changes++
			}
		}
		previous[object] = cell
	}
	return pairs >= restlessSample && 50*changes >= 49*pairs
}

type survey struct {
	numeric, worded bool // all cells with a value are numbers; some is not
	fractional      bool
	distinct        int
}

func (t *table) survey(column int) survey {
	var s survey
	values := map[string]bool{}
	for _, row := range t.sample {
		if column >= len(row) || isMissing(row[column]) {
			continue
		}
		values[row[column]] = true
		s.worded = s.worded || !IsNumber(row[column])
		s.fractional = s.fractional || strings.ContainsAny(WholeText(row[column]), ".,")
	}
	s.distinct = len(values)
	s.numeric = s.distinct > 0 && !s.worded
	return s
}

func (t *table) errMissing(what, example string) error {
	return fault.New(fault.BadValue, "no column of %s holds %s", fault.List(t.header), what).
		WithHint("say which with %s", hint.Columns(example))
}
