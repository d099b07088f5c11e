package ingest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// restlessSample is the fewest values, and pairs of boxes, that show a column to change with each box.
const restlessSample = 20

// survey is what some cells say of their column.
type survey struct {
	worded, fractional bool            // some cell is
	values             map[string]bool // the first few hundred
	previous           map[[2]string]string
	pairs, changes     int // of one object's boxes, one after the other
}

func newSurvey() *survey {
	return &survey{values: map[string]bool{}, previous: map[[2]string]string{}}
}

// note takes in a cell, and reports whether it has a value that may be new.
func (s *survey) note(cell string) bool {
	if cell == "" || s.values[cell] || isMissing(cell) {
		return false
	}
	if len(s.values) <= MaxValues {
		s.values[strings.Clone(cell)] = true
	}
	s.worded = s.worded || !IsNumber(cell)
	s.fractional = s.fractional || isFractional(cell)
	return true
}

func isFractional(cell string) bool { return strings.ContainsAny(WholeText(cell), ".,") }

// follow compares a cell with the object's last, from its first value on.
func (s *survey) follow(video, id, cell string) {
	before, seen := s.previous[[2]string{video, id}]
	if isNoID(id) || !seen && (isMissing(cell) || len(s.previous) >= SampleRows) {
		return
	}
	if seen {
		s.pairs++
		if before != cell {
			s.changes++
		}
	}
	s.previous[[2]string{strings.Clone(video), strings.Clone(id)}] = strings.Clone(cell)
}

func (s *survey) numeric() bool { return len(s.values) > 0 && !s.worded }

// onlyWords tells a column of text from one of numbers with a bad cell, which is then refused by its line.
func (s *survey) onlyWords() bool {
	for value := range s.values {
		if IsNumber(value) {
			return false
		}
	}
	return s.worded
}

// disguisedNumber returns a value such as (6.7) or 12%, if only such values keep the column from being numbers.
func (s *survey) disguisedNumber() (example string) {
	for value := range s.values {
		if IsNumber(value) {
			continue
		}
		if bare := strings.Trim(value, "() %$€£°"); !IsNumber(bare) && !IsGrouped(bare) {
			return ""
		}
		example = min(cmp.Or(example, value), value)
	}
	return example
}

// restless is true of a column such as a file name or a time, which says nothing of the object.
func (s *survey) restless() bool {
	return len(s.values) > restlessSample && s.pairs >= restlessSample && 50*s.changes >= 49*s.pairs
}

func (t *table) survey(column int) *survey {
	s := newSurvey()
	for _, row := range t.sample {
		s.note(cellOf(row, column))
	}
	return s
}

// openColumn is an attribute that had no word in the sample: only whole numbers, or nothing.
// The rest of its source may yet show it to be a number for each box.
type openColumn struct {
	*survey
	name    string
	decimal Decimal
	err     error // of the first cell that is no number with that decimal mark
}

// surveyOpenColumns takes in a row that has been read into a box.
func (l *Layout) surveyOpenColumns(w *Writer, box *Box, cells []string) {
	if w.row.surveyed != l {
		w.row.surveyed = l
		for _, column := range l.open {
			w.row.open = append(w.row.open, &openColumn{survey: newSurvey(), name: column.name, decimal: l.decimal})
		}
	}
	for i, c := range w.row.open[len(w.row.open)-len(l.open):] {
		if c.worded {
			continue
		}
		cell := cells[l.open[i].column]
		if c.note(cell) && c.err == nil {
			if _, err := c.decimal.Float(cell, c.name); err != nil {
				c.err = w.source.At(box.Line, err)
			}
		}
		if len(c.values) > restlessSample && c.pairs < SampleRows {
			c.follow(box.Video, box.Object, cell)
		}
	}
}

// mergeOpenColumns adds what one writer has seen.
func (s *Source) mergeOpenColumns(columns []*openColumn) {
	for _, c := range columns {
		at := slices.IndexFunc(s.open, func(sum *openColumn) bool { return sum.name == c.name })
		if at < 0 {
			s.open = append(s.open, c)
			continue
		}
		sum := s.open[at]
		if len(sum.values) <= MaxValues {
			maps.Copy(sum.values, c.values)
		}
		sum.worded, sum.fractional = sum.worded || c.worded, sum.fractional || c.fractional
		sum.err = cmp.Or(sum.err, c.err)
		sum.pairs, sum.changes = sum.pairs+c.pairs, sum.changes+c.changes
	}
}

// settleOpenColumns decides, once all rows are in, which attributes become numbers.
func (s *Source) settleOpenColumns() error {
	s.lateNumbers = map[string]Decimal{}
	for _, c := range s.open {
		// Many values that each stay with an object, as the ids of groups do, still make an attribute.
		varied := len(c.values) > MaxValues && 10*c.changes > c.pairs
		if c.worded || !c.fractional && !varied && !c.restless() && !s.numbered[c.name] {
			continue
		}
		if c.err != nil {
			return c.err
		}
		s.lateNumbers[c.name] = c.decimal
		s.assumeNumber(c.name)
	}
	s.open = nil
	return nil
}

// lateNumber reads an attribute as a number, if its column turned out to be one.
func (s *Source) lateNumber(key, text string) (Number, bool) {
	decimal, isNumber := s.lateNumbers[key]
	if !isNumber {
		return Number{}, false
	}
	value, _ := decimal.Optional(text, key) // the survey has read it
	if math.IsInf(value, 0) {
		value = math.NaN()
	}
	return Number{strings.ToLower(key), value}, true
}
