package pgcall

// Recording is a copy of the rows that a call returns, which a later call can replay.
type Recording struct {
	Rows     []byte
	Overflow bool // there were too many, so Rows is empty
	limit    int
}

// Record copies the rows returned from now on, up to so many bytes.
func (c *Call) Record(limit int) *Recording {
	c.recording = &Recording{Rows: []byte{}, limit: limit}
	return c.recording
}

// Replay returns recorded rows. They must come from a call with the same ResultTypes.
func (c *Call) Replay(rows []byte) { c.rows = append(c.rows, rows...) }

// ResultTypes gives the OID of each column of the function's result.
func (c *Call) ResultTypes() []uint32 { return c.resultTypes }

func (r *Recording) add(row []byte) {
	switch {
	case r == nil || r.Overflow:
	case len(r.Rows)+len(row) > r.limit:
		r.Rows, r.Overflow = nil, true
	default:
		r.Rows = append(r.Rows, row...)
	}
}
