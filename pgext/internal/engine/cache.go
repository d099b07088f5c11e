package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"

	"equivocal/pgext/internal/pgcall"
)

// Bounds on the result cache. Each writer applies them to the rows that it may delete.
const (
	largestAnswer = 8 << 20
	cachedBytes   = 64 << 20
	cachedAnswers = 1000
)

// build is a checksum of the library's sources, which the Makefile sets.
var build string

// digest is a question's key. The table outlasts the library, and another build may answer otherwise.
func (d *dataset) digest(question string) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendln(nil, build, d.version, question))
}

// cached returns the rows stored for a question, or else lets answer return them and stores those.
// The question must hold everything but the data on which the rows depend.
//
// The cache only saves time, so its statements are attempts whose failures are ignored.
func (d *dataset) cached(question string, answer func() error) error {
	c := d.call
	digest := d.digest(fmt.Sprint(c.ResultTypes(), question))
	if rows, ok := d.cachedAnswer(digest); ok {
		c.Replay(rows)
		return nil
	}
	if !d.usesCache() || c.ReadOnly {
		return answer()
	}
	recording := c.Record(largestAnswer)
	if err := answer(); err != nil || recording.Overflow {
		return err
	}
	d.cacheAnswer(digest, recording.Rows)
	return nil
}

// remembered returns a value that takes a pass over the dataset to work out: from this backend's
// memory, or else from the result cache, so that a new session need not make the pass either.
// An empty slice or map may come back as nil.
func remembered[T any](d *dataset, what string, work func() (T, error)) (value T, err error) {
	if value, ok := kept[T](d, what); ok {
		return value, nil
	}
	digest := d.digest(what)
	document, ok := d.cachedAnswer(digest)
	if !ok || gob.NewDecoder(bytes.NewReader(document)).Decode(&value) != nil {
		if value, err = work(); err != nil {
			return value, err
		}
		var encoded bytes.Buffer
		if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
			return value, err
		}
		if document = encoded.Bytes(); d.usesCache() && !d.call.ReadOnly && len(document) <= largestAnswer {
			d.cacheAnswer(digest, document)
		}
	}
	const bytesPerByte = 4 // of short strings in memory
	keep(d, what, value, bytesPerByte*int64(len(document)))
	return value, nil
}

// A standby has no unlogged rows, and a serializable transaction could fail over what another one cached.
func (d *dataset) usesCache() bool {
	return d.call.Cache && d.shared && !d.call.Standby && !d.call.Serializable
}

func (d *dataset) cachedAnswer(digest [sha256.Size]byte) (answer []byte, ok bool) {
	if !d.usesCache() {
		return nil, false
	}
	row := d.call.RunRow(pgcall.Attempt, `select answer from equivocal.cached_results
		where version = $1 and question = $2 and role = current_user limit 1`, d.filed, digest[:])
	if row.Scan() != nil {
		return nil, false
	}
	return row.Values[0], true
}

func (d *dataset) cacheAnswer(digest [sha256.Size]byte, answer []byte) {
	_ = d.call.RunRow(pgcall.Attempt|pgcall.Write, `with trimmed as (`+trimStatement+`)
		insert into equivocal.cached_results (version, question, answer) values ($3, $4, $5)`,
		cachedBytes-len(answer), cachedAnswers-1, d.filed, digest[:], answer)
}

// trimCache deletes the answers about versions that are gone.
func trimCache(c *pgcall.Call) {
	_ = c.RunRow(pgcall.Attempt|pgcall.Write, trimStatement, cachedBytes, cachedAnswers)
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
