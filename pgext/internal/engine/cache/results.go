package cache

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"

	"equivocal/pgext/internal/pgcall"
)

// Bounds on the table cached_results. Each writer applies them to the rows that it may delete.
// The table only saves time, so its statements are attempts whose failures are ignored.
const (
	maxResultBytes = 8 << 20
	maxTableBytes  = 64 << 20
	maxResults     = 1000
)

// build is a checksum of the library's sources, which the Makefile sets.
var build string

// ResultKey is everything but the data on which a call's rows depend.
type ResultKey struct {
	Function string
	Options  string
	Bound    string
	Videos   []string
}

// ReturnRows returns the rows that are stored under a key, or else lets produce return them and stores those.
func (c *Cache) ReturnRows(result ResultKey, produce func() error) error {
	if !c.readsTable() {
		return produce()
	}
	key := fmt.Sprintf("%v %#v", c.Call.ResultTypes(), result)
	if rows, ok := c.read(key); ok {
		c.Call.Replay(rows)
		return nil
	}
	if c.Call.ReadOnly {
		return produce()
	}
	rows, whole, err := c.Call.Record(maxResultBytes, produce)
	if whole {
		c.write(key, rows)
	}
	return err
}

// Trim deletes the results of versions that are gone.
func Trim(c *pgcall.Call) {
	_ = c.RunRow(pgcall.Attempt|pgcall.Write, trimStatement, maxTableBytes, maxResults)
}

// A standby has no unlogged rows, and a serializable transaction could fail over what another one cached.
func (c *Cache) readsTable() bool {
	return c.Enabled && c.Call.Cache && !c.Call.Standby && !c.Call.Serializable
}

// digest covers the build, since the table outlasts the library and another may answer otherwise.
func (c *Cache) digest(key string) []byte {
	sum := sha256.Sum256(fmt.Appendln(nil, build, c.Version, key))
	return sum[:]
}

func (c *Cache) read(key string) (result []byte, ok bool) {
	if !c.readsTable() {
		return nil, false
	}
	row := c.Call.RunRow(pgcall.Attempt, `select answer from equivocal.cached_results
		where version = $1 and key = $2 and role = current_user limit 1`, c.RowVersion, c.digest(key))
	if row.Err() != nil {
		return nil, false
	}
	answer := row.Values[0]
	result = answer[:max(0, len(answer)-sha256.Size)]
	return result, hmac.Equal(answer[len(result):], c.signature(key, result))
}

// signature follows the rows of an answer. The server trusts how those are laid out, and any reader may write the table.
func (c *Cache) signature(key string, rows []byte) []byte {
	if len(rows) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, c.Call.Secret[:])
	mac.Write(c.digest(key))
	mac.Write(rows)
	return mac.Sum(nil)
}

func (c *Cache) write(key string, result []byte) {
	if !c.readsTable() || c.Call.ReadOnly || len(result) > maxResultBytes {
		return
	}
	result = append(result, c.signature(key, result)...)
	_ = c.Call.RunRow(pgcall.Attempt|pgcall.Write, `with trimmed as (`+trimStatement+`)
		insert into equivocal.cached_results (version, key, answer) values ($3, $4, $5)`,
		maxTableBytes-len(result), maxResults-1, c.RowVersion, c.digest(key), result)
}

// trimStatement keeps the newest results of current versions, within $1 bytes and $2 rows.
const trimStatement = `
	delete from equivocal.cached_results where ctid = any (array(
		select ctid from equivocal.cached_results where ctid not in (
			select ctid from (
				select ctid, sum(octet_length(answer)) over newest as bytes, row_number() over newest as rank
				from equivocal.cached_results where version in (select version from equivocal.datasets)
				window newest as (order by stored_at desc)) current
			where bytes <= $1 and rank <= $2)
		for update skip locked))`
