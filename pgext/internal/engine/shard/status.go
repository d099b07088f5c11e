package shard

import (
	"crypto/sha256"
	"fmt"

	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/pgcall"
)

// commitLock takes ($2) or releases a share of the lock that equivocal_internal.commit_with_shards waits for.
const commitLock = `select equivocal_internal.share_lock(
	'equivocal.placements'::regclass::oid::integer, hashtext($1), $2)`

// PauseCommits runs read with a new snapshot, and no change to the dataset committing meanwhile.
// What it sees of the coordinator and of the shards therefore agrees.
func PauseCommits(c *pgcall.Call, dataset string, read func() error) error {
	// Naming segments checks the right to read it, and keeps its partitions as they are until the transaction ends.
	const naming = " where not exists (select scene, boxes from equivocal.segments where false)"
	if err := c.RunRow(pgcall.Renew, commitLock+naming, dataset, true).Err(); err != nil {
		return err
	}
	if err := read(); err != nil {
		return err
	}
	return c.QueryRow(commitLock, dataset, false).Err()
}

// Status is what each part holds.
type Status struct {
	placement *Placement
	versions  []*cache.Version // nil for a part that this transaction is changing
	contents  []contents
}

// contents sums up the segments of a part.
type contents struct {
	Segments int
	Checksum string
}

// Status asks each shard what it holds.
func (p *Placement) Status() (*Status, error) {
	s := &Status{p, make([]*cache.Version, len(p.parts)), make([]contents, len(p.parts))}
	for row := range p.call.Query(p.onEachPart("array_agg(version), min(segments), min(checksum)::text")) {
		var (
			i        int
			versions []*cache.Version
			segments *int
			checksum *string
		)
		if err := row.Scan(&i, &versions, &segments, &checksum); err != nil {
			return nil, err
		}
		if segments == nil {
			return nil, p.lost(p.parts[i])
		}
		s.versions[i], s.contents[i] = versions[0], contents{*segments, *checksum}
	}
	return s, nil
}

// Segments counts those of all the parts.
func (s *Status) Segments() (total int) {
	for _, held := range s.contents {
		total += held.Segments
	}
	return total
}

// AddVersions makes a cache's version cover the parts too.
func (s *Status) AddVersions(c *cache.Cache) {
	for _, version := range s.versions {
		sum := sha256.Sum256(fmt.Append(nil, c.Version, pgcall.OrZero(version)))
		c.Version, c.Enabled = cache.Version(sum[:]), c.Enabled && version != nil
	}
}

const expectedKey cache.Key[map[string]contents] = "expected contents of shards"

// Check refuses unless the shards hold just what the table videos says.
func (s *Status) Check(c *cache.Cache) error {
	expected, err := expectedKey.LoadShared(c, s.placement.expected)
	if err != nil {
		return err
	}
	for i, part := range s.placement.parts {
		if s.contents[i] != expected[part.shard] {
			return s.placement.incomplete(part)
		}
	}
	return nil
}

// expected is what each shard should hold. It refuses a shard with another version of the extension.
func (p *Placement) expected() (map[string]contents, error) {
	expected := map[string]contents{}
	for _, part := range p.parts {
		// An update renews a part's version, so this too is asked again whenever it may have changed.
		err := p.call.QueryRow("select equivocal_internal.check_shard_version($1, $2)", part.shard, part.name).Err()
		if err != nil {
			return nil, err
		}
		expected[part.shard] = contents{0, "0"}
	}
	for row := range p.call.Query(`
		select shard, sum(segments), sum(segments * equivocal_internal.segment_checksum(video, imported_at))::text
		from equivocal.video_shards($1) group by shard`, p.dataset) {
		var shard string
		var due contents
		if err := row.Scan(&shard, &due.Segments, &due.Checksum); err != nil {
			return nil, err
		}
		expected[shard] = due
	}
	return expected, nil
}
