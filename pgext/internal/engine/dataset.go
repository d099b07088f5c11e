// Package engine implements the extension's SQL functions, in plain Go on package backend.
//
// A handler opens a dataset, which fixes the version that the call sees, and
// reads its segments through scan. See docs/architecture.md.
package engine

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
)

func init() { pgcall.Register("check_dataset", checkDataset) }

// dataTables are those whose changes renew a dataset's version (equivocal_internal.after_each_change).
// A role shares what the backend keeps only while it may read all of their rows.
var dataTables = []string{"segments", "videos", "facts", "zones", "calibrations", "defined_predicates"}

// dataset is one version of a dataset, as one call sees it.
type dataset struct {
	call    *pgcall.Call
	name    string
	version [16]byte
	// shared says that the call sees exactly what the version stands for, so
	// that it may use, and add to, what is kept under that version.
	shared bool

	filed [16]byte // datasets.version, to which version adds those of any parts
	parts []part   // on shards; nil for a dataset that is on this server
	// table, on a shard, is that of the part which this stands for.
	table string
	// segmentCount is how many a whole scan must find, or 0 where one transaction covers videos and segments.
	segmentCount int
}

var openStatement = sync.OnceValue(func() string {
	var shared []string
	for _, table := range dataTables {
		shared = append(shared, fmt.Sprintf(
			"has_table_privilege(%[1]s, 'select') and not row_security_active(%[1]s) and not equivocal_internal.is_being_changed(%[1]s)",
			"'equivocal."+table+"'::regclass"))
	}
	return "select version, sharded_as is not null, " + strings.Join(shared, " and ") + " from equivocal.datasets where dataset = $1"
})

// openDataset looks a dataset up, and checks that any shards hold all of it. After a write that changes its data, open it again.
func openDataset(c *pgcall.Call, name string) (*dataset, error) {
	d, sharded, err := lookUpDataset(c, name)
	if err == nil && sharded {
		return openOnShards(c, name)
	}
	return d, err
}

// lookUpDataset asks no shard. If the dataset is on shards, nothing may be kept under the version that it gives.
func lookUpDataset(c *pgcall.Call, name string) (d *dataset, sharded bool, err error) {
	d = &dataset{call: c, name: name}
	err = c.QueryRow(openStatement(), name).Scan(&d.filed, &sharded, &d.shared)
	if errors.Is(err, pgcall.ErrNoRows) {
		memory.forget(name)
		return nil, false, notFound(c, "dataset", name, "select dataset from equivocal.datasets order by 1")
	}
	d.version = d.filed
	return d, sharded, err
}

// rows is what follows FROM to give the dataset's segments, with its name as $1.
func (d *dataset) rows() string {
	if d.table != "" {
		return d.table + " where $1 is not null"
	}
	return "equivocal.segments where dataset = $1"
}

// The row locks of a dataset's writers. Only that for dropping makes new tasks and saved queries wait.
const (
	toChange = "for no key update"
	toDrop   = "for update"
)

// awaitTurn waits for a dataset's other writers. Whatever changes its data calls this before it writes any row,
// since the trigger that renews the version would take the same lock too late to avoid a deadlock.
func awaitTurn(c *pgcall.Call, name, lock string) error {
	const tries = 100
	for range tries {
		if locked, err := c.Exec("select from equivocal.datasets where dataset = $1 "+lock, name); err != nil || locked > 0 {
			return err
		}
		// It may have been dropped and made again meanwhile.
		if _, _, err := lookUpDataset(c, name); err != nil {
			return err
		}
	}
	return fault.New(fault.Denied, "row security does not let this role change dataset %q", name)
}

func checkDataset(c *pgcall.Call) error {
	var name string
	err := c.Args(&name)
	if err == nil {
		_, err = openDataset(c, name)
	}
	return err
}

// notFound reports an unknown name, with those that a statement lists.
func notFound(c *pgcall.Call, kind, name, sql string, args ...any) error {
	const mostCompared = 100_000
	var known []string
	if err := c.QueryRow(fmt.Sprintf("select array(%s limit %d)", sql, mostCompared), args...).Scan(&known); err != nil {
		return err
	}
	return fault.NotFound(kind, name, known)
}

// checkVideos refuses the name of a video that the dataset does not have.
func (d *dataset) checkVideos(names []string) error { return d.checkNames("video", names) }

// checkSegments refuses the name of a segment that the dataset does not have.
func (d *dataset) checkSegments(names []string) error { return d.checkNames("segment", names) }

func (d *dataset) checkNames(kind string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	existing := fmt.Sprintf("select %[1]s from equivocal.%[1]ss where dataset = $1", kind)
	var missing string
	err := d.call.QueryRow(
		fmt.Sprintf("select name from unnest($2) name where name not in (%s and %s = any ($2)) limit 1", existing, kind),
		d.name, names).Scan(&missing)
	switch {
	case errors.Is(err, pgcall.ErrNoRows):
		return nil
	case err != nil:
		return err
	}
	return notFound(d.call, kind, missing, existing+" order by video, first_frame", d.name)
}
