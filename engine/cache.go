package engine

import (
	"crypto/sha256"
	"fmt"

	"equivocal/backend"
)

// Bounds on the result cache. Each writer applies them to the rows that it may delete.
const (
	largestAnswer = 8 << 20
	cachedBytes   = 64 << 20
	cachedAnswers = 1000
)

// cached returns the rows stored for a question, or else lets answer return them and stores those.
// The question must hold everything but the data on which the rows depend.
//
// The cache only saves time, so its statements are attempts whose failures are ignored.
func (d *dataset) cached(question string, answer func() error) error {
	c := d.call
	// A standby has no unlogged rows, and a serializable transaction could fail over what another one cached.
	if !c.Cache || !d.shared || c.Standby || c.Serializable {
		return answer()
	}
	digest := sha256.Sum256(fmt.Append(nil, c.ResultTypes(), question))
	row := c.RunRow(backend.Attempt, `select answer from equivocal.cached_results
		where version = $1 and question = $2 and role = current_user limit 1`, d.version, digest[:])
	if row.Scan() == nil {
		c.Replay(row.Values[0])
		return nil
	}
	if c.ReadOnly {
		return answer()
	}
	recording := c.Record(largestAnswer)
	if err := answer(); err != nil || recording.Overflow {
		return err
	}
	_ = c.RunRow(backend.Attempt|backend.Write, `with trimmed as (`+trimStatement+`)
		insert into equivocal.cached_results (version, question, answer) values ($3, $4, $5)`,
		cachedBytes-len(recording.Rows), cachedAnswers-1, d.version, digest[:], recording.Rows)
	return nil
}

// trimCache deletes the answers about versions that are gone.
func trimCache(c *backend.Call) {
	_ = c.RunRow(backend.Attempt|backend.Write, trimStatement, cachedBytes, cachedAnswers)
}

// trimStatement keeps the newest answers about current versions, within $1 bytes and $2 rows.
const trimStatement = `
	delete from equivocal.cached_results where ctid = any (array(
		select ctid from equivocal.cached_results where ctid not in (
			select ctid from (
				select ctid, sum(octet_length(answer)) over newest as bytes, row_number() over newest as rank
				from equivocal.cached_results where version in (select version from equivocal.datasets)
				window newest as (order by stored_at desc)) current
			where bytes <= $1 and rank <= $2)
		for update skip locked))`
