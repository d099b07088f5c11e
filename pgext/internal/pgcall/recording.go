package pgcall

import (
	"bytes"
	"slices"
)

// recording is a copy of the batches of rows that a call has sent.
type recording struct {
	batches [][]byte
	room    int
}

// Record calls produce, and gives the rows that it returned unless they take more than so many bytes.
// No row may have been returned before.
func (c *Call) Record(limit int, produce func() error) (rows []byte, whole bool, err error) {
	r := &recording{room: limit}
	c.recording = r
	err = produce()
	c.recording = nil
	if last := c.rows[1:]; err == nil && len(last) <= r.room {
		return slices.Concat(append(r.batches, last)...), true, nil
	}
	return nil, false, err
}

// Replay returns recorded rows. They must come from a call with the same ResultTypes.
func (c *Call) Replay(rows []byte) { c.rows = append(c.rows, rows...) }

// ResultTypes gives the OID of each column of the function's result.
func (c *Call) ResultTypes() []uint32 { return c.resultTypes }

func (r *recording) add(batch []byte) {
	if r == nil {
		return
	}
	if r.room -= len(batch); r.room < 0 {
		r.batches = nil
	} else {
		r.batches = append(r.batches, bytes.Clone(batch))
	}
}
