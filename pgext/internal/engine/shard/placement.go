// Package shard is a coordinator's side of a dataset that is on other servers:
// where its parts are, what they hold, and calls to them. See docs/shards.md.
package shard

import (
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
)

// Placement is the parts of one dataset.
type Placement struct {
	call    *pgcall.Call
	dataset string
	parts   []part
}

// part is one shard's share of a dataset.
type part struct{ name, shard string }

// Locate lists the parts of a dataset that is on shards.
func Locate(c *pgcall.Call, dataset string) (*Placement, error) {
	placement := &Placement{call: c, dataset: dataset}
	for row := range c.Query(`select part, shard, equivocal_internal.dataset_partition($1) is null,
			row_security_active('equivocal.segments'::regclass) or row_security_active('equivocal.videos'::regclass)
		from equivocal.placements where dataset = $1 order by remainder`, dataset) {
		var p part
		var moved, secured bool
		if err := row.Scan(&p.name, &p.shard, &moved, &secured); err != nil {
			return nil, err
		}
		switch {
		case moved:
			return nil, fault.New(fault.Moved, "dataset %q was moved while this transaction ran", dataset).
				WithHint("try again")
		case secured:
			return nil, fault.New(fault.Unsupported,
				"dataset %q is on shards, which cannot apply row security", dataset)
		}
		placement.parts = append(placement.parts, p)
	}
	if placement.parts == nil {
		return nil, fault.New(fault.Incomplete, "dataset %q is on shards, but equivocal.placements names none", dataset)
	}
	return placement, nil
}

// Call runs an operation on all of the parts at once, and returns their replies.
func (p *Placement) Call(operation string, request []byte) ([][]byte, error) {
	replies := make([][]byte, len(p.parts))
	operation += hint.Either("/sql", "/cli") // how the shard is to word its hints
	sql := p.onEachPart("equivocal.ask_part(part, " + sqlgen.Literal(operation) + ", $1)")
	for row := range p.call.Query(sql, string(request)) {
		var i int
		if err := row.Scan(&i); err != nil {
			return nil, err
		}
		if row.Values[1] == nil {
			return nil, p.lost(p.parts[i])
		}
		replies[i] = row.Values[1]
	}
	return replies, nil
}

// onEachPart is a statement that selects each part's number and some aggregates of its row in its shard's
// equivocal.parts. postgres_fdw sends the aggregates to the shards, and runs the branches at once.
func (p *Placement) onEachPart(aggregates string) string {
	branches := make([]string, len(p.parts))
	for i, part := range p.parts {
		branches[i] = fmt.Sprintf("select %d, %s from equivocal.%s where part = %s",
			i, aggregates, part.foreignTable(), sqlgen.Literal(part.name))
	}
	return strings.Join(branches, " union all ")
}

func (p part) foreignTable() string { return sqlgen.Identifier("shard_" + p.shard) }

// Claim makes an empty part for each that a shard has lost. It refuses another
// coordinator's parts, unless it is to take them over.
func (p *Placement) Claim(takeOver bool) error {
	here, err := pgcall.Value[string](p.call, "select equivocal_internal.this_database()")
	if err != nil {
		return err
	}
	for _, part := range p.parts {
		table := "equivocal_parts." + part.foreignTable()
		_, err := p.call.Exec("insert into "+table+" values ($1, $2, $3) on conflict do nothing",
			part.name, p.dataset, here)
		if err != nil {
			return err
		}
		if !takeOver {
			continue
		}
		if _, err := p.call.Exec("update "+table+" set coordinator = $2 where part = $1", part.name, here); err != nil {
			return err
		}
	}
	return CheckWriter(p.call, p.dataset)
}

// CheckWriter refuses a dataset whose parts this database may not change.
func CheckWriter(c *pgcall.Call, dataset string) error {
	_, err := c.Exec("select equivocal_internal.check_shard_writer($1)", dataset)
	return err
}
