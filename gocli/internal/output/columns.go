package output

import "slices"

// Columns builds a table that has a row for each of some items, a column at a time.
type Columns[Item any] struct {
	*Table
	Items []Item
}

// TableOf starts a table without columns.
func TableOf[Item any](items []Item) Columns[Item] {
	return Columns[Item]{&Table{rows: len(items)}, items}
}

// Column adds one, whose cells several threads may ask for.
// A name that is taken, as users' own may be, gets an underscore: JSON would lose one of the two.
func (t Columns[Item]) Column(name string, cell func(*Item) Cell) {
	for slices.Contains(t.names, name) {
		name += "_"
	}
	t.Insert(len(t.names), name, func(row int) Cell { return cell(&t.Items[row]) })
}

// IfAny adds a column unless it would be NULL in every row.
func (t Columns[Item]) IfAny(name string, cell func(*Item) Cell) {
	for i := range t.Items {
		if cell(&t.Items[i]).kind != kindNull {
			t.Column(name, cell)
			return
		}
	}
}

// Number adds a column of numbers that may be unknown.
func (t Columns[Item]) Number(name string, decimals int, value func(*Item) *float64) {
	t.Column(name, func(item *Item) Cell { return OptionalFloat(value(item), decimals) })
}
