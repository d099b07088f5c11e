package watch

import (
	"slices"

	"github.com/jackc/pglogrepl"
)

// decoder turns the messages of the pgoutput plugin into deliveries.
type decoder struct {
	table     *table
	relations map[uint32]relation
	pending   delivery
	inCommit  bool
	xid       uint32
	cells     [][]byte
}

// relation is how the stream lays out the rows of the table, or of one of its partitions.
type relation struct {
	columns  []int  // for each that the stream has, the table's own, or -1 if it is skipped
	identity []bool // by the table's column
	full     bool
}

func newDecoder(t *table) decoder {
	return decoder{table: t, relations: map[uint32]relation{}, cells: make([][]byte, len(t.Definition.Columns))}
}

// decode takes one message of the replication protocol, and returns a delivery if that completes one.
func (d *decoder) decode(data []byte) (next delivery, ready bool, err error) {
	switch data[0] {
	case pglogrepl.PrimaryKeepaliveMessageByteID:
		keepalive, err := pglogrepl.ParsePrimaryKeepaliveMessage(data[1:])
		return delivery{reached: keepalive.ServerWALEnd}, err == nil && !d.inCommit && keepalive.ServerWALEnd != 0, err
	case pglogrepl.XLogDataByteID:
		logged, err := pglogrepl.ParseXLogData(data[1:])
		if err != nil {
			return next, false, err
		}
		message, err := pglogrepl.Parse(logged.WALData)
		if err == nil {
			err = d.apply(message)
		}
		if err != nil {
			return next, false, err
		}
	}
	if ready = d.pending.reached != 0 || d.pending.truncates || len(d.pending.edits) >= editsPerDelivery; ready {
		next, d.pending = d.pending, delivery{}
		next.xid = d.xid
	}
	return next, ready, nil
}

func (d *decoder) apply(message pglogrepl.Message) error {
	switch m := message.(type) {
	case *pglogrepl.BeginMessage:
		d.inCommit, d.xid = true, m.Xid
	case *pglogrepl.CommitMessage:
		d.inCommit, d.pending.reached = false, m.TransactionEndLSN
	case *pglogrepl.RelationMessage:
		return d.describe(m)
	case *pglogrepl.InsertMessage:
		return d.add(d.relations[m.RelationID], m.Tuple, nil)
	case *pglogrepl.DeleteMessage:
		return d.remove(d.relations[m.RelationID], m.OldTuple)
	case *pglogrepl.UpdateMessage:
		r, old := d.relations[m.RelationID], m.OldTuple
		if old == nil { // the key is as it was
			old = m.NewTuple
		}
		if err := d.remove(r, old); err != nil {
			return err
		}
		return d.add(r, m.NewTuple, old)
	case *pglogrepl.TruncateMessage:
		if len(m.RelationIDs) < len(d.table.Definition.Leaves) {
			return copyAgain("a partition was truncated")
		}
		d.pending.truncates = true
	}
	return nil
}

func (d *decoder) describe(m *pglogrepl.RelationMessage) error {
	// Such as a partition that came and went while the watch was stopped.
	if !slices.ContainsFunc(d.table.Definition.Leaves, func(l leaf) bool { return l.OID == m.RelationID }) {
		return definitionChanged
	}
	own := d.table.Definition.Columns
	r := relation{identity: make([]bool, len(own)), full: m.ReplicaIdentity == 'f'}
	for _, streamed := range m.Columns {
		at := slices.IndexFunc(own, func(c column) bool {
			return c.Name == streamed.Name && c.Type == streamed.DataType && c.Modifier == streamed.TypeModifier
		})
		if at < 0 {
			return definitionChanged
		}
		if d.table.skipped[at] {
			at = -1
		} else {
			r.identity[at] = streamed.Flags&1 != 0
		}
		r.columns = append(r.columns, at)
	}
	for at := range own {
		if !d.table.skipped[at] && !slices.Contains(r.columns, at) {
			return definitionChanged
		}
	}
	d.relations[m.RelationID] = r
	return nil
}

func (d *decoder) remove(r relation, old *pglogrepl.TupleData) error {
	if slices.ContainsFunc(d.table.key, func(at int) bool { return !r.identity[at] }) {
		return definitionChanged
	}
	for i, at := range r.columns {
		if at >= 0 {
			d.cells[at] = old.Columns[i].Data
		}
	}
	d.pending.edits = append(d.pending.edits, edit{rowOf(d.cells), r.identity})
	return nil
}

func (d *decoder) add(r relation, values, old *pglogrepl.TupleData) error {
	for i, at := range r.columns {
		if at < 0 {
			continue
		}
		value := values.Columns[i]
		if value.DataType == pglogrepl.TupleDataTypeToast { // stored out of line, and not sent again
			if !r.full {
				return copyAgain("an update left out a long value; REPLICA IDENTITY FULL would send it")
			}
			value = old.Columns[i]
		}
		d.cells[at] = value.Data
	}
	d.pending.edits = append(d.pending.edits, edit{row: rowOf(d.cells)})
	return nil
}
