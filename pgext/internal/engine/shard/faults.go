package shard

import (
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/pgext/internal/pgcall"
)

func repair(dataset string) string {
	return fmt.Sprintf(hint.Either("SELECT * FROM equivocal.repair_shards(%s)", "equivocal shard repair %s"),
		hint.Name(dataset))
}

// Faults are the videos that shards hold otherwise than the coordinator says.
type Faults struct {
	Lost    []string `json:"lost"`    // in whole or part
	Newer   []string `json:"newer"`   // from a later import
	Unknown []string `json:"unknown"` // to the coordinator
}

// Faults compares each video with what its shard holds.
func (p *Placement) Faults() (Faults, error) {
	return pgcall.Value[Faults](p.call, `select coalesce(jsonb_object_agg(fault, videos), '{}') from (
		select fault, array_agg(video order by video collate "C") as videos
		from equivocal_internal.shard_faults($1) group by fault) kinds`, p.dataset)
}

func (p *Placement) lost(part part) error {
	return fault.New(fault.Incomplete, "shard %q has lost its part of dataset %q", part.shard, p.dataset).
		WithHint("restore the shard, or run: %s", repair(p.dataset))
}

func (p *Placement) incomplete(wrong part) error {
	faults, err := p.Faults()
	if err != nil {
		return err
	}
	var details []string
	describe := func(videos []string, fate string) {
		if videos != nil {
			details = append(details, fmt.Sprintf("videos %s: %s", fate, fault.List(videos)))
		}
	}
	describe(faults.Lost, "missing in whole or part")
	describe(faults.Newer, "from a later import")
	describe(faults.Unknown, "unknown to this server")
	failure := fault.New(fault.Incomplete,
		"shard %q does not hold what dataset %q should have there", wrong.shard, p.dataset).
		WithHint("if an import ended during this transaction, try again; if one was interrupted, run it again; "+
			"otherwise run: %s", repair(p.dataset))
	failure.Detail = strings.Join(details, "\n")
	return failure
}
