package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/jackc/pgx/v5"

	"equivocal/fault"
	"equivocal/internal/store"
	"equivocal/internal/store/pgxtx"
)

// RestoreOptions say how much of an export to trust and to keep.
type RestoreOptions struct {
	// RunSQL defines the export's user-defined predicates, whose SQL then runs with the caller's rights.
	RunSQL bool
	// DryRun does everything and then rolls it back.
	DryRun   bool
	Progress func(ImportSummary)
}

// Restored counts what Restore stored.
type Restored struct {
	ImportSummary
	Rows map[string]int // by table, such as labels
	// LeftOut lists the user-defined predicates, as "name: SQL", that were not defined for want of RunSQL.
	LeftOut []string
}

// Restore makes a new dataset from what Export wrote. It is all or nothing.
func (c *Client) Restore(ctx context.Context, dataset string, export io.Reader, options RestoreOptions) (Restored, error) {
	tx, err := c.pool.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted})
	if err != nil {
		return Restored{}, Explain(ctx, err)
	}
	defer tx.Rollback(ctx)
	r := &restorer{ctx: ctx, tx: tx, dataset: dataset, options: options, in: json.NewDecoder(export), Restored: Restored{Rows: map[string]int{}}}
	if err = r.run(); err == nil && !options.DryRun {
		err = tx.Commit(ctx)
	}
	if err != nil {
		return Restored{}, Explain(ctx, err)
	}
	return r.Restored, nil
}

type restorer struct {
	Restored
	ctx     context.Context
	tx      pgx.Tx
	dataset string
	options RestoreOptions
	in      *json.Decoder
	entry   entry
	line    int
}

func (r *restorer) next() error {
	r.entry = entry{}
	r.line++
	if err := r.in.Decode(&r.entry); err != nil {
		return fault.New(fault.Malformed, "the export is damaged or cut short at line %d: %v", r.line, err)
	}
	return nil
}

func (r *restorer) run() error {
	if err := r.next(); err != nil {
		return err
	}
	if r.entry.Version < 1 || r.entry.Version > exportVersion {
		return fault.New(fault.Unsupported, "the export is of version %d, and this program reads versions 1 to %d",
			r.entry.Version, exportVersion)
	}
	if err := r.restoreVideos(); err != nil {
		return err
	}
	for !r.entry.End {
		restore := r.restoreRows
		if r.entry.Predicates != nil {
			restore = r.restorePredicates
		}
		if err := restore(); err != nil {
			return err
		}
		if err := r.next(); err != nil {
			return err
		}
	}
	const fillIn = "select equivocal_internal.record_frame_sizes($1), equivocal_internal.place_labels($1)"
	if _, err := r.tx.Exec(r.ctx, fillIn, r.dataset); err != nil {
		return err
	}
	if _, err := r.in.Token(); err != io.EOF { // which also has a gzip reader check its sum
		return fault.New(fault.Malformed, "the export is damaged, or something follows its end")
	}
	return nil
}

func (r *restorer) restoreVideos() error {
	var created bool
	err := r.tx.QueryRow(r.ctx, `with added as (insert into equivocal.datasets (dataset) values ($1) on conflict do nothing returning 1)
		select exists (select from added)`, r.dataset).Scan(&created)
	if err != nil {
		return err
	}
	if !created {
		return fault.New(fault.Duplicate, "dataset %q exists, and an export makes a new one", r.dataset).WithHint("choose another name, or drop it first")
	}
	options := store.Options{Segment: r.entry.SegmentLength, Progress: r.options.Progress}
	importer, err := store.Begin(r.ctx, pgxtx.New(r.ctx, r.tx, Explain), r.dataset, options, runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	defer importer.Close()
	for err = r.next(); err == nil && r.entry.Video != nil; err = r.next() {
		rule, err := r.entry.Video.row().Rule()
		if err == nil {
			err = importer.Add(r.entry.tracks(), rule)
		}
		if err != nil {
			return err
		}
	}
	if err == nil {
		r.ImportSummary, err = importer.Finish()
	}
	return err
}

func (r *restorer) restoreRows() error {
	table := r.entry.Table
	if !slices.Contains(exportedTables, table) {
		return fault.New(fault.Malformed, "line %d of the export holds nothing that a dataset has", r.line)
	}
	// Identity columns are left to count on, in the order of the rows.
	var columns string
	err := r.tx.QueryRow(r.ctx, `select string_agg(quote_ident(attname), ', ' order by attnum) from pg_catalog.pg_attribute
		where attrelid = $1::text::regclass and attnum > 0 and not attisdropped and attidentity = '' and attgenerated = '' and attname <> 'dataset'`,
		"equivocal."+table).Scan(&columns)
	if err != nil {
		return err
	}
	done, err := r.tx.Exec(r.ctx, fmt.Sprintf(`insert into equivocal.%[1]s (dataset, %[2]s)
		select $1, %[2]s from jsonb_populate_recordset(null::equivocal.%[1]s, $2) with ordinality order by ordinality`, table, columns),
		r.dataset, r.entry.Rows)
	r.Rows[table] += int(done.RowsAffected())
	return err
}

func (r *restorer) restorePredicates() error {
	for _, p := range r.entry.Predicates {
		if !r.options.RunSQL {
			r.LeftOut = append(r.LeftOut, p.Name+": "+p.Definition)
			continue
		}
		if _, err := r.tx.Exec(r.ctx, "select equivocal.define_predicate($1, $2, $3, any_keys => true)", r.dataset, p.Name, p.Definition); err != nil {
			return err
		}
		r.Rows["defined_predicates"]++
	}
	return nil
}
