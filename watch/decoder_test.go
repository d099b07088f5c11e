package watch

import (
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pglogrepl"
)

// testDecoder reads a table of frame, id, note and a generated area, from a partition with the given columns.
// A star marks those of its replica identity.
func testDecoder(identity byte, streamed string) (*decoder, error) {
	d := newDecoder(&table{
		Definition: definition{
			Columns: []column{{Name: "frame"}, {Name: "id"}, {Name: "note"}, {Name: "area", Generated: true}},
			Leaves:  make([]leaf, 2),
		},
		key: []int{0, 1}, skipped: []bool{false, false, false, true},
	})
	described := &pglogrepl.RelationMessage{ReplicaIdentity: identity}
	for name := range strings.FieldsSeq(streamed) {
		c := &pglogrepl.RelationMessageColumn{Name: strings.TrimSuffix(name, "*")}
		if c.Name != name {
			c.Flags = 1
		}
		described.Columns = append(described.Columns, c)
	}
	return &d, d.apply(described)
}

// tuple makes a streamed row, in which ~ is a long value that is not sent again.
func tuple(cells ...string) *pglogrepl.TupleData {
	var data pglogrepl.TupleData
	for _, cell := range cells {
		value := &pglogrepl.TupleDataColumn{DataType: pglogrepl.TupleDataTypeText, Data: []byte(cell)}
		if cell == "~" {
			value = &pglogrepl.TupleDataColumn{DataType: pglogrepl.TupleDataTypeToast}
		}
		data.Columns = append(data.Columns, value)
	}
	return &data
}

func TestMessagesBecomeEdits(t *testing.T) {
	const keyed, full = "frame* id* note", "frame* id* note*"
	for name, c := range map[string]struct {
		streamed string
		message  pglogrepl.Message
		want     string
	}{
		"another order":      {"note id* frame*", &pglogrepl.InsertMessage{Tuple: tuple("n", "a", "1")}, "+1,a,n,"},
		"a generated column": {keyed + " area", &pglogrepl.InsertMessage{Tuple: tuple("1", "a", "n", "9")}, "+1,a,n,"},
		"a delete":           {keyed, &pglogrepl.DeleteMessage{OldTuple: tuple("1", "a", "")}, "-1,a,,"},
		"the same key":       {keyed, &pglogrepl.UpdateMessage{NewTuple: tuple("1", "a", "n")}, "-1,a,n,+1,a,n,"},
		"a long value": {
			full, &pglogrepl.UpdateMessage{OldTuple: tuple("1", "a", "n"), NewTuple: tuple("2", "a", "~")},
			"-1,a,n,+2,a,n,",
		},
		"a long value that is lost": {keyed, &pglogrepl.UpdateMessage{NewTuple: tuple("1", "a", "~")}, "copy"},
		"a key without the id":      {"frame* id note", &pglogrepl.DeleteMessage{OldTuple: tuple("1", "", "")}, "copy"},
		"one partition truncated":   {keyed, &pglogrepl.TruncateMessage{RelationIDs: []uint32{1}}, "copy"},
		"a new column":              {keyed + " color", &pglogrepl.BeginMessage{}, "copy"},
		"a dropped column":          {"frame* id*", &pglogrepl.BeginMessage{}, "copy"},
	} {
		identity := byte('d')
		if c.streamed == full {
			identity = 'f'
		}
		d, err := testDecoder(identity, c.streamed)
		if err == nil {
			err = d.apply(c.message)
		}
		got := ""
		for _, e := range d.pending.edits {
			got += map[bool]string{true: "+", false: "-"}[e.identity == nil] + spell(e.row)
		}
		if _, ok := errors.AsType[copyAgain](err); ok {
			got, err = "copy", nil
		}
		if got != c.want || err != nil {
			t.Errorf("%s: got %q, want %q; error %v", name, got, c.want, err)
		}
	}
}
