package watch

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// PostgreSQL refuses updates and deletes on a published table whose replica identity it cannot publish. So a watch
// publishes only a table that inspect accepts, and mends or withdraws its publication when that no longer holds.

// Versions of PostgreSQL, as server_version_num gives them.
const (
	hasTransactionTimeout = 170000
	publishesGenerated    = 180000 // and requires it of the generated columns in a replica identity
)

const withGenerated = "(publish_generated_columns = stored)"

func (s *session) publish(ctx context.Context) error {
	statement := "create publication " + s.slot + " for table " + s.source
	if s.serverVersion >= publishesGenerated {
		statement += " with " + withGenerated
	}
	_, err := s.conn.Exec(ctx, statement)
	return err
}

// publicationRevision changes whenever a publication does, even if it is then put back. It is "" if there is none.
func publicationRevision(ctx context.Context, conn *pgx.Conn, name string) (revision string, err error) {
	err = conn.QueryRow(ctx, `select coalesce(string_agg(concat_ws(' ', p.xmin, r.oid, r.xmin), ',' order by r.oid), '')
		from pg_publication p left join pg_publication_rel r on r.prpubid = p.oid where p.pubname = $1`, name).
		Scan(&revision)
	return revision, err
}

// publishGenerated brings up to date the publications that watches made on an older server.
// They outlast pg_upgrade, and after a restore they remain under names that no watch has.
func (s *session) publishGenerated(ctx context.Context) error {
	if s.serverVersion < publishesGenerated {
		return nil
	}
	var names []string
	err := s.conn.QueryRow(ctx, `select array(select pubname::text from pg_publication
		where pubname ~ '^equivocal_[0-9]+_[0-9a-f]{16}$' and pubgencols = 'n' and pg_has_role(pubowner, 'usage'))`).
		Scan(&names)
	if err != nil {
		return err
	}
	for _, name := range names {
		_, err := s.conn.Exec(ctx, "alter publication "+pgx.Identifier{name}.Sanitize()+" set "+withGenerated)
		if err != nil {
			return err
		}
	}
	return nil
}

// unblockWriters drops the watch's slot and publication if the table has changed so that they stop its updates:
// it has lost its replica identity, or that is the whole row and a virtual column has been added.
func (s *session) unblockWriters(ctx context.Context) error {
	_, err := s.conn.Exec(ctx, `
		select equivocal_internal.drop_slot($1::text) where exists (
			select from pg_publication p, pg_get_publication_tables(p.pubname::text) t
			where p.pubname = $1::text and case (select relreplident from pg_class where oid = t.relid)
				when 'f' then exists (select from pg_attribute where attrelid = t.relid and attgenerated = 'v')
				else pg_get_replica_identity_index(t.relid) is null end)`, s.slot)
	return err
}
